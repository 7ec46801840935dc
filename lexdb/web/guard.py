"""What every request must satisfy, and what every response carries."""

import re

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

MAX_ADDRESS = 4000
HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; style-src 'self'; script-src 'self'; img-src 'self'; connect-src 'self'; "
        "form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Cache-Control": "no-cache",
}
_LOOPBACK = re.compile(r"localhost|127(\.\d{1,3}){3}|\[::1\]")
_PORT = re.compile(r":\d+$")


class Guard:
    """A server on loopback answers only to loopback's names and the `local_name` that it was given.

    Otherwise another site could point its own name at this machine, and read the pages through a browser.
    """

    def __init__(self, app: ASGIApp, local_name: str | None) -> None:
        self._app, self._local_name = app, local_name

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(HEADERS)
            await send(message)

        refusal = self._refusal(scope) if scope["type"] == "http" else None
        await (refusal or self._app)(scope, receive, send_with_headers)

    def _refusal(self, scope: Scope) -> PlainTextResponse | None:
        host = _PORT.sub("", Headers(scope=scope).get("host", "")).lower()
        if self._local_name and host != self._local_name.lower() and not _LOOPBACK.fullmatch(host):
            return PlainTextResponse("This server answers only to localhost: see `lexdb serve --host`.", 400)
        address = scope["raw_path"] + scope["query_string"]
        if len(address) > MAX_ADDRESS:
            return PlainTextResponse(f"An address may have at most {MAX_ADDRESS:,} characters.", 414)
        if b"%00" in address:
            return PlainTextResponse("An address may not hold a null character.", 400)
        return None
