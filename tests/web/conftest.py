import pytest

from lexdb import Lexicon
from tests.commands import EXAMPLES
from tests.web.serving import served

#: Markup, quotes and a template's braces, wherever users' text can reach a page.
NOTES = """\
Zoë 😀 said: she juggled the <script>alert(1)</script> "plates" & {{7*7}} <img src=x onerror=alert(2)>.
They juggled the plates. He juggles them. We juggled it. She juggled the cups.
"""
MARKUP = '<b id="planted">x</b>'


@pytest.fixture(scope="session")
def filled(tmp_path_factory):
    """Three corpora, two dictionaries, a run for each corpus, scores, a pin and verdicts. Only read it."""
    folder = tmp_path_factory.mktemp("web")
    notes = folder / "<i id=planted>.txt"
    notes.write_text(NOTES, encoding="utf-8")
    (folder / "tiny.tsv").write_text("verb\tframe\njuggle\tnp\njuggle\tintrans\n")
    with Lexicon(folder / "lexicon.db") as lexicon:
        lexicon.gold.add("example", EXAMPLES / "dictionary.tsv")
        lexicon.gold.add(MARKUP, folder / "tiny.tsv")
        for name in ("harbour", "ferry"):
            lexicon.learn(EXAMPLES / f"corpus/{name}.txt", corpus=name, jobs=1)
            lexicon.evaluate("example", min_tokens=1)
        lexicon.learn(notes, corpus=MARKUP, input_format="text", jobs=1)
        lexicon.evaluate(MARKUP, min_tokens=1)
        lexicon.pin(MARKUP)
        lexicon.accept("juggle", "np_pred", MARKUP)
        lexicon.reject("tell", "np_that", "only with a person")
        yield lexicon


@pytest.fixture(scope="session")
def client(filled):
    with served(filled.database.name) as opened:
        yield opened
