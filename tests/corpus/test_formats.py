import json

import pyarrow
import pytest
from pyarrow import parquet

from lexdb.corpus.formats import FORMATS
from lexdb.corpus.formats.markup import MAX_DEPTH
from lexdb.errors import InputError, UsageError
from tests.corpus.saving import read, saved, sentences, zipped

ONE, TWO = "She promised to call us, Ann.", "We don't mind it."
EXPECTED = ["she promised to call us , ann .", "we do n't mind it ."]
HTML = """<!DOCTYPE html><html><head><title>Menu</title><script>if (a<b) go()</script><style>p{}</style>
</head><body><nav><a>Home</a></nav><!-- note --><p>She <i>prom</i>ised<sup class="reference">[1]</sup> to<br>
call us,\nAnn.<pre><code>x = 1</code></pre><p hidden>Secret</p><div>We don&rsquo;t mind&nbsp;it.</div>"""
TEI = """<?xml version="1.0"?><!DOCTYPE TEI SYSTEM "tei.dtd"><TEI xmlns="http://www.tei-c.org/ns/1.0">
<teiHeader><title>Head</title></teiHeader><text><p>She prom-
<lb/>ised<note>A <hi>note</hi>.</note> to <choice><sic>cal</sic><corr>call</corr></choice> <fw>12</fw>us, A
<lb break="no"/>nn.</p><sp><speaker>Bo</speaker><l>We don&rsquo;t</l><l><w>mind</w><w>it</w>.</l></sp>
</text></TEI>"""
GUTENBERG = f"""The Project Gutenberg eBook of Calls\n\n*** START OF THE PROJECT GUTENBERG EBOOK CALLS,
AND MORE ***\n\nProduced by some\nvolunteers\n\n{ONE}\n\nEnd of Project Gutenberg's Calls\n
*** END OF THE PROJECT GUTENBERG EBOOK ***\nYou may copy it.
*** START OF THIS PROJECT GUTENBERG EBOOK MINDS ***\n{TWO}\n*** END OF THIS PROJECT GUTENBERG EBOOK ***
Give."""
SAMPLES = [
    ("text", "a", f"{ONE}\n{TWO}"),
    ("text", "a.log", f"\x1b[1;32m{ONE}\x1b[0m\0{TWO}{' ' * 50}"),
    ("csv", "a.csv", f'text,id\n"<b>{ONE}</b><p>We don&#39;t mind it.",1\n'),
    ("gutenberg", "a.txt", GUTENBERG),
    ("wikiextractor", "wiki_00", f'<doc id="1" url="u" title="A > B">\n{ONE}\n&lt;br&gt;{TWO}\n</doc>\n'),
    ("jsonl", "a.jsonl", f'{{"id": 1, "text": "{ONE}"}}\n\n{{"text": null}}\n{{"text": "{TWO}"}}'),
    ("jsonl", "a.json", f'{{"Body": "She promised\\r\\nto call us, Ann.<br /><br />{TWO}"}}\n'),
    ("json", "a.json", json.dumps([{"text": ONE}, {"text": [TWO]}], indent=2)),
    ("json", "a.json", json.dumps([ONE, TWO])),
    ("csv", "a.csv", f'id,text\n1,"She promised\nto call us, Ann."\n\n2,{TWO}\n'),
    ("csv", "a.CSV", f"My corpus;\n;\nID;Text\n1;{ONE}\n2;{TWO}\n"),
    ("csv", "a.csv", f"text\n{ONE}\n{TWO}\n"),
    ("csv", "a.tsv", f'text\tid\n"{ONE}"\t1\n{TWO}\t2\n'),
    ("html", "a.html", HTML),
    ("html", "a.txt", HTML),
    (
        "html",
        "a.xml",
        f"<?xml version='1.0'?><html><title/><script/><p>{ONE}</p><p>{TWO}</p></html>",
    ),
    ("tei", "a.xml", TEI),
    (
        "markdown",
        "a.md",
        "---\ntitle: A\n---\n> She **promised**[^1] to\n> [call](http://a.example) us, Ann.\n\n"
        f"```\nx = 1\n```\n![picture](a.png)\n\n<!-- note -->\n\n| <b>{TWO}</b> |\n|---|\n",
    ),
    (
        "subtitles",
        "a.srt",
        "1\n00:00:01,000 --> 00:00:02,000\n[door slams]\nBO: <i>She promised...</i>\n\n"
        f"2\n00:00:03,000 --> 00:00:04,000\n...to call us,\nAnn.\n- {TWO}\n",
    ),
    (
        "subtitles",
        "a",
        f"WEBVTT\n\nNOTE hi\n\nintro\n00:01.000 --> 00:02.000 align:start\n<v Bo>{ONE}\n{TWO}",
    ),
    (
        "subtitles",
        "a.ass",
        f"[Script Info]\nTitle: A\nDialogue: 0,0:00:01.00,0:00:02.00,D,,0,0,0,,{ONE}\\N{TWO}",
    ),
    (
        "chat",
        "a.cha",
        "@UTF8\n*MOT:\t&-um <she said> [//] she promised to [/] to\n\tcaw [: call] [*] us (.) , Ann +...\n"
        "%mor:\tpro|she\n\tv|call\n*CHI:\txxx .\n*CHI:\twe don't min(d) it@c . \x151_2\x15\n@End\n",
    ),
    (
        "vertical",
        "a.xml",
        '<text id="a">\n<s>\n'
        + "".join(f"{word}\tX\tx\n" for word in ["She", "promised", "to", "call", "us", ",", "Ann", "."])
        + "</s>\n<s>\n<hi>\nWe\tX\tx\n</hi>\ndo\tX\tx\n<g/>\nn&apos;t\tX\tx\nmind\tX\tx\nit\tX\tx\n.\tX\tx\n",
    ),
    ("tagged", "a.txt", "\n".join(" ".join(f"{word}_NN" for word in line.split()) for line in EXPECTED)),
    ("tagged", "ca01", "\n".join(" ".join(f"{word}/nn-tl" for word in line.split()) for line in EXPECTED)),
]
SAVINGS = {
    "as it is": str.encode,
    "Windows": lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
    "UTF-16": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "old Mac": lambda text: text.replace("\n", "\r").encode(),
}
ROW = "{}\t{}\t_\tX\tX\t_\t0\troot\t_\t_"


def book(**changes):
    package = """<package xmlns="http://www.idpf.org/2007/opf"><manifest><item id="b" href="a.xhtml"/>
        <item id="a" href="z%20z.xhtml"/><item id="n" href="nav.xhtml" properties="nav"/></manifest>
        <spine><itemref idref="n"/><itemref idref="a"/><itemref idref="b"/></spine></package>"""
    members = {
        "META-INF/container.xml": '<container><rootfile full-path="book/a.opf"/></container>',
        "book/a.opf": package,
        "book/a.xhtml": f"<p>{TWO}</p>",
        "book/z z.xhtml": f"<p>{ONE}</p><div class='pg-boilerplate'>Licence</div>",
    }
    return zipped({name: text for name, text in (members | changes).items() if text})


@pytest.mark.parametrize("saving", SAVINGS)
@pytest.mark.parametrize(("format", "name", "content"), SAMPLES, ids=[f"{f}-{n}" for f, n, _ in SAMPLES])
def test_every_format_gives_the_same_sentences(tmp_path, format, name, content, saving):
    chosen, text = read(saved(tmp_path, name, SAVINGS[saving](content)))
    assert (chosen, sentences(text)) == (format, EXPECTED)


def test_epub_in_reading_order(tmp_path):
    assert read(saved(tmp_path, "a.epub", book())) == ("epub", f"{ONE}\n{TWO}\n".encode())


def test_parquet(tmp_path):
    path = str(tmp_path / "a.parquet")
    parquet.write_table(pyarrow.table({"id": [1, 2, 3], "said": [ONE, None, TWO]}), path)
    assert read(path, text_field="said") == ("parquet", f"{ONE}\n\n{TWO}\n".encode())
    with pytest.raises(InputError, match=r"there are: id, said.*--text-field"):
        read(path)


@pytest.mark.parametrize(
    ("name", "content", "options"),
    [
        ("a.jsonl", json.dumps({"post": {"said": f"{ONE} {TWO}"}}), {"text_field": "post.said"}),
        ("a.csv", f'1,"{ONE}"\n2,{TWO}\n', {"text_field": "2"}),
        ("a.txt", f"text\n{ONE}\n{TWO}", {"format": "csv"}),
        ("a.xml", f"<a><b>She <i>promised</i> to call us, Ann.</b><b>{TWO}</b></a>", {"format": "xml"}),
        ("a.xml", f"<a><id>7</id><b>{ONE}</b><b>{TWO}</b></a>", {"format": "xml", "text_field": "b"}),
        ("a.txt", f"{ONE} {TWO}".replace("'", "’").encode("cp1252"), {"encoding": "cp1252"}),
        ("a.html", f'<meta charset="iso-8859-1">{ONE} {TWO}'.replace("'", "’").encode("cp1252"), {}),
    ],
)
def test_options(tmp_path, name, content, options):
    assert sentences(read(saved(tmp_path, name, content), **options)[1]) == EXPECTED


def test_quotation_marks_in_plain_tsv_are_text(tmp_path):
    path = saved(tmp_path, "a.tsv", 'id\ttext\n1\t"Go," she said.\n2\t"No\n3\tYes.\n')
    assert read(path)[1] == b'\n"Go," she said.\n"No\nYes.\n'


def test_unpunctuated_lines_stay_apart(tmp_path):
    assert read(saved(tmp_path, "a.txt", "we want\nyou go\n" * 3)) == ("lines", b"we want\nyou go\n" * 3)


def test_text_stays_on_its_line(tmp_path):
    for format, name, content in SAMPLES:
        if format in ("text", "gutenberg", "wikiextractor", "jsonl", "csv", "markdown", "chat"):
            lines = read(saved(tmp_path, name, content))[1].decode().replace("\r", "\n").split("\n")
            place = next(number for number, line in enumerate(lines) if "mind" in line)
            assert " min" in content.split("\n")[place]


def test_conllu_has_a_sentence_in_each_unit(tmp_path):
    first, second = ROW.format(1, "Go"), ROW.format(2, "now")
    path = saved(tmp_path, "a.txt", f"# text = Go now\r\n{first}\r\n{second}\r\n \r\n{first}")
    assert read(path) == ("conllu", f"# text = Go now\r{first}\r{second}\n\n{first}\n".encode())


def test_penn_has_a_tree_in_each_unit(tmp_path):
    path = saved(tmp_path, "a.txt", "# a comment :(\n( (S\n(VB Go)))\n(S (VB Stay))")
    assert read(path) == ("penn", b"# a comment :(\n( (S\r(VB Go)))\n(S (VB Stay))\n")


@pytest.mark.parametrize(
    ("name", "content", "count"),
    [
        ("a.json", json.dumps([{"text": TWO, "n": 1.5}] * 60_000), 60_000),
        ("a.jsonl", json.dumps({"text": f"{TWO} " * 150_000}), 150_000),
        ("a.md", f"{TWO}\n\n```\n{'x = 1' * 100}\n\ncode\n```\n" * 4_000, 4_000),
        ("a.html", f"<p>We don&rsquo;t <b>mind</b>\nit.{' ' * 50}" * 30_000, 30_000),
        ("a.xml", "<TEI>" + f"<p>We don&rsquo;t mind it.</p>{' ' * 50}" * 30_000 + "</TEI>", 30_000),
        ("a.html", "<div>" * 1000 + TWO, 1),
    ],
    ids=range(6),
)
def test_large_files(tmp_path, name, content, count):
    assert read(saved(tmp_path, name, content))[1].replace("’".encode(), b"'").split() == (
        TWO.encode().split() * count
    )


LAUGHS = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9))
REFUSALS = [
    ("a.pdf", "%PDF-1.4", "a PDF file"),
    ("a.txt", "%PDF-1.4", "a PDF file"),
    ("a", zipped({"[Content_Types].xml": "<a/>"}), "an office document"),
    ("a.xml", "<rows><row>Go.</row></rows>", "--input-format xml"),
    ("a.xml", "<TEI>\n<p>Go.</TEI>", "line 2: the markup is not well formed"),
    ("a.xml", "<TEI><p>Go.</p>", "not well formed"),
    ("a.xml", f'<!DOCTYPE TEI [<!ENTITY e0 "ha">{LAUGHS}]><TEI>&e9;</TEI>', "not well formed"),
    ("a.html", "<div>" * (MAX_DEPTH + 1), "nested deeper than the limit"),
    ("a.html", "<script>go()</script>", "has no text"),
    ("a.jsonl", '{"text": "Go."}\n{"text": "cut', "line 2: not valid JSON"),
    ("a.jsonl", '{"said": "Go."}', r"line 1: no field 'text' \(there are: said\)"),
    ("a.jsonl", '{"text": 7}', "line 1: the text field holds 7"),
    ("a.jsonl", "[" * 100_000, "line 1: not valid JSON"),
    ("a.jsonl", '{"text": "' + "go " * 6_000_000, "line 1: the line is longer than the limit"),
    ("a.json", '[{"text": "Go."},\n', "a list is not closed"),
    ("a.csv", "id,said\n1,Go.\n", "there are: id, said"),
    ("a.csv", "id,text\n1,Go, now.\n", "line 2: more cells than the header"),
    ("a.csv", 'id,text\n1,"Go.\n2,Stay.\n', "line 2: a quoted cell"),
    ("a.parquet", "PAR1 and no more", "Parquet data is cut off or damaged"),
    ("a.epub", book(**{"book/a.xhtml": ""}), "lacks book/a.xhtml"),
    ("a.mrg", "(S (VB Go))\n(S\n" + "(S (VB Go))\n" * 300_000, "line 2: a tree.* longer than the limit"),
    ("a.conllu", (ROW.format(1, "Go") + "\n") * 200_000, "line 1: a sentence.* longer than the limit"),
]


@pytest.mark.parametrize(("name", "content", "problem"), REFUSALS, ids=range(len(REFUSALS)))
def test_refusals_name_the_file_and_the_cause(tmp_path, name, content, problem):
    path = saved(tmp_path, name, content)
    with pytest.raises(InputError, match=problem) as refusal:
        read(path)
    assert str(refusal.value).startswith(path)
    assert str(refusal.value).count(path) == 1


def test_xml_loads_no_external_entity(tmp_path):
    other = saved(tmp_path, "other.txt", "Outside.")
    path = saved(tmp_path, "a.xml", f'<!DOCTYPE TEI [<!ENTITY x SYSTEM "file://{other}">]><TEI>Go &x;</TEI>')
    with pytest.raises(InputError, match="Entity 'x' not defined"):
        read(path)


def test_unknown_options(tmp_path):
    path = saved(tmp_path, "a.txt", ONE)
    with pytest.raises(UsageError, match=", ".join(FORMATS)):
        read(path, format="word")
    with pytest.raises(UsageError, match="unknown encoding 'zip'"):
        read(path, encoding="zip")


def test_real_samples(data):
    formats = {"gum-vertical.xml": "vertical", "tei-wells.xml": "tei", "word-tag.txt": "tagged"}
    formats |= {"subtitles.srt": "subtitles", "talkbank-mor.cha": "chat", "wodehouse-chapter-1.xhtml": "html"}
    for name, format in formats.items():
        chosen, text = read(str(data / "formats" / name), encoding="cp1252" if format == "tagged" else None)
        assert chosen == format
        assert not any(markup in text for markup in (b"<", b"_NN", b"-->", b"|", b"\t"))
