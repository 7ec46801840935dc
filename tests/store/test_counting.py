"""Counts depend on the text alone."""

import numpy as np
import pytest

from lexdb import Lexicon, SkippedError
from lexdb.corpus.document import Options
from lexdb.corpus.files import clean, documents
from lexdb.ingest import counting, storing
from lexdb.readers.reading import WORD_COLUMNS
from lexdb.readers.registry import READERS, load_reader
from lexdb.readers.together import read_together
from lexdb.store import backlog, counts, tally
from lexdb.store.tables import chunk_texts
from tests import brent_oracle
from tests.commands import EXAMPLES
from tests.contents import contents, count, learned_afresh, tuples

FILES = sorted((EXAMPLES / "corpus").iterdir())


def oracle(paths):
    text = b"".join(block for path in paths for d in documents(str(path), Options()) for block in d.blocks)
    return sorted((*key, count) for key, count in brent_oracle.counts(text).items())


@pytest.mark.parametrize("reader", READERS)
def test_chunk_size_order_and_jobs_change_nothing(new_url, reader):
    expected = learned_afresh(FILES, reader=reader)
    assert expected["observations"]
    for chunk_bytes, jobs in ((1, 3), (700, 1)):
        with Lexicon(new_url()) as lexicon:
            for path in reversed(FILES):
                lexicon.learn(path, reader=reader, chunk_bytes=chunk_bytes, jobs=jobs)
            assert contents(lexicon) == expected


def test_a_fold_that_overflows_its_memory_gives_the_same(lexicon, monkeypatch):
    expected = learned_afresh(FILES)
    monkeypatch.setattr(tally, "_MAX_KEYS", 50)
    monkeypatch.setattr("lexdb.store.examples._MAX_LOOSE", 20)
    monkeypatch.setattr("lexdb.store.examples._KEYS_AT_ONCE", 7)
    monkeypatch.setattr(counts, "_ROWS_AT_ONCE", 10)
    monkeypatch.setattr(counts, "_TOKENS_AT_ONCE", 5)
    monkeypatch.setattr("lexdb.ingest.counting.FOLD_SECONDS", 0)
    monkeypatch.setattr("lexdb.ingest.counting._TASK_BYTES", 8000)
    monkeypatch.setattr("lexdb.store.folding._BATCH_BYTES", 1)
    lexicon.learn(FILES, chunk_bytes=2000)
    assert contents(lexicon) == expected


def test_an_example_is_the_first_copy_of_its_sentence_whichever_is_counted_first(
    lexicon, tmp_path, monkeypatch
):
    monkeypatch.setattr("lexdb.store.examples._MAX_LOOSE", 1)
    monkeypatch.setattr("lexdb.store.examples._MAX_TIES", 2)
    monkeypatch.setattr("lexdb.store.folding._BATCH_BYTES", 300)
    (tmp_path / "a.txt").write_text("It rained.\n\n" * 3 + "She sold the boat.\n\n" * 20)
    (tmp_path / "b.txt").write_text("It rained.\n\nShe sold the boat.\n")
    for name, line in (("a.txt", 7), ("b.txt", 3)):
        lexicon.learn(tmp_path / name, chunk_bytes=1)
        assert tuples(lexicon, "SELECT path, line FROM examples WHERE verb = 'sell'") == [
            (str(tmp_path / name), line)
        ]
    assert count(lexicon, "sell", "np") == 21


def test_brent_counts_equal_the_two_pass_oracle(lexicon):
    lexicon.learn(FILES, reader="brent", chunk_bytes=500)
    assert tuples(lexicon, "SELECT head, kind, count FROM cue_lists") == oracle(FILES)


def test_brent_counts_equal_the_oracle_on_real_text(lexicon, data):
    paths = [min(folder.iterdir()) for folder in (data / "corpus/core").iterdir()]
    lexicon.learn(paths, reader="brent", chunk_bytes=50_000)
    assert tuples(lexicon, "SELECT head, kind, count FROM cue_lists") == oracle(paths)


def test_a_verb_is_discovered_across_files_and_forgotten_with_them(lexicon, tmp_path):
    (tmp_path / "a.txt").write_text("We blick them. They blick us.")
    (tmp_path / "b.txt").write_text("She was blicking him.")
    lexicon.learn(tmp_path / "a.txt", reader="brent")
    assert tuples(lexicon, "SELECT verb, frame, count FROM counts") == []
    lexicon.learn(tmp_path / "b.txt")
    assert tuples(lexicon, "SELECT verb, frame, count FROM counts") == [("blick", "np", 3)]
    lexicon.remove(tmp_path / "b.txt")
    assert tuples(lexicon, "SELECT verb, frame, count FROM counts") == []


def test_a_result_delivered_twice_counts_once(lexicon):
    storing.store(lexicon.database, map(str, FILES), storing.Request())
    version = load_reader("parser").version
    with lexicon.database.write() as connection:
        assert backlog.claim_version(connection, version)
        jobs = backlog.jobs(connection, [chunk for chunk, *_ in backlog.waiting(connection)])
    results = [counting.read_job("parser", job) for job in jobs]
    for expected in (len(FILES), 0):
        with lexicon.database.write() as connection:
            assert backlog.commit(connection, version, results) == expected
    lexicon.decide()
    assert contents(lexicon) == learned_afresh(FILES)


def test_a_chunk_that_fails_is_parked_and_named(lexicon):
    storing.store(lexicon.database, [str(FILES[0])], storing.Request())
    with lexicon.database.write() as connection:
        connection.execute(chunk_texts.update().values(data=b"not Zstandard"))
    with pytest.raises(SkippedError, match=rf"{FILES[0].name}, from line 1: .*damaged"):
        lexicon.learn(FILES[1])
    assert contents(lexicon) == learned_afresh(FILES[1])


@pytest.mark.parametrize("name", ["parser", "manning"])
def test_texts_read_together_give_what_each_gives_alone(name):
    def spelt(reading):
        words = np.array(reading.words)
        uses = zip(
            words[reading.uses[:, WORD_COLUMNS]].tolist(),
            np.delete(reading.uses, WORD_COLUMNS, 1).tolist(),
            strict=True,
        )
        return list(uses), sorted(
            (site, words[a], words[b], n) for site, a, b, n in reading.attachments.tolist()
        )

    reader, texts = load_reader(name), [b"\n", *map(clean, FILES[0].read_text().split("\n\n")), b"12\n"]
    assert list(map(spelt, read_together(reader, texts))) == [spelt(reader.read(text)) for text in texts]
