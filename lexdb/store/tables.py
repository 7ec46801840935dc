"""The tables, for writing queries. The schema itself, views included, is made only by the migrations."""

from typing import Any

from sqlalchemy import (
    JSON,
    BigInteger,
    Boolean,
    Column,
    Double,
    ForeignKey,
    Integer,
    LargeBinary,
    MetaData,
    Table,
    Text,
)

from lexdb.frames import FRAMES, SLOTS
from lexdb.readers.cues import SITE_KINDS

metadata = MetaData()

#: Text that sorts by code point on both databases.
Word = Text().with_variant(Text(collation="C"), "postgresql")
#: SQLite keeps a row under its id only if the type is spelt INTEGER.
Id = BigInteger().with_variant(Integer(), "sqlite")


def _key(name: str, kind: Any = Word, *parent: ForeignKey) -> Column[Any]:
    return Column(name, kind, *parent, primary_key=True, autoincrement=False)


def _value(name: str, kind: Any, *parent: ForeignKey, index: bool = False) -> Column[Any]:
    return Column(name, kind, *parent, nullable=False, index=index)


def _owner(key: str) -> ForeignKey:
    return ForeignKey(key, ondelete="CASCADE")


def _keyed(name: str, *columns: Column[Any]) -> Table:
    """A table that SQLite stores in the order of its key, with no second copy of it."""
    return Table(name, metadata, *columns, sqlite_with_rowid=False)


# One row: what holds for the database as a whole.
state = Table(
    "state",
    metadata,
    _key("id", Integer),
    Column("reader", Word),
    Column("counted_version", Word),  # the reader version that the counts come from
    Column("wanted_version", Word),  # the one that reads waiting chunks; another during a recount
    _value("last_id", BigInteger),  # of corpora, parts, sources and chunks: ids are never reused
    _value("edition", BigInteger),  # goes up whenever counts change
    _value("settings", JSON),  # the chosen test
    Column("pool", JSON(none_as_null=True)),  # the chosen corpora's names
)

# Text

corpora = Table(
    "corpora",
    metadata,
    _key("id", Id),
    Column("name", Word, nullable=False, unique=True),
    _value("apart", Boolean),  # pooled with other corpora only on request
)

# A part is a set of corpora. Counts are kept by the exact set that holds their text, so that a text
# in two corpora counts in each, and once in a pool of both.
part_corpora = _keyed("part_corpora", _key("part_id", Id), _key("corpus_id", Id, _owner("corpora.id")))

sources = Table(
    "sources",
    metadata,
    _key("id", Id),
    _value("corpus_id", Id, _owner("corpora.id")),
    _value("path", Word, index=True),
    _value("format", Word),
    _value("fingerprint", Word, index=True),
    _value("length", BigInteger),  # how many bytes the fingerprint covers
    Column("stamp", Word),  # the file's size and time of change when it was read
    _value("added_at", Double),
)

# What a source held before it grew.
former_texts = _keyed("former_texts", _key("fingerprint"), _key("source_id", Id, _owner("sources.id")))

chunks = Table(
    "chunks",
    metadata,
    _key("id", Id),
    _value("kind", Word),  # text, conllu, penn, or snapshot: counts without text
    _value("digest", Word),
    _value("start", BigInteger),  # its first byte and line in the source's clean text
    _value("line", BigInteger),
    _value("size", BigInteger),
    _value("words", BigInteger),
    Column("part_id", Id),  # where its counts belong; none once no source holds it
    Column("counted_in", Id),  # where they have been added
    Column("swap", Id),  # chunks that replace each other share this, and are folded together
    _value("status", Word, index=True),  # waiting, done or parked
    _value("attempts", Integer),
    Column("queued_at", Double),
    Column("leased_until", Double),
    Column("error", Text),
    _value("changed_at", Double),  # when it got its status
)

source_chunks = _keyed(
    "source_chunks",
    _key("source_id", Id, _owner("sources.id")),
    Column("chunk_id", Id, _owner("chunks.id"), primary_key=True, autoincrement=False, index=True),
)

chunk_texts = Table(
    "chunk_texts", metadata, _key("chunk_id", Id, _owner("chunks.id")), _value("data", LargeBinary)
)

# A chunk's increments, kept so that they can be subtracted whatever becomes of the reader.
increments = Table(
    "increments",
    metadata,
    _key("chunk_id", Id, _owner("chunks.id")),
    _key("version"),
    _value("data", LargeBinary),
)

# Counts


def _lists(name: str, short: bool = False) -> Table:
    """`detail` breaks a row's count down, as JSON: {marker: {word: count}}. `merging` has the exact form."""
    key = _key("head"), _key("kind"), _key("part_id", Id)
    figures = _value("count", BigInteger), _value("detail", Text)
    return Table(name, metadata, *key, *figures, sqlite_with_rowid=not short)


# A verb and a frame. The word is a numeral: twice the cue, and 1 more if passive.
cue_lists = _lists("cue_lists")
# The same by word form, for Brent's reader; `cue_lists` is then derived from these.
form_lists = _lists("form_lists", short=True)
# A verb and a slot. The word fills it.
slot_lists = _lists("slot_lists")
# A preposition and a kind of site. The word is the head that it was seen with.
site_lists = _lists("site_lists")

#: The names of each table's kinds, by number. A token with no frame's cue is stored under "".
KINDS = {
    cue_lists: (*FRAMES, ""),
    form_lists: (*FRAMES, ""),
    slot_lists: SLOTS,
    site_lists: tuple(map(str, range(SITE_KINDS))),
}

best_examples = _keyed(
    "best_examples",
    _key("verb"),
    _key("frame"),
    _key("marker"),
    _value("merit", BigInteger),  # its low bits are a hash of the sentence
    _value("chunk_id", Id),
    _value("line", BigInteger),
    _value("verb_start", Integer),  # in characters of the sentence
    _value("verb_end", Integer),
    _value("sentence", Word),
)

# The lexicon

runs = Table(
    "runs",
    metadata,
    _key("id", Id),
    _value("created_at", Double),
    _value("lexdb_version", Word),
    _value("reader", Word),
    _value("reader_version", Word),
    _value("test", Word),
    _value("settings", JSON),
    _value("corpora", JSON),
    _value("edition", BigInteger),
    _value("words", BigInteger),
    _value("tokens", BigInteger),
    _value("verbs", BigInteger),
    _value("entries", BigInteger),
)


def _findings(name: str, *keys: Column[Any]) -> Table:
    counts = (_value(name, BigInteger) for name in ("count", "verb_count"))
    figures = (_value(name, Double) for name in ("error_rate", "p_value", "confidence"))
    return _keyed(name, *keys, *counts, *figures, _value("status", Word))


# The last run: every verb, frame and marker that it saw, accepted or not.
verbs = _keyed("verbs", _key("verb"), _value("count", BigInteger))
entries = _findings("entries", _key("verb"), _key("frame"))
marker_entries = _findings("marker_entries", _key("verb"), _key("frame"), _key("marker"))

lexicon_changes = _keyed(
    "lexicon_changes",
    _key("run", Id, _owner("runs.id")),
    _key("verb"),
    _key("frame"),
    _value("change", Word),  # accepted or withdrawn
)

pins = Table("pins", metadata, _key("run", Id, _owner("runs.id")), Column("label", Word, unique=True))
# The marker is "" in a row about a frame as a whole.
pinned_entries = _findings(
    "pinned_entries", _key("run", Id, _owner("pins.run")), _key("verb"), _key("frame"), _key("marker")
)

verdicts = _keyed(
    "verdicts",
    _key("verb"),
    _key("frame"),
    _value("verdict", Word),  # accept or reject
    Column("note", Text),
    _value("created_at", Double),
)

# Dictionaries

golds = Table("golds", metadata, _key("name"), _value("format", Word), _value("frames", JSON))
gold_entries = _keyed(
    "gold_entries",
    _key("gold", Word, _owner("golds.name")),
    _key("verb"),
    _key("frame"),
    _value("optional", Boolean),
)
gold_markers = _keyed(
    "gold_markers", _key("gold", Word, _owner("golds.name")), _key("verb"), _key("frame"), _key("marker")
)

run_scores = _keyed(
    "run_scores",
    _key("run", Id, _owner("runs.id")),
    _key("gold"),
    _key("scope"),  # which verbs and frames were scored
    _key("verdicts", Boolean),
    _key("frame"),  # or "all"
    *(_value(name, BigInteger) for name in ("tp", "fp", "fn", "tn")),
)
