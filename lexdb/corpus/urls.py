"""Downloading over HTTP."""

import string
from base64 import b64encode
from http.client import HTTPException
from urllib.error import HTTPError
from urllib.parse import quote, unquote, urlsplit
from urllib.request import Request, urlopen

from lexdb.corpus.streams import Stream, blocks_of
from lexdb.errors import InputError

TIMEOUT = 30  # seconds of silence


def download(url: str) -> Stream:
    try:
        with urlopen(_request(url), timeout=TIMEOUT) as response:
            yield from blocks_of(response)
            if getattr(response, "length", 0):
                raise InputError(f"the download broke off {response.length:,} bytes before its end")
    except HTTPError as error:
        error.close()
        raise InputError(f"the server answered {error.code} {error.reason}") from None
    except ValueError:
        raise InputError("is not a valid URL") from None
    except (OSError, HTTPException) as error:
        raise InputError(f"cannot be downloaded: {getattr(error, 'reason', error)}") from None


def _request(url: str) -> Request:
    parts = urlsplit(url)
    if parts.scheme not in ("http", "https"):
        raise InputError("only http and https URLs can be read")
    if not parts.hostname or parts.port == 0:
        raise ValueError(url)
    user, _, host = parts.netloc.rpartition("@")
    path, query = quote(parts.path, string.punctuation), quote(parts.query, string.punctuation)
    request = Request(parts._replace(netloc=host, path=path, query=query).geturl())
    request.add_header("User-Agent", "lexdb")
    if user:
        request.add_unredirected_header(
            "Authorization", f"Basic {b64encode(unquote(user).encode()).decode()}"
        )
    return request
