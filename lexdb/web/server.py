"""Listening for requests."""

import logging
import socket
from ipaddress import ip_address

import uvicorn

from lexdb.api.base import Location
from lexdb.errors import UnreachableError, UsageError
from lexdb.web.app import make_app
from lexdb.web.opening import Opener

log = logging.getLogger(__name__)


def serve(db: Location | None, host: str, port: int) -> None:
    """Serve until interrupted. A database server that is away may come back, so it is no reason to stop."""
    with _listen(host, port) as listener:
        opener = Opener(db)
        try:
            log.info("Database: %s", opener.lexicon().database.name)
        except UnreachableError as error:
            log.warning("%s; the pages will work once it answers", error)
        address, port = listener.getsockname()[:2]
        local = ip_address(address).is_loopback
        if not local:
            log.warning(
                "There is no login: anyone who can reach this port can read the lexicon and its sentences."
            )
        app = make_app(opener, local_name=host if local else None)
        log.info(
            "Serving http://%s:%d/ (Ctrl+C stops it)", f"[{address}]" if ":" in address else address, port
        )
        config = uvicorn.Config(app, log_level="warning", server_header=False, timeout_graceful_shutdown=5)
        uvicorn.Server(config).run([listener])


def _listen(host: str, port: int) -> socket.socket:
    try:
        listener = socket.create_server(
            (host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET
        )
    except (OSError, TypeError) as error:
        cause = str(getattr(error, "strerror", None) or error).partition(" (while")[0]
        raise UsageError(
            f"cannot listen on {host}, port {port}: {cause}; try another --port or --host"
        ) from None
    # Connections inherit this. Without it, a body waits 40 ms for its headers to be acknowledged.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
