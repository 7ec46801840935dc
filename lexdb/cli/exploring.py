"""Commands that put the lexicon to work."""

from typing import Annotated

import typer

from lexdb.cli.options import Corpora, Db, Encoding, Verdicts, open_lexicon
from lexdb.cli.output import Format, FormatOption, emit
from lexdb.errors import UsageError
from lexdb.explore import ALTERNATIONS, BIASES, PARTICLES, PASSIVES
from lexdb.frames import SLOTS, VOICES

app = typer.Typer()

Limit = Annotated[int, typer.Option("--limit", "-n", min=0, help="The most rows to give; 0 gives all.")]
Marker = Annotated[str | None, typer.Option(help="A preposition or particle.")]


@app.command()
def examples(
    verb: str,
    pattern: Annotated[list[str] | None, typer.Argument(metavar="[FRAME [MARKER]]")] = None,
    frame: Annotated[str | None, typer.Option(help="The same as FRAME.")] = None,
    marker: Marker = None,
    voice: Annotated[str | None, typer.Option(metavar="|".join(VOICES))] = None,
    limit: Limit = 10,
    corpora: Corpora = None,
    db: Db = None,
    form: FormatOption = Format.table,
) -> None:
    """Show the sentences behind a verb, frame and marker, clearest first."""
    given = pattern or []
    if len(given) > (0 if frame else 1 if marker else 2):
        raise UsageError("give one verb, and at most one frame and one marker")
    frame, marker = frame or next(iter(given), None), marker or next(iter(given[1:]), None)
    table = open_lexicon(db).examples(verb, frame, marker, voice=voice, corpora=corpora, limit=limit)
    emit(table.only("frame", "marker", "sentence", "path", "line") if form == Format.table else table, form)


@app.command()
def bias(
    words: Annotated[
        list[str] | None, typer.Argument(metavar="[VERB]...", help="Verbs, or a file of them. [default: all]")
    ] = None,
    verbs: Annotated[
        str | None, typer.Option(metavar="FILE", help="Verbs, one on each line; - for stdin.")
    ] = None,
    passives: Annotated[
        str, typer.Option(metavar="|".join(PASSIVES), help="How passives count.")
    ] = "transitive",
    particles: Annotated[
        str, typer.Option(metavar="|".join(PARTICLES), help="Whether uses such as 'give up' count.")
    ] = "exclude",
    corpora: Corpora = None,
    encoding: Encoding = None,
    db: Db = None,
    form: FormatOption = Format.csv,
) -> None:
    """Give verbs' transitivity, clause, dative and passive bias, with counts and intervals."""
    if words and verbs:
        raise UsageError("give verbs or --verbs FILE, not both")
    if words and len(words) == 1 and (words[0] == "-" or {".", "/", "\\"} & set(words[0])):
        verbs = words[0]
    table = open_lexicon(db).bias(
        verbs or words or None, passives=passives, particles=particles, corpora=corpora, encoding=encoding
    )
    shares = (f"{name}_bias" for name in BIASES)
    emit(table.only("verb", "count", *shares, "entropy") if form == Format.table else table, form)


@app.command()
def verbs(
    frame: Annotated[
        list[str] | None, typer.Option(help="Such as np_np or pp:on. Repeat it to ask for both.")
    ] = None,
    marker: Annotated[list[str] | None, typer.Option(help="A preposition or particle, in any frame.")] = None,
    alternation: Annotated[str | None, typer.Option(metavar="|".join(ALTERNATIONS))] = None,
    min_count: Annotated[int, typer.Option(min=0, help="The fewest uses of the verb.")] = 0,
    max_count: Annotated[int | None, typer.Option(min=0, help="The most.")] = None,
    bias: Annotated[str | None, typer.Option(metavar="|".join(BIASES), help="The bias to show.")] = None,
    min_bias: Annotated[float | None, typer.Option(help="Its least value, from 0 to 1.")] = None,
    max_bias: Annotated[float | None, typer.Option(help="Its greatest.")] = None,
    limit: Limit = 0,
    corpora: Corpora = None,
    verdicts: Verdicts = False,
    db: Db = None,
    form: FormatOption = Format.table,
) -> None:
    """Find verbs by frame, marker, alternation, frequency and bias."""
    table = open_lexicon(db).verbs(
        frame,
        marker,
        alternation=alternation,
        min_count=min_count,
        max_count=max_count,
        bias=bias,
        min_bias=min_bias,
        max_bias=max_bias,
        corpora=corpora,
        verdicts=verdicts,
        limit=limit,
    )
    on_screen = "verb", "count", "per_million", "matched", "share", "bias", "frames"
    emit(table.only(*on_screen) if form == Format.table else table, form)


@app.command()
def compare(
    first: Annotated[str, typer.Argument(help="A corpus.")],
    second: Annotated[str, typer.Argument(help="Another.")],
    fdr: Annotated[float, typer.Option(help="The false discovery rate; 1 lists every verb tested.")] = 0.05,
    min_count: Annotated[int, typer.Option(min=1, help="Test verbs used this often in each.")] = 20,
    limit: Limit = 0,
    db: Db = None,
    form: FormatOption = Format.table,
) -> None:
    """Rank the verbs whose frames differ between two corpora."""
    emit(open_lexicon(db).compare(first, second, fdr=fdr, min_count=min_count, limit=limit), form)


@app.command()
def fillers(
    verb: str,
    slot: Annotated[str | None, typer.Option(metavar="|".join(SLOTS))] = None,
    marker: Annotated[str | None, typer.Option(help="Give the objects of this preposition.")] = None,
    limit: Annotated[
        int, typer.Option("--limit", "-n", min=0, help="Words for each slot; 0 gives all.")
    ] = 10,
    corpora: Corpora = None,
    db: Db = None,
    form: FormatOption = Format.table,
) -> None:
    """Show a verb's typical subjects and objects, and its preference strength."""
    emit(open_lexicon(db).fillers(verb, slot, marker, corpora=corpora, limit=limit), form)


@app.command()
def similar(
    verb: Annotated[str | None, typer.Argument()] = None,
    other: Annotated[str | None, typer.Argument(help="Compare VERB with this verb only.")] = None,
    pairs: Annotated[
        str | None, typer.Option(metavar="FILE", help="Score pairs of verbs, against their ratings if any.")
    ] = None,
    limit: Limit = 10,
    corpora: Corpora = None,
    encoding: Encoding = None,
    db: Db = None,
    form: FormatOption = Format.table,
) -> None:
    """Show the verbs that are used most like a verb, and why."""
    if (verb is None) == (pairs is None):
        raise UsageError("give a verb or --pairs FILE, but not both")
    lexicon = open_lexicon(db)
    if verb is not None and other is None:
        emit(lexicon.similar(verb, corpora=corpora, limit=limit), form)
    else:
        emit(lexicon.similarity(pairs or [(verb, other)], corpora=corpora, encoding=encoding), form)


@app.command()
def attach(
    case: Annotated[
        list[str],
        typer.Argument(metavar="VERB NOUN PREPOSITION OBJECT | FILE", help="A case, or a file of them."),
    ],
    train: Annotated[
        str | None, typer.Option(metavar="FILE", help="Cases that end in V or N, to learn from.")
    ] = None,
    corpora: Corpora = None,
    encoding: Encoding = None,
    db: Db = None,
    form: FormatOption = Format.table,
) -> None:
    """Say whether a prepositional phrase goes with the verb (V) or the noun (N)."""
    if len(case) not in (1, 4):
        raise UsageError("give four words, such as `eat pizza with fork`, or one file")
    cases = case[0] if len(case) == 1 else [case]
    emit(open_lexicon(db).attach(cases, train=train, corpora=corpora, encoding=encoding), form)
