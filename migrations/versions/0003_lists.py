"""All counts as lists of one shape: a row for a head and a kind, with its detail as JSON."""

import json
from itertools import groupby, islice
from typing import Any

import sqlalchemy as sa
from alembic import op
from lexdb.migrations.columns import ID, KEY, WORD

revision = "lexdb_0003"
down_revision = "lexdb_0002"

_CUES = "SELECT part_id, verb, frame, marker, CAST(2 * cue + voice AS TEXT), count FROM "
#: Each new table's part, head, kind, marker, word and count.
SOURCES = {
    "cue_lists": _CUES + "cue_counts",
    "form_lists": _CUES + "form_counts",
    "slot_lists": """
        SELECT part_id, verb, CASE slot WHEN 0 THEN 'subject' WHEN 1 THEN 'object'
                              WHEN 2 THEN 'indirect_object' ELSE 'oblique' END, marker, word, count
        FROM filler_counts""",
    "site_lists": "SELECT part_id, preposition, CAST(site AS TEXT), '', head, count FROM attachment_counts",
}
SPREAD = {
    "sqlite": "json_each(detail) AS markers, json_each(markers.value) AS words",
    "postgresql": "json_each(CAST(detail AS JSON)) AS markers, json_each_text(markers.value) AS words",
}
_IN_CORPORA = "JOIN part_corpora USING (part_id) JOIN corpora ON corpora.id = corpus_id"
VIEWS = {
    "counts": f"""
        SELECT name AS corpus, head AS verb, kind AS frame, CAST(SUM(count) AS BIGINT) AS count
        FROM cue_lists {_IN_CORPORA} WHERE kind <> '' GROUP BY head, kind, name""",
    "verb_counts": f"""
        SELECT name AS corpus, head AS verb, CAST(SUM(count) AS BIGINT) AS count
        FROM cue_lists {_IN_CORPORA} GROUP BY head, name""",
    "observations": f"""
        SELECT name AS corpus, head AS verb, kind AS frame, markers.key AS marker,
               CASE CAST(words.key AS INTEGER) & 1 WHEN 0 THEN 'active' ELSE 'passive' END AS voice,
               CAST(SUM(CAST(words.value AS BIGINT)) AS BIGINT) AS count
        FROM cue_lists {_IN_CORPORA}, {{spread}} WHERE kind <> '' GROUP BY 2, 3, 4, 5, 1""",
    "fillers": f"""
        SELECT name AS corpus, head AS verb, kind AS slot, markers.key AS marker, words.key AS word,
               CAST(SUM(CAST(words.value AS BIGINT)) AS BIGINT) AS count
        FROM slot_lists {_IN_CORPORA}, {{spread}} GROUP BY 2, 3, 4, 5, 1""",
}
_spelt = json.JSONEncoder(ensure_ascii=False, separators=(",", ":")).encode


def _row(key: tuple[Any, ...], rows: Any) -> dict[str, Any]:
    detail: dict[str, dict[str, int]] = {}
    for *_, marker, word, count in sorted(rows, key=lambda row: (_spelt(row[3]), _spelt(row[4]))):
        detail.setdefault(marker, {})[word] = count
    total = sum(sum(words.values()) for words in detail.values())
    names = "part_id", "head", "kind", "count", "detail"
    return dict(zip(names, (*key, total, _spelt(detail)), strict=True))


def upgrade() -> None:
    connection = op.get_bind()
    for name, source in SOURCES.items():
        table = op.create_table(
            name,
            sa.Column("head", WORD, **KEY),
            sa.Column("kind", WORD, **KEY),
            sa.Column("part_id", ID, **KEY),
            sa.Column("count", sa.BigInteger, nullable=False),
            sa.Column("detail", sa.Text, nullable=False),
            sqlite_with_rowid=name != "form_lists",
        )
        query = sa.text(f"{source} ORDER BY 2, 3, 1").execution_options(yield_per=5000)
        with connection.execute(query) as old:
            rows = (_row(*group) for group in groupby(old, key=lambda row: row[:3]))
            while some := list(islice(rows, 500)):
                connection.execute(table.insert(), some)
    for name in (*VIEWS, "filler_counts", "attachment_counts"):
        op.execute(f"DROP VIEW {name}")
    for name in ("cue_counts", "form_counts", "filler_lists", "attachment_lists"):
        op.drop_table(name)
    for name, view in VIEWS.items():
        op.execute(f"CREATE VIEW {name} AS {view.format(spread=SPREAD[connection.dialect.name])}")
    op.execute("UPDATE best_examples SET merit = merit << 39")
    if connection.dialect.name == "postgresql":  # it would try to compress these a second time
        for name in ("chunk_texts", "increments"):
            op.execute(f"ALTER TABLE {name} ALTER data SET STORAGE EXTERNAL")
