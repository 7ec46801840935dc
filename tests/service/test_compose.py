"""docker-compose.yml, with each service's command and environment run as a plain process."""

import json
import os
import re
import shutil
import sys
from urllib.request import urlopen

import psycopg
import pytest
import yaml

from lexdb import Lexicon
from tests.commands import ROOT
from tests.contents import contents, learned_afresh
from tests.servers import Postgres, Redis, free_port, program, wait_until
from tests.service.cluster import PATIENCE, Process
from tests.service.texts import write_texts

TEXT = (ROOT / "docker-compose.yml").read_text()
SERVICES = yaml.safe_load(TEXT)["services"]
ENV = {
    "POSTGRES_PASSWORD": "s3cret%@/word",
    "REDIS_PASSWORD": "0ther5ecret",
    "LEXDB_READER": "brent",
    "LEXDB_DECIDE_EVERY": "1s",
}


def test_the_services_are_confined():
    assert set(SERVICES) == {"postgres", "redis", "migrate", "worker", "beat", "watch", "pages"}
    for name, service in SERVICES.items():
        assert service["user"] in (name, "${LEXDB_USER:-10001}")
        assert all(port.startswith("127.0.0.1:") for port in service.get("ports", []))
        assert "test" in service["healthcheck"] or name == "migrate"
    assert not {"ports", "container_name"} & {*SERVICES["redis"], *SERVICES["worker"]}
    assert not re.search(r"PASSWORD:?-", TEXT)  # a default
    assert "USER 10001" in (ROOT / "Dockerfile").read_text()


def test_the_image_is_built_from_files_that_exist():
    kept = re.findall(r"^!(.*)", (ROOT / ".dockerignore").read_text(), re.MULTILINE)
    assert {"constraints.txt", "migrations", "workers"} <= set(kept)
    assert [name for name in kept if not (ROOT / name).exists()] == []


class Deployment:
    """Gives the services loopback ports and local paths in place of a container's."""

    def __init__(self, folder, postgres_port, redis_port):
        self.folder, self.pages_port, self.processes = folder, free_port(), []
        self.places = {
            "postgres:5432": f"127.0.0.1:{postgres_port}",
            "redis:6379": f"127.0.0.1:{redis_port}",
            "5432": str(postgres_port),
            "6379": str(redis_port),
            "8000": str(self.pages_port),
            "0.0.0.0": "127.0.0.1",
            "/inbox": str(folder / "inbox"),
        }

    def local(self, value):
        value = re.sub("|".join(map(re.escape, self.places)), lambda place: self.places[place[0]], value)
        return re.sub(r"\$\{(\w+)(?::-(.*?)|:\?.*?)?}", lambda name: ENV.get(name[1], name[2]), value)

    def environment(self, name):
        return {key: self.local(value) for key, value in SERVICES[name]["environment"].items()}

    def command(self, name):
        return list(map(self.local, SERVICES[name]["command"]))

    def start(self, name, command=None):
        first, *rest = command or self.command(name)
        path = shutil.which(first, path=os.path.dirname(sys.executable)) or program(first)
        log = self.folder / f"{len(self.processes)}-{name}.log"
        self.processes.append(Process([path, *rest], log, self.environment(name)))
        return self.processes[-1]

    def check(self, name):
        return self.start(name, list(map(self.local, SERVICES[name]["healthcheck"]["test"][1:])))


class ComposedRedis(Redis):
    arguments = ()

    def command(self):
        return [*super().command(), *self.arguments]

    def url(self):
        return super().url().replace("//", f"//:{ENV['REDIS_PASSWORD']}@")


@pytest.fixture
def deployment(tmp_path):
    postgres, redis = Postgres(), ComposedRedis()
    deployment = Deployment(tmp_path, postgres.port, redis.port)
    postgres.settings, redis.arguments = deployment.command("postgres")[2::2], deployment.command("redis")[1:]
    access = postgres.folder / "data" / "pg_hba.conf"
    access.write_text("host all postgres 127.0.0.1/32 trust\nhost all all 127.0.0.1/32 scram-sha-256\n")
    with postgres, redis:
        given = deployment.environment("postgres")
        with psycopg.connect(postgres.url(), autocommit=True) as connection:  # as the image does
            connection.execute(
                "CREATE ROLE {POSTGRES_USER} LOGIN PASSWORD '{POSTGRES_PASSWORD}'".format(**given)
            )
            connection.execute("CREATE DATABASE {POSTGRES_DB} OWNER {POSTGRES_USER}".format(**given))
        deployment.url = postgres.url(given["POSTGRES_DB"])
        yield deployment
        for process in deployment.processes:
            process.destroy()


def test_a_file_in_the_inbox_reaches_the_pages(deployment, tmp_path):
    files = write_texts(tmp_path / "inbox", 2)
    for step in (deployment.check("postgres"), deployment.check("redis"), deployment.start("migrate")):
        step.succeeds()
    running = [deployment.start(name) for name in ("worker", "worker", "beat", "watch", "pages")]
    expected = learned_afresh(files, reader="brent")
    with Lexicon(deployment.url) as lexicon:
        wait_until(lambda: contents(lexicon) == expected, PATIENCE, pause=0.3)
    wait_until(lambda: deployment.check("pages").wait() == 0, PATIENCE)
    with urlopen(f"http://127.0.0.1:{deployment.pages_port}/api/verb/want") as page:
        assert "want" in json.dumps(json.load(page))
    deployment.check("worker").succeeds()
    assert "the workers count" in running[3].output()

    for process in running:
        assert process.poll() is None, process.output()
        process.terminate()
    for process in running:
        process.wait(PATIENCE)
        assert not re.search("s3cret|0ther5ecret|Traceback", process.output()), process.output()
