"""`lexdb serve` over HTTP."""

import json
import socket
from pathlib import Path

import pytest
from lxml import html

from lexdb import Lexicon
from lexdb.web.charts import chart, short
from tests.commands import EXAMPLES, refusal
from tests.servers import Postgres
from tests.web.serving import PAGES, served


def text_of(response, status=200):
    assert response.status_code == status, response.text
    return " ".join(html.fromstring(response.text).text_content().split())


@pytest.mark.parametrize("path", PAGES)
def test_each_page_links_to_its_json_and_to_nothing_outside(client, path):
    response = client.get(path)
    assert response.headers["content-security-policy"].startswith("default-src 'none'")
    document = html.fromstring(response.text)
    assert all(link[0] in "/#" and link[:2] != "//" for _, _, link, _ in document.iterlinks())
    (address,) = document.xpath("//footer/a/@href")
    assert client.get(address).raise_for_status().json()


def test_no_link_is_broken(client):
    documents = [html.fromstring(client.get(path).text) for path in (*PAGES, "/api")]
    links = {link.partition("#")[0] for document in documents for _, _, link, _ in document.iterlinks()}
    assert len(links) > 100
    assert [link for link in links - {""} if client.get(link).status_code not in (200, 303)] == []


def test_the_api_gives_what_the_library_does(client, filled):
    assert client.get("/api/verb/Told").json() == json.loads(json.dumps(filled.entry("tell")))
    assert client.get("/api/examples/tell?frame=np&marker=&limit=2").json()["rows"] == filled.examples(
        "tell", "np", limit=2
    )
    compared = client.get("/api/compare?first=ferry&second=harbour&min_count=1&fdr=1").json()["rows"]
    assert compared == filled.compare("ferry", "harbour", min_count=1, fdr=1) != []
    assert "/api/verb/{verb}" in client.get("/api/openapi.json").json()["paths"]


def test_search_goes_straight_to_a_match_and_offers_near_ones(client):
    assert client.get("/search?q=Told").headers["location"] == "/verb/tell"
    assert client.get("/search?q=NP_THAT").headers["location"] == "/frame/np_that"
    assert 'href="/verb/persuade"' in client.get("/search?q=persaude").text
    for path, near in (("/verb/persaude", "/verb/persuade"), ("/frame/np_taht", "/frame/np_that")):
        response = client.get(path)
        assert (response.status_code, f'href="{near}"' in response.text) == (404, True)
    assert "persuade" in client.get("/api/verb/persaude").json()["verbs"]


@pytest.mark.parametrize(
    ("path", "status", "cause"),
    [
        ("/nowhere", 404, "no such page"),
        ("/docs", 404, "no such page"),
        ("/verb/a%2Fb", 404, "a/b"),
        ("/fillers/zzzz", 404, "zzzz"),
        ("/bias/zzzz", 404, "zzzz"),
        ("/frame/np-that", 404, "np_that"),
        ("/examples/tell?frame=npp", 400, "did you mean"),
        ("/examples/to%20tell?frame=npp", 400, "did you mean"),
        ("/examples/tell?limit=1000000", 400, "limit"),
        ("/frame/np?offset=-1", 400, "offset"),
        ("/frame/np?order=size", 400, "unknown order"),
        ("/compare?first=ferry", 400, "two corpora"),
        ("/compare?first=ferry&second=ferry", 400, "both sides"),
        ("/compare?first=ferry&second=nothing", 400, "no corpus is named"),
        ("/compare?first=ferry&second=harbour&fdr=nan", 400, "fdr"),
    ],
)
def test_a_bad_request_is_told_why(client, path, status, cause):
    assert cause in text_of(client.get(path), status)
    response = client.get(f"/api{path}")
    assert (response.status_code, cause in response.json()["error"]) == (status, True)


def test_health_answers_under_api_too(client):
    assert client.get("/api/health").json() == client.get("/health").json() == {"status": "ok"}


def test_odd_addresses_are_refused(client):
    assert client.get("/verb/a%00b").status_code == 400
    assert client.get("/search", params={"q": "a" * 5000}).status_code == 414
    assert client.get("/verb/%ff%fe").status_code == 404
    assert client.get("/static/%2e%2e/app.py").status_code == 404


def test_only_loopback_names_are_answered(client):
    assert client.base_url.host == "127.0.0.1"
    hosts = {"localhost:80": 200, "[::1]:80": 200, "example.invalid": 400, "127.0.0.1.example.invalid": 400}
    assert {host: client.get("/api/verb/tell", headers={"Host": host}).status_code for host in hosts} == hosts


def test_nothing_is_written(client, filled):
    before = Path(filled.database.name).read_bytes()
    assert {client.get(path).status_code for path in PAGES} == {200}
    assert {client.request(method, "/api/verb/tell").status_code for method in ("POST", "PUT", "DELETE")} == {
        405
    }
    assert Path(filled.database.name).read_bytes() == before


def test_an_empty_database_then_the_reference_lexicon(tmp_path):
    with served(tmp_path / "new.db") as client, Lexicon(tmp_path / "new.db") as lexicon:
        assert client.get("/health").json() == {"status": "ok"}
        assert "lexdb reference" in text_of(client.get("/"))
        for path in ("/verb/tell", "/frame/np", "/history", "/search?q=a", "/similar/tell", "/verbs"):
            assert "There is no lexicon here yet" in text_of(client.get(path), 404)

        lexicon.reference()
        page = client.get("/verb/told")
        assert "counts but no sentences" in text_of(page)
        assert 'id="np_that"' in page.text
        assert "<mark>" not in page.text
        assert "no sentences" in text_of(client.get("/examples/tell"))
        assert "needs two corpora" in text_of(client.get("/compare"))
        assert "No run has been scored" in text_of(client.get("/history"))


def test_brents_reader_shows_only_what_it_can_see(tmp_path):
    with Lexicon(tmp_path / "brent.db") as lexicon, served(tmp_path / "brent.db") as client:
        lexicon.ingest(EXAMPLES / "corpus", reader="brent", jobs=1)
        assert "lexdb decide" in text_of(client.get("/"))
        lexicon.decide()
        assert len(client.get("/api/verb/ask").json()["frames"]) == 6
        for path in ("/", "/verb/ask", "/frame/pp"):
            assert "Brent’s cues" in text_of(client.get(path))
        assert "/fillers/" not in client.get("/verb/ask").text
        assert "brent reader" in text_of(client.get("/fillers/ask"), 400)


def test_pages_come_back_when_the_database_server_does():
    with Postgres("fsync=off") as server:
        url = server.new_database().replace("postgres@", "postgres:hunter2@")
        with Lexicon(url) as lexicon:
            lexicon.learn(EXAMPLES / "corpus", jobs=1)
        server.stop()
        with served(url) as client:
            for _ in ("away at the start", "lost later"):
                page = text_of(client.get("/verb/tell"), 503)
                assert "The database does not answer" in page
                assert client.get("/health").status_code == 503
                assert "hunter2" not in page + client.said + client.get("/api/overview").text
                server.start()
                assert {client.get(path).status_code for path in PAGES if "compare?" not in path} == {200}
                server.stop()


def test_what_cannot_be_served_is_refused_in_a_line(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        assert f"port {port}" in refusal("serve", "--port", port, "--db", tmp_path / "a.db", timeout=60)
    (tmp_path / "b.db").write_text("These are only words. " * 20)
    assert "not a database" in refusal("serve", "--port", 0, "--db", tmp_path / "b.db", timeout=60)


def test_a_chart_is_laid_out_on_round_scales():
    drawn = chart([{"run": 1, "n": 0}, {"run": 3, "n": 150}, {"run": 11, "n": 730}], ["n"])
    assert drawn.levels == [(1, 0), (0.75, 200), (0.5, 400), (0.25, 600), (0, 800)]
    assert [point[:2] for point in drawn.lines["n"]] == [(0, 1), (0.2, 0.8125), (1, pytest.approx(0.0875))]
    assert [run for _, run in drawn.runs] == [2, 4, 6, 8, 10]
    assert chart([{"run": 7, "n": 0}], ["n"]).lines["n"][0][:2] == (0.5, 1)
    assert list(map(short, (950, 12_500, 999_999, 28e6))) == ["950", "12.5k", "1M", "28M"]
