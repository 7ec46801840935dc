"""What users choose to keep: pinned runs and verdicts."""

import sqlalchemy as sa
from alembic import op
from lexdb.migrations.columns import ID, KEY, WORD, findings, owner

revision = "lexdb_0002"
down_revision = "lexdb_0001"

VIEWS = {
    "reviewed_lexicon": """
        SELECT verb, frame, count, verb_count, confidence, verdict
        FROM entries LEFT JOIN verdicts USING (verb, frame) WHERE status = 'accepted' AND verdict IS NULL
        UNION ALL
        SELECT verb, frame, COALESCE(entries.count, 0), COALESCE(verbs.count, 0), confidence, verdict
        FROM verdicts LEFT JOIN entries USING (verb, frame) LEFT JOIN verbs USING (verb)
        WHERE verdict = 'accept'""",
}


def upgrade() -> None:
    op.create_table(
        "pins",
        sa.Column("run", ID, owner("runs.id"), **KEY),
        sa.Column("label", WORD, unique=True),
    )
    op.create_table(
        "pinned_entries",
        sa.Column("run", ID, owner("pins.run"), **KEY),
        sa.Column("verb", WORD, **KEY),
        sa.Column("frame", WORD, **KEY),
        sa.Column("marker", WORD, **KEY),
        *findings(),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "verdicts",
        sa.Column("verb", WORD, **KEY),
        sa.Column("frame", WORD, **KEY),
        sa.Column("verdict", WORD, nullable=False),
        sa.Column("note", sa.Text),
        sa.Column("created_at", sa.Double, nullable=False),
        sqlite_with_rowid=False,
    )
    for name, query in VIEWS.items():
        op.execute(f"CREATE VIEW {name} AS {query}")
