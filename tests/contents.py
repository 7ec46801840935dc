"""What a database holds, in a form to compare."""

import json
import tempfile
from collections import Counter

from lexdb import Lexicon

_QUERIES = {
    "observations": "SELECT * FROM observations",
    "verb_counts": "SELECT * FROM verb_counts",
    "fillers": "SELECT * FROM fillers",
    "examples": "SELECT verb, frame, marker, sentence, verb_start, verb_end FROM examples",
    "lexicon": "SELECT verb, frame, count, verb_count FROM lexicon",
    "markers": "SELECT verb, frame, marker, count FROM lexicon_markers",
}


def tuples(lexicon, query):
    return sorted(tuple(row.values()) for row in lexicon.sql(query))


def contents(lexicon):
    sites = Counter()
    for preposition, site, detail in tuples(lexicon, "SELECT head, kind, detail FROM site_lists"):
        sites.update({(site, head, preposition): n for head, n in json.loads(detail)[""].items()})
    return {name: tuples(lexicon, query) for name, query in _QUERIES.items()} | {
        "attachments": sorted(sites.items())
    }


def learned_afresh(*paths, **options):
    """The contents of a new database that has read just these."""
    with tempfile.TemporaryDirectory() as folder, Lexicon(f"{folder}/fresh.db") as lexicon:
        lexicon.learn(*paths, **options)
        return contents(lexicon)


def count(lexicon, verb, frame, corpus="main"):
    query = f"SELECT count FROM counts WHERE (corpus, verb, frame) = ('{corpus}', '{verb}', '{frame}')"
    return sum(row["count"] for row in lexicon.sql(query))
