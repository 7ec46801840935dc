"""The service's settings, which come from options or from the environment."""

import os
import re
from urllib.parse import urlsplit

from lexdb.errors import UsageError

#: Each interval's default in seconds. LEXDB_ and its name in capitals sets it.
INTERVALS = {"sweep_every": 15, "decide_every": 60, "evaluate_every": 3600, "lease": 20}
_UNITS = {"": 1, "s": 1, "m": 60, "h": 3600, "d": 86400}
_TLS = re.compile(r"(?:ssl_(?:cert_reqs|ca_certs|certfile|keyfile)=[^&]+(?:&|$))*")  # the options of a URL
_LONGEST = 366 * 86400

#: Seconds, or text such as "90s", "10m", "6h" or "1d".
Duration = float | str


def seconds(duration: Duration, name: str, *, zero: bool = False) -> float:
    match = re.fullmatch(r"(\d+\.?\d*|\.\d+) ?([smhd]?)", str(duration).strip().lower())
    value = float(match[1]) * _UNITS[match[2]] if match else -1
    if not (0 < value <= _LONGEST or (zero and value == 0)):
        raise UsageError(f"{name} must be a time such as 30s, 10m, 6h or 1d, up to a year: not {duration!r}")
    return value


def variable(name: str) -> str:
    return f"LEXDB_{name.upper()}"


def interval(name: str) -> float:
    return seconds(os.environ.get(variable(name)) or INTERVALS[name], variable(name))


def has_broker(given: str | None) -> bool:
    return bool(given or os.environ.get("LEXDB_BROKER_URL"))


def broker_url(given: str | None = None) -> str:
    """The broker's URL, checked. No message repeats it, since it may hold a password."""
    url = given or os.environ.get("LEXDB_BROKER_URL")
    if not url:
        raise UsageError("no broker is set: give --broker or LEXDB_BROKER_URL, such as redis://HOST:6379/0")
    try:
        parts = urlsplit(url)
        good = parts.scheme in ("redis", "rediss") and parts.hostname and parts.port != 0
    except ValueError:
        good = False
    if (
        not good
        or not re.fullmatch(r"/?\d*", parts.path)
        or not _TLS.fullmatch(parts.query)
        or parts.fragment
    ):
        raise UsageError(
            "bad broker URL: write redis://:PASSWORD@HOST:PORT/NUMBER, with the password %-encoded"
        )
    return url


def broker_name(url: str) -> str:
    """Safe to print."""
    parts = urlsplit(url)
    return f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}{parts.path}"
