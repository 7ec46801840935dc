"""The main job from the command line, and what goes wrong with it."""

import os
import pty
import signal
import subprocess
from contextlib import suppress
from functools import partial

import pytest

from lexdb import Lexicon, UsageError
from tests.commands import EXAMPLES, LEXDB, refusal, rows, run
from tests.contents import contents, learned_afresh
from tests.servers import free_port, wait_until

FERRY, HARBOUR = sorted((EXAMPLES / "corpus").iterdir())


@pytest.fixture(autouse=True)
def in_a_new_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_text_in_and_a_scored_lexicon_out(url, monkeypatch):
    monkeypatch.setenv("LEXDB_URL", url)
    (summary,) = rows("learn", FERRY, "-", input=HARBOUR.read_text())
    assert (summary["files"], summary["words"]) == (2, len((FERRY.read_text() + HARBOUR.read_text()).split()))
    assert {"np_that", "np_inf"} <= {row["frame"] for row in rows("show", "tell")}
    run("gold", "add", "small", EXAMPLES / "dictionary.tsv")
    pooled = rows("evaluate", "--gold", "small", "--min-tokens", 1)[-1]
    assert pooled["f"] > pooled["baseline_f"]
    assert rows("sql", "SELECT tp FROM scores WHERE frame = 'all'") == [{"tp": pooled["tp"]}]


def test_bad_files_are_named_and_the_others_go_on(tmp_path):
    bad = {"empty.txt": b"", "binary.txt": bytes(range(256)), "latin.txt": b"We like the caf\xe9 a lot."}
    for name, content in bad.items():
        (tmp_path / name).write_bytes(content)
    done = run("learn", "missing.txt", *bad, FERRY, check=False)
    errors = [line for line in done.stderr.splitlines() if line.startswith("lexdb: ")]
    assert done.returncode == 1
    assert [sum(name in error for error in errors) for name in ("missing.txt", *bad)] == [1] * 4
    with Lexicon() as lexicon:
        assert contents(lexicon) == learned_afresh(FERRY)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["show", "tell"], "lexdb learn"),
        (["learn", "missing.txt"], "missing.txt"),
        (["learn", FERRY, "--reader", "bent"], "brent"),
        (["learn", FERRY, "--corpus", ""], "name"),
        (["sql", "SELEC 1"], "syntax"),
        (["export", "--db", "mysql://host/name"], "sqlite and postgresql"),
        (["export", "--db", "postgresql://user:secret@host:port/name"], "bad database URL"),
        (["export", "--db", "no/such/folder/x.db"], "no/such/folder"),
        (["export", "--db", f"postgresql://user:secret@127.0.0.1:{free_port()}/name"], "refused"),
    ],
    ids=range(9),
)
def test_an_error_is_one_line_that_names_its_cause(arguments, cause):
    message = refusal(*arguments)
    assert cause in message
    assert "secret" not in message


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL])
def test_the_same_command_finishes_an_interrupted_job(tmp_path, stop):
    big = tmp_path / "big.txt"
    big.write_text(FERRY.read_text() * 400)
    command = ["learn", big, "--chunk-bytes", 20_000, "--jobs", 1]
    with Lexicon() as lexicon:
        heed = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)  # a background job inherits deafness
        process = subprocess.Popen(
            [LEXDB, *map(str, command)], stderr=subprocess.PIPE, text=True, preexec_fn=heed
        )
        wait_until(lambda: lexicon.sql("SELECT 1 FROM state WHERE wanted_version IS NOT NULL"), pause=0.005)
        process.send_signal(stop)
        assert "Traceback" not in process.communicate()[1]
        assert process.returncode
        run(*command)
        assert contents(lexicon) == learned_afresh(big)


def test_a_terminal_gets_a_progress_bar():
    screen, terminal = pty.openpty()
    process = subprocess.Popen(
        [LEXDB, "learn", FERRY], stderr=terminal, stdout=subprocess.PIPE, env=os.environ | {"TERM": "xterm"}
    )
    os.close(terminal)
    shown = b""
    with suppress(OSError), open(screen, "rb", buffering=0) as stream:
        while piece := stream.read(4096):
            shown += piece
    assert b"Counting" in shown
    assert b"Counting" not in process.communicate()[0]


def test_a_folder_may_hold_its_own_database(tmp_path):
    (tmp_path / "text.txt").write_text("She wanted to go.")
    assert rows("learn", ".")[0]["files"] == 1


@pytest.mark.parametrize("option", ["jobs", "chunk_bytes"])
def test_python_refuses_a_negative_size_as_the_command_does(option):
    with Lexicon(":memory:") as lexicon, pytest.raises(UsageError, match="must be 1 or more, not -1"):
        lexicon.learn(FERRY, **{option: -1})


@pytest.mark.parametrize("command", ["show tell", "export", "bias give", "decide", "backup copy.db"])
def test_a_mistyped_database_is_named_and_not_made(tmp_path, command):
    assert f"no database at {tmp_path / 'typo.db'}" in refusal(
        *command.split(), "--db", "typo.db", cwd=tmp_path
    )
    assert list(tmp_path.iterdir()) == []
