"""Installed outside the checkout, lexdb has all that it needs."""

import os
import shutil
import subprocess
import sys

import pytest

from tests.commands import EXAMPLES, ROOT


def call(*command, **options):
    return subprocess.run(
        list(map(str, command)), check=True, stdout=subprocess.PIPE, text=True, **options
    ).stdout


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    """The package's files as they stand, committed to a new repository."""
    folder = tmp_path_factory.mktemp("repository")
    for name in ("lexdb", "migrations", "workers"):
        shutil.copytree(ROOT / name, folder / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(ROOT / name, folder)
    author = "-c", "user.name=test", "-c", "user.email=test@example.invalid"
    for step in (["init", "-q"], ["add", "."], [*author, "commit", "-qm", "All"]):
        call("git", *step, cwd=folder)
    return folder


def test_a_wheel_built_from_a_git_url_runs_the_main_job(repository, tmp_path):
    pip = sys.executable, "-m", "pip", "--quiet"
    call(*pip, "wheel", "--no-deps", "--wheel-dir", tmp_path, f"git+{repository.as_uri()}")
    site = tmp_path / "site"
    call(*pip, "install", "--no-deps", "--target", site, *tmp_path.glob("*.whl"))

    def files(folder):
        return {path.relative_to(folder) for path in folder.rglob("*.*") if "__pycache__" not in path.parts}

    assert files(repository / "lexdb") <= files(site / "lexdb")
    assert files(repository / "migrations") == files(site / "lexdb/migrations")
    assert files(repository / "workers") == files(site / "lexdb/workers")

    there = {"cwd": tmp_path, "env": os.environ | {"PYTHONPATH": str(site)}}
    assert str(site) in call(sys.executable, "-c", "import lexdb.migrations as m; print(m.__file__)", **there)
    lexdb = sys.executable, site / "bin/lexdb"
    (tmp_path / "more.txt").write_text("They kept telling us to go, and we tell them to go on going.")
    call(*lexdb, "learn", EXAMPLES / "corpus", "more.txt", "--reader", "brent", **there)
    assert "np_inf" in call(*lexdb, "show", "tell", **there)
    call(*lexdb, "gold", "add", "small", EXAMPLES / "dictionary.tsv", **there)
    assert "baseline_f" in call(*lexdb, "evaluate", "--gold", "small", "--min-tokens", 1, **there)
