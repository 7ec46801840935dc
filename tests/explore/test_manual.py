from tests.commands import EXAMPLES
from tests.test_docs import blocks


def test_the_manuals_sql_answers(lexicon, tmp_path):
    (tmp_path / "small.csv").write_text("verb,frame\ntell,np\ngive,np_that\n")
    lexicon.learn(EXAMPLES / "corpus", jobs=1)
    lexicon.decide("frequency")
    lexicon.gold.add("small", tmp_path / "small.csv")
    queries = blocks("docs/exploring.md", "sql")
    assert [query for query in queries if not lexicon.sql(query)] == []
    assert len(queries) >= 9
