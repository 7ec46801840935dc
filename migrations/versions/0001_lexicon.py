"""Text, counts, the lexicon and dictionaries."""

import sqlalchemy as sa
from alembic import op
from lexdb.migrations.columns import ID, KEY, WORD, findings, owner

revision = "lexdb_0001"
down_revision = None

SPREAD = {
    "sqlite": "json_each(counts) AS groups_, json_each(groups_.value) AS words",
    "postgresql": "json_each(CAST(counts AS JSON)) AS groups_, json_each_text(groups_.value) AS words",
}
VIEWS = {
    "filler_counts": """
        SELECT head AS verb, CAST(SUBSTR(groups_.key, 1, 1) AS INTEGER) AS slot,
               SUBSTR(groups_.key, 2) AS marker, words.key AS word, part_id,
               CAST(words.value AS BIGINT) AS count
        FROM filler_lists, {spread}""",
    "attachment_counts": """
        SELECT head, CAST(groups_.key AS INTEGER) AS site, words.key AS preposition, part_id,
               CAST(words.value AS BIGINT) AS count
        FROM attachment_lists, {spread}""",
    "lexicon": """
        SELECT verb, frame, count, verb_count, CAST(count AS DOUBLE PRECISION) / verb_count AS share,
               error_rate, p_value, confidence
        FROM entries WHERE status = 'accepted'""",
    "lexicon_markers": """
        SELECT verb, frame, marker, count, verb_count, error_rate, p_value, confidence
        FROM marker_entries WHERE status = 'accepted'""",
    "counts": """
        SELECT name AS corpus, verb, frame, CAST(SUM(count) AS BIGINT) AS count
        FROM cue_counts JOIN part_corpora USING (part_id) JOIN corpora ON corpora.id = corpus_id
        WHERE frame <> '' GROUP BY name, verb, frame""",
    "verb_counts": """
        SELECT name AS corpus, verb, CAST(SUM(count) AS BIGINT) AS count
        FROM cue_counts JOIN part_corpora USING (part_id) JOIN corpora ON corpora.id = corpus_id
        GROUP BY name, verb""",
    "observations": """
        SELECT name AS corpus, verb, frame, marker,
               CASE voice WHEN 0 THEN 'active' ELSE 'passive' END AS voice,
               CAST(SUM(count) AS BIGINT) AS count
        FROM cue_counts JOIN part_corpora USING (part_id) JOIN corpora ON corpora.id = corpus_id
        WHERE frame <> '' GROUP BY name, verb, frame, marker, cue_counts.voice""",
    "fillers": """
        SELECT name AS corpus, verb,
               CASE slot WHEN 0 THEN 'subject' WHEN 1 THEN 'object' WHEN 2 THEN 'indirect_object'
                         ELSE 'oblique' END AS slot,
               marker, word, CAST(SUM(count) AS BIGINT) AS count
        FROM filler_counts JOIN part_corpora USING (part_id) JOIN corpora ON corpora.id = corpus_id
        GROUP BY name, verb, filler_counts.slot, marker, word""",
    "examples": """
        SELECT verb, frame, marker, sentence, verb_start, verb_end,
               (SELECT MIN(path) FROM source_chunks JOIN sources ON sources.id = source_id
                WHERE source_chunks.chunk_id = best_examples.chunk_id) AS path,
               line
        FROM best_examples""",
    "files": """
        SELECT name AS corpus, path, format,
               (SELECT CAST(SUM(words) AS BIGINT) FROM source_chunks JOIN chunks ON chunks.id = chunk_id
                WHERE source_id = sources.id) AS words
        FROM sources JOIN corpora ON corpora.id = corpus_id""",
    "scores": """
        SELECT run, gold, frame, tp, fp, fn, tn,
               COALESCE(CAST(tp AS DOUBLE PRECISION) / NULLIF(tp + fp, 0), 0.0) AS "precision",
               COALESCE(CAST(tp AS DOUBLE PRECISION) / NULLIF(tp + fn, 0), 0.0) AS recall,
               COALESCE(CAST(2 * tp AS DOUBLE PRECISION) / NULLIF(2 * tp + fp + fn, 0), 0.0) AS f,
               scope, verdicts
        FROM run_scores""",
}


def upgrade() -> None:
    op.create_table(
        "state",
        sa.Column("id", sa.Integer, **KEY),
        sa.Column("reader", WORD),
        sa.Column("counted_version", WORD),
        sa.Column("wanted_version", WORD),
        sa.Column("last_id", sa.BigInteger, nullable=False),
        sa.Column("edition", sa.BigInteger, nullable=False),
        sa.Column("settings", sa.JSON, nullable=False),
        sa.Column("pool", sa.JSON),
    )
    op.create_table(
        "corpora",
        sa.Column("id", ID, **KEY),
        sa.Column("name", WORD, nullable=False, unique=True),
        sa.Column("apart", sa.Boolean, nullable=False),
    )
    op.create_table(
        "part_corpora",
        sa.Column("part_id", ID, **KEY),
        sa.Column("corpus_id", ID, owner("corpora.id"), **KEY),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "sources",
        sa.Column("id", ID, **KEY),
        sa.Column("corpus_id", ID, owner("corpora.id"), nullable=False),
        sa.Column("path", WORD, nullable=False, index=True),
        sa.Column("format", WORD, nullable=False),
        sa.Column("fingerprint", WORD, nullable=False, index=True),
        sa.Column("length", sa.BigInteger, nullable=False),
        sa.Column("stamp", WORD),
        sa.Column("added_at", sa.Double, nullable=False),
    )
    op.create_table(
        "former_texts",
        sa.Column("fingerprint", WORD, **KEY),
        sa.Column("source_id", ID, owner("sources.id"), **KEY),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "chunks",
        sa.Column("id", ID, **KEY),
        sa.Column("kind", WORD, nullable=False),
        sa.Column("digest", WORD, nullable=False),
        sa.Column("start", sa.BigInteger, nullable=False),
        sa.Column("line", sa.BigInteger, nullable=False),
        sa.Column("size", sa.BigInteger, nullable=False),
        sa.Column("words", sa.BigInteger, nullable=False),
        sa.Column("part_id", ID),
        sa.Column("counted_in", ID),
        sa.Column("swap", ID),
        sa.Column("status", WORD, nullable=False, index=True),
        sa.Column("attempts", sa.Integer, nullable=False),
        sa.Column("queued_at", sa.Double),
        sa.Column("leased_until", sa.Double),
        sa.Column("error", sa.Text),
        sa.Column("changed_at", sa.Double, nullable=False),
    )
    op.create_table(
        "source_chunks",
        sa.Column("source_id", ID, owner("sources.id"), **KEY),
        sa.Column("chunk_id", ID, owner("chunks.id"), **KEY, index=True),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "chunk_texts",
        sa.Column("chunk_id", ID, owner("chunks.id"), **KEY),
        sa.Column("data", sa.LargeBinary, nullable=False),
    )
    op.create_table(
        "increments",
        sa.Column("chunk_id", ID, owner("chunks.id"), **KEY),
        sa.Column("version", WORD, **KEY),
        sa.Column("data", sa.LargeBinary, nullable=False),
    )
    for name in ("cue_counts", "form_counts"):
        op.create_table(
            name,
            sa.Column("verb", WORD, **KEY),
            sa.Column("frame", WORD, **KEY),
            sa.Column("marker", WORD, **KEY),
            sa.Column("voice", sa.SmallInteger, **KEY),
            sa.Column("cue", sa.SmallInteger, **KEY),
            sa.Column("part_id", ID, **KEY),
            sa.Column("count", sa.BigInteger, nullable=False),
            sqlite_with_rowid=False,
        )
    for name in ("filler_lists", "attachment_lists"):
        op.create_table(
            name,
            sa.Column("head", WORD, **KEY),
            sa.Column("part_id", ID, **KEY),
            sa.Column("counts", sa.Text, nullable=False),
        )
    op.create_table(
        "best_examples",
        sa.Column("verb", WORD, **KEY),
        sa.Column("frame", WORD, **KEY),
        sa.Column("marker", WORD, **KEY),
        sa.Column("merit", sa.BigInteger, nullable=False),
        sa.Column("chunk_id", ID, nullable=False),
        sa.Column("line", sa.BigInteger, nullable=False),
        sa.Column("verb_start", sa.Integer, nullable=False),
        sa.Column("verb_end", sa.Integer, nullable=False),
        sa.Column("sentence", WORD, nullable=False),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "runs",
        sa.Column("id", ID, **KEY),
        sa.Column("created_at", sa.Double, nullable=False),
        sa.Column("lexdb_version", WORD, nullable=False),
        sa.Column("reader", WORD, nullable=False),
        sa.Column("reader_version", WORD, nullable=False),
        sa.Column("test", WORD, nullable=False),
        sa.Column("settings", sa.JSON, nullable=False),
        sa.Column("corpora", sa.JSON, nullable=False),
        sa.Column("edition", sa.BigInteger, nullable=False),
        sa.Column("words", sa.BigInteger, nullable=False),
        sa.Column("tokens", sa.BigInteger, nullable=False),
        sa.Column("verbs", sa.BigInteger, nullable=False),
        sa.Column("entries", sa.BigInteger, nullable=False),
    )
    op.create_table(
        "verbs",
        sa.Column("verb", WORD, **KEY),
        sa.Column("count", sa.BigInteger, nullable=False),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "entries",
        sa.Column("verb", WORD, **KEY),
        sa.Column("frame", WORD, **KEY),
        *findings(),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "marker_entries",
        sa.Column("verb", WORD, **KEY),
        sa.Column("frame", WORD, **KEY),
        sa.Column("marker", WORD, **KEY),
        *findings(),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "lexicon_changes",
        sa.Column("run", ID, owner("runs.id"), **KEY),
        sa.Column("verb", WORD, **KEY),
        sa.Column("frame", WORD, **KEY),
        sa.Column("change", WORD, nullable=False),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "golds",
        sa.Column("name", WORD, **KEY),
        sa.Column("format", WORD, nullable=False),
        sa.Column("frames", sa.JSON, nullable=False),
    )
    op.create_table(
        "gold_entries",
        sa.Column("gold", WORD, owner("golds.name"), **KEY),
        sa.Column("verb", WORD, **KEY),
        sa.Column("frame", WORD, **KEY),
        sa.Column("optional", sa.Boolean, nullable=False),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "gold_markers",
        sa.Column("gold", WORD, owner("golds.name"), **KEY),
        sa.Column("verb", WORD, **KEY),
        sa.Column("frame", WORD, **KEY),
        sa.Column("marker", WORD, **KEY),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "run_scores",
        sa.Column("run", ID, owner("runs.id"), **KEY),
        sa.Column("gold", WORD, **KEY),
        sa.Column("scope", WORD, **KEY),
        sa.Column("verdicts", sa.Boolean, **KEY),
        sa.Column("frame", WORD, **KEY),
        sa.Column("tp", sa.BigInteger, nullable=False),
        sa.Column("fp", sa.BigInteger, nullable=False),
        sa.Column("fn", sa.BigInteger, nullable=False),
        sa.Column("tn", sa.BigInteger, nullable=False),
        sqlite_with_rowid=False,
    )
    op.execute("INSERT INTO state (id, last_id, edition, settings) VALUES (1, 0, 0, '{}')")
    spread = SPREAD[op.get_bind().dialect.name]
    for name, query in VIEWS.items():
        op.execute(f"CREATE VIEW {name} AS {query.format(spread=spread)}")
