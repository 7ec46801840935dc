"""The manual is true: its commands run, its links lead somewhere, and it leaves no command out."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
import typer

from lexdb.cli import app
from tests.commands import EXAMPLES, LEXDB, ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", (ROOT / page).read_text(), re.MULTILINE | re.DOTALL)


@pytest.fixture
def checkout(tmp_path):
    """A new folder that has the examples."""
    (tmp_path / "examples").symlink_to(EXAMPLES)
    return tmp_path


@pytest.mark.parametrize("page", ["README.md", "docs/tutorial.md", "docs/corpora.md", "docs/scoring.md"])
def test_the_commands_run(page, checkout):
    commands = [
        line for block in blocks(page, "sh") for line in block.splitlines() if line.startswith("lexdb")
    ]
    assert commands
    path = os.pathsep.join([str(Path(LEXDB).parent), os.environ["PATH"]])
    subprocess.run(
        ["sh", "-e", "-c", "\n".join(commands)], cwd=checkout, env=os.environ | {"PATH": path}, check=True
    )


def test_the_demo_shows_a_lexicon():
    assert "python3 run.py demo" in blocks("README.md", "sh")[0]
    shown = subprocess.check_output([sys.executable, ROOT / "run.py", "demo"], text=True)
    assert re.search(r"^tell +np_that", shown, re.MULTILINE)


def test_the_python_runs(checkout):
    (program,) = blocks("docs/tutorial.md", "python")
    assert "missing.txt" in subprocess.check_output([sys.executable, "-c", program], cwd=checkout, text=True)


def test_the_cookbook_answers_and_the_relations_have_their_columns(lexicon):
    lexicon.learn(EXAMPLES / "corpus")
    lexicon.gold.add("small", EXAMPLES / "dictionary.tsv")
    lexicon.evaluate(min_tokens=5)
    for query in blocks("docs/sql.md", "sql"):
        assert lexicon.sql(query), query
    relations = re.findall(
        r"^\| `(\w+)` \|.*\| `([\w, ]+)` \|$", (ROOT / "docs/sql.md").read_text(), re.MULTILINE
    )
    assert len(relations) > 10
    for relation, columns in relations:
        assert set(columns.split(", ")) <= set(lexicon.sql(f"SELECT * FROM {relation} LIMIT 0").columns)


def test_every_command_is_documented():
    def names(command, prefix):
        below = getattr(command, "commands", {})
        return [name for key in below for name in names(below[key], f"{prefix} {key}")] or [prefix]

    manual = " ".join(page.read_text() for page in PAGES)
    assert [name for name in names(typer.main.get_command(app), "lexdb") if name not in manual] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text())
    assert [target for target in targets if not (page.parent / target).exists()] == []
    assert page.name == "README.md" or f"docs/{page.name}" in PAGES[0].read_text()
