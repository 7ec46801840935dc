"""Running `lexdb` as a user does."""

import json
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parent.parent
EXAMPLES = ROOT / "examples"
LEXDB = str(Path(sys.executable).with_name("lexdb"))


def run(*arguments, check=True, **options):
    done = subprocess.run([LEXDB, *map(str, arguments)], capture_output=True, encoding="utf-8", **options)
    assert not (check and done.returncode), done.stderr
    return done


def rows(*arguments, **options):
    return json.loads(run(*arguments, "--format", "json", **options).stdout)


def refusal(*arguments, **options):
    """The one line that a failing command prints."""
    done = run(*arguments, check=False, **options)
    lines = [line for line in done.stderr.splitlines() if not line.startswith("Compiling")]
    assert done.returncode == 1, done.stderr
    assert len(lines) == 1, done.stderr
    return lines[0]
