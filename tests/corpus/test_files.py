import bz2
import gzip
import io
import lzma
import os
import threading
from functools import partial
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
import pyzstd

from lexdb.corpus import files, streams
from lexdb.corpus.files import documents, locations
from lexdb.errors import InputError
from tests.corpus.saving import read, saved, tarred, zipped

TEXT = b"She promised to call us.\n"
LONG = b"".join(b"We saw %d of them.\n\n" % number for number in range(20_000))
CODECS = {
    "gz": gzip.compress,
    "bz2": bz2.compress,
    "xz": partial(lzma.compress, preset=0),
    "zst": pyzstd.compress,
}


def outcomes(location):
    """Each document's text or error, by its name within the location."""
    found = {}
    for document in documents(location):
        name = document.name.removeprefix(location + "/")
        try:
            found[name] = b"".join(document.blocks)
        except InputError as error:
            found[name] = str(error).removeprefix(document.name)
    return found


def test_a_folder_is_read_in_order_without_its_clutter(tmp_path):
    clutter = [".DS_Store", ".git/config", "__MACOSX/a.txt", "a.txt~", "~$a.docx", "lexicon.db", "Thumbs.db"]
    for name in ["b.txt", "a/z.txt", "README", *clutter]:
        saved(tmp_path, name, TEXT)
    (tmp_path / "a/loop").symlink_to(tmp_path)
    (tmp_path / "self").symlink_to("self")
    os.mkfifo(tmp_path / "pipe")
    expected = [str(tmp_path / name) for name in ("README", "a/z.txt", "b.txt", "self")]
    assert locations([tmp_path, tmp_path / "b.txt", "-"]) == [*expected, "-"]
    assert locations([tmp_path / ".DS_Store"]) == [str(tmp_path / ".DS_Store")]
    with pytest.raises(InputError, match="self: cannot be read"):
        read(expected[-1])


def test_a_missing_file_and_an_empty_folder(tmp_path):
    with pytest.raises(InputError, match=r"gone\.txt: no such file"):
        locations([tmp_path / "gone.txt"])
    with pytest.raises(InputError, match="has no files"):
        locations([tmp_path])


@pytest.mark.parametrize(
    ("content", "problem"),
    [
        (b"", ": is empty"),
        (gzip.compress(b""), ": is empty"),
        (b"\xef\xbb\xbf \r\n", ": has no text"),
        (b"\x7fELF\0\0\1", ": is a binary file"),
        ("Go.".encode("utf-16-le"), ": is a binary file.*--encoding utf-16-le"),
        (b"Go.\r\nA caf\xe9.", ", line 2: byte 0xe9 is not valid UTF-8.*--encoding"),
        (LONG * 3 + b"caf\xc3", ", line 120001: byte 0xc3"),
        (zipped({}), ": the archive has no files"),
        (zipped({"a": LONG})[:-30], ": the zip data is cut off"),
    ],
    ids=range(9),
)
def test_bad_files(tmp_path, content, problem):
    with pytest.raises(InputError, match=r"a\.txt" + problem):
        read(saved(tmp_path, "a.txt", content))


@pytest.mark.parametrize("extension", CODECS)
def test_compression(tmp_path, extension):
    compress = CODECS[extension]
    record = compress(b'{"text": "She promised ') + compress(b'to call us."}')
    assert read(saved(tmp_path, f"a.jsonl.{extension}", record)) == ("jsonl", TEXT)
    packed = compress(LONG)
    assert read(saved(tmp_path, "unnamed", packed)) == ("text", LONG)
    with pytest.raises(InputError, match="cut off or damaged"):
        read(saved(tmp_path, "cut", packed[: len(packed) // 2]))


def test_files_with_byte_order_marks_joined(tmp_path):
    assert read(saved(tmp_path, "a", (b"\xef\xbb\xbf" + TEXT + b"\n") * 2))[1] == (TEXT + b"\n") * 2


@pytest.mark.parametrize("pack", [zipped, tarred, lambda members: gzip.compress(tarred(members))])
def test_a_bad_member_does_not_stop_an_archive(tmp_path, pack):
    members = {"a.pdf": b"%PDF-", "b/.hidden": TEXT, "b/c.txt.gz": gzip.compress(TEXT), "d.txt": b""}
    found = outcomes(saved(tmp_path, "archive", pack(members | {"e.zip": zipped({"f.md": b"# " + TEXT})})))
    assert found.pop("a.pdf").startswith(": is a PDF file")
    assert found == {"b/c.txt.gz": TEXT, "d.txt": ": is empty", "e.zip/f.md": TEXT}


@pytest.mark.parametrize("size", [1024, 1100, 1600])
def test_a_tar_file_that_is_cut_off(tmp_path, size):
    with pytest.raises(InputError, match="tar data is cut off"):
        outcomes(saved(tmp_path, "a.tar", tarred({"a": TEXT, "b": LONG})[:size]))


@pytest.mark.parametrize(
    "pack",
    [lambda text: bz2.compress(tarred({"a": text})), lambda text: zipped({"a": text, "b": text, "c": text})],
)
def test_the_limit_on_expansion(tmp_path, monkeypatch, pack):
    monkeypatch.setattr(files, "Budget", partial(streams.Budget, 1 << 20))
    with pytest.raises(InputError, match="expands to more than 200 times"):
        outcomes(saved(tmp_path, "a", pack(b"go " * 1_000_000)))


def test_the_limit_on_nesting(tmp_path):
    content = TEXT
    for _ in range(streams.MAX_NESTING + 1):
        content = zipped({"a": content})
    with pytest.raises(InputError, match="which is the limit"):
        read(saved(tmp_path, "a", content))


@pytest.mark.parametrize("content", [TEXT, gzip.compress(TEXT), zipped({"a": TEXT})], ids=range(3))
def test_standard_input(monkeypatch, content):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(content)))
    assert read("-") == ("text", TEXT)


class Pages(BaseHTTPRequestHandler):
    def do_GET(self):
        pages = {"/caf%C3%A9.md.gz?v=1": gzip.compress(b"# " + TEXT), "/short": TEXT}
        if self.headers["Authorization"] == "Basic YW5uOnNlc2FtZQ==":
            pages["/private"] = TEXT
        if self.path not in pages:
            return self.send_error(404)
        self.send_response(200)
        self.send_header("Content-Length", str(len(pages[self.path]) + 9 * (self.path == "/short")))
        self.end_headers()
        self.wfile.write(pages[self.path])


@pytest.fixture
def host(monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with HTTPServer(("127.0.0.1", 0), Pages) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield f"127.0.0.1:{server.server_port}"
        server.shutdown()


def test_urls(host):
    assert read(f"http://{host}/café.md.gz?v=1") == ("markdown", TEXT)
    assert outcomes(f"http://ann:sesame@{host}/private") == {f"http://{host}/private": TEXT}


@pytest.mark.parametrize(
    ("url", "problem"),
    [
        ("http://ann:sesame@{}/gone", "answered 404"),
        ("http://{}/short", "broke off 9 bytes"),
        ("https://{}/short", "cannot be downloaded"),
        ("ftp://{}/short", "only http and https"),
        ("http:///short", "not a valid URL"),
    ],
)
def test_bad_urls(host, url, problem):
    with pytest.raises(InputError, match=problem) as refusal:
        read(url.format(host))
    assert "sesame" not in str(refusal.value)
