"""Set lexdb up in this checkout, and use it. It needs only Python 3.11 or later.

python3 run.py demo                    learn a lexicon from examples/ and show it
python3 run.py test [PYTEST OPTIONS]   run every test
python3 run.py lint                    run ruff and mypy
python3 run.py benchmarks --data DIR   rerun the benchmarks beside the peers
"""

import hashlib
import os
import shutil
import subprocess
import sys
import tempfile
import venv
from glob import glob
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
BIN = VENV / ("Scripts" if os.name == "nt" else "bin")
PROGRAMS = ROOT / ".programs"  # where micromamba installs

#: The programs that the tests need, with their packages in Debian and in conda-forge.
PACKAGES = {
    "initdb": ("postgresql", "postgresql"),
    "redis-server": ("redis-server", "redis-server"),
    "chromium": ("chromium", None),
}


def call(*command: object, **settings: str) -> None:
    if code := subprocess.call(list(map(str, command)), cwd=ROOT, env=os.environ | settings):
        sys.exit(code)


def install(extra: str = "") -> None:
    """Install the pinned libraries and lexdb in .venv, unless that has been done."""
    wanted = hashlib.sha256((ROOT / "pyproject.toml").read_bytes() + (ROOT / "constraints.txt").read_bytes())
    done, with_tests = (VENV / f"installed{name}-{wanted.hexdigest()[:12]}" for name in (extra, "test"))
    if not done.exists() and not with_tests.exists():
        print(f"Installing into {VENV}", file=sys.stderr)
        if not (BIN / "pip").exists() and not (BIN / "pip.exe").exists():
            venv.create(VENV, with_pip=True)
        target = f".[{extra}]" if extra else "."
        pinned = "install", "--quiet", "--constraint", "constraints.txt"
        call(BIN / "python", "-m", "pip", *pinned, "uv")  # an older pip takes minutes over the rest
        call(BIN / "uv", "pip", *pinned, "--python", VENV, "--compile-bytecode", "--editable", target)
        done.touch()


def missing() -> list[str]:
    others = {"chromium": ("chromium-browser", "google-chrome")}
    return [name for name in PACKAGES if not any(map(shutil.which, (name, *others.get(name, ()))))]


def find_programs() -> None:
    folders = [str(BIN), os.environ["PATH"], *glob("/usr/lib/postgresql/*/bin"), str(PROGRAMS / "bin")]
    os.environ["PATH"] = os.pathsep.join(folders)


def install_programs() -> None:
    """With apt where this user may run it, and otherwise with micromamba."""
    find_programs()
    if not missing():
        return
    root = hasattr(os, "geteuid") and os.geteuid() == 0
    may_sudo = (
        shutil.which("sudo") and not subprocess.run(["sudo", "-n", "true"], capture_output=True).returncode
    )
    if shutil.which("apt-get") and (root or may_sudo):
        apt = [*["sudo"] * (not root), "env", "DEBIAN_FRONTEND=noninteractive", "apt-get", "-qq"]
        subprocess.call([*apt, "update"])
        packages = (PACKAGES[name][0] for name in missing())
        subprocess.call(
            [*apt, "install", "-y", "--no-install-recommends", *packages], stdout=subprocess.DEVNULL
        )
        find_programs()
    forge = [package for name in missing() if (package := PACKAGES[name][1])]
    if forge and shutil.which("micromamba"):
        action = "install" if (PROGRAMS / "conda-meta").exists() else "create"
        channel = "--override-channels", "-c", "conda-forge"
        subprocess.call(["micromamba", action, "-qy", "-p", str(PROGRAMS), *channel, *forge])
    if names := " ".join(PACKAGES[name][0] for name in missing()):
        advice = f"Install {names}; on Debian: sudo apt-get install {names}"
        if forge and not shutil.which("micromamba"):
            advice += "\nWithout root, put micromamba on the PATH and run this again."
        if missing() != ["chromium"] or os.environ.get("CI"):
            sys.exit(f"The tests need programs that could not be installed. {advice}")
        print(f"The browser tests will be skipped. {advice}", file=sys.stderr)


def demo() -> None:
    install()
    with tempfile.TemporaryDirectory() as folder:
        for arguments in (["learn", "examples/corpus"], ["show", "tell", "give", "want", "rely"]):
            print(f"\n$ lexdb {' '.join(arguments)}", flush=True)
            call(BIN / "lexdb", *arguments, LEXDB_URL=str(Path(folder, "lexicon.db")))
    print(f"\nFor your own texts: {BIN / 'lexdb'} learn PATH")


def test(*options: str) -> None:
    install("test")
    install_programs()
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # the tests start hundreds of processes
    call(BIN / "pytest", "--numprocesses", "auto", "--dist", "loadfile", *options)


def lint() -> None:
    install("test")
    call(BIN / "ruff", "check", ".")
    call(BIN / "ruff", "format", "--check", ".")
    call(BIN / "mypy", "--strict")


def benchmarks(*options: str) -> None:
    install("test")
    install_programs()
    call(BIN / "python", "-m", "benchmarks", *options)


if __name__ == "__main__":
    commands = {command.__name__: command for command in (demo, test, lint, benchmarks)}
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("lexdb needs Python 3.11 or later")
    if len(sys.argv) < 2 or sys.argv[1] not in commands:
        sys.exit(__doc__)
    commands[sys.argv[1]](*sys.argv[2:])
