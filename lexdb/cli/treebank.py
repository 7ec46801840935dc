"""`lexdb treebank`: learn a grammar from Penn trees, parse with it, and score or draw trees."""

from enum import StrEnum
from itertools import islice
from typing import Annotated, Any

import typer

from lexdb.cli.options import Encoding, Jobs, open_lexicon
from lexdb.cli.output import Format, FormatOption, emit, say
from lexdb.errors import UsageError
from lexdb.grammar.parsing import MAX_WORDS, MAX_WORDS_LIMIT, Valencies

app = typer.Typer()
commands = typer.Typer(
    help="Learn a grammar from Penn trees, parse with it, score parses.", no_args_is_help=True
)
app.add_typer(commands, name="treebank")


class Model(StrEnum):
    pcfg = "pcfg"
    parent = "parent"
    lexicalised = "lexicalised"


class Style(StrEnum):
    art = "art"
    brackets = "brackets"
    svg = "svg"


TreeFiles = Annotated[
    list[str], typer.Argument(help="Files or folders of Penn trees, or - for standard input.")
]


@commands.command()
def train(
    trees: TreeFiles,
    out: Annotated[str, typer.Option("--out", "-o", help="The model file to write.")],
    model: Annotated[Model, typer.Option(case_sensitive=False, help="What to learn.")] = Model.lexicalised,
    held_out: Annotated[
        list[str] | None, typer.Option(help="Trees to fit the lexicalised model's weights on, by EM.")
    ] = None,
    markov: Annotated[
        str | None,
        typer.Option(metavar="N|all", help="Children that a rule remembers. [default: all; for parent, 2]"),
    ] = None,
    encoding: Encoding = None,
) -> None:
    """Learn a grammar from a treebank."""
    from lexdb.grammar import treebank

    order: Any = int(markov) if markov and markov.isdecimal() else markov
    treebank.train(trees, model.value, out, held_out=held_out, markov=order, encoding=encoding)


@commands.command()
def parse(
    model: Annotated[str, typer.Argument(help="A file from `lexdb treebank train`.")],
    file: Annotated[str, typer.Argument(help="Text or Penn trees, or - for standard input.")],
    from_trees: Annotated[bool, typer.Option("--from-trees", help="Parse the words of Penn trees.")] = False,
    gold_tags: Annotated[bool, typer.Option("--gold-tags", help="Keep those trees' tags too.")] = False,
    tokenized: Annotated[
        bool, typer.Option("--tokenized", help="Each line is a sentence, with spaces between its tokens.")
    ] = False,
    lexicon: Annotated[str | None, typer.Option(help="A database whose frames steer attachment.")] = None,
    function_tags: Annotated[
        bool, typer.Option("--function-tags", help="Write -SBJ and -ADV, for better frames when ingested.")
    ] = False,
    log_probability: Annotated[
        bool, typer.Option("--log-probability", help="Start each line with its natural log and a tab.")
    ] = False,
    max_words: Annotated[
        int, typer.Option(min=1, max=MAX_WORDS_LIMIT, help="A longer sentence gets a flat tree.")
    ] = MAX_WORDS,
    jobs: Jobs = None,
    encoding: Encoding = None,
) -> None:
    """Print one tree a line, for every sentence."""
    from lexdb.grammar import treebank
    from lexdb.ingest.threads import cores

    parses = treebank.parse(
        model, file, from_trees=from_trees, gold_tags=gold_tags, tokenized=tokenized,
        lexicon=None if lexicon is None else valencies(lexicon), function_tags=function_tags,
        max_words=max_words, jobs=jobs or cores(), encoding=encoding,
    )  # fmt: skip
    for tree, log_p, _ in parses:
        print(f"{log_p:.4f}\t{tree}" if log_probability else tree)


def valencies(database: str) -> Valencies:
    """What the lexicon in a database has to tell a parser."""
    with open_lexicon(database) as lexicon:
        counts = lexicon.sql("SELECT verb, frame, SUM(count) AS n FROM counts GROUP BY verb, frame")
        frames = lexicon.sql("SELECT verb, frame FROM lexicon")
        markers = lexicon.sql("SELECT verb, marker FROM lexicon_markers")
    return Valencies(
        [(row["verb"], row["frame"], row["n"]) for row in counts],
        [(row["verb"], row["frame"]) for row in frames],
        [(row["verb"], row["marker"]) for row in markers],
    )


@commands.command()
def score(
    gold: Annotated[str, typer.Argument(help="The right trees.")],
    test: Annotated[str, typer.Argument(help="The parses, in the same order, or - for standard input.")],
    prm: Annotated[str | None, typer.Option(help="Follow evalb with this parameter file.")] = None,
    cutoff: Annotated[
        int | None, typer.Option(min=1, help="The second row's most words. [default: 40]")
    ] = None,
    per_label: Annotated[bool, typer.Option("--per-label", help="A row for each label.")] = False,
    per_sentence: Annotated[bool, typer.Option("--per-sentence", help="A row for each sentence.")] = False,
    form: FormatOption = Format.table,
    encoding: Encoding = None,
) -> None:
    """Score parses against gold trees by PARSEVAL."""
    from lexdb.grammar import evalb, treebank

    if per_label and per_sentence:
        raise UsageError("choose one of --per-label and --per-sentence")
    scores = treebank.score(gold, test, prm=prm, cutoff=cutoff, encoding=encoding)
    table = scores.per_label() if per_label else scores.per_sentence() if per_sentence else scores.summary()
    if form != Format.table or per_label or per_sentence:
        emit(table, form)
    elif prm:
        print(evalb.report(scores), flush=True)
        for note in [*table.notes, *(f"F, {row['scope']}: {row['f']:.2f}" for row in table)]:
            say(note)
    else:
        emit(scores.measures())


@commands.command()
def show(
    trees: TreeFiles,
    style: Annotated[Style, typer.Option(case_sensitive=False, help="How to print.")] = Style.art,
    sentence: Annotated[int | None, typer.Option(min=1, help="Only this tree, counting from 1.")] = None,
    plain: Annotated[bool, typer.Option("--plain", help="Without empty nodes and function tags.")] = False,
    heads: Annotated[bool, typer.Option("--heads", help="Mark each phrase's head child.")] = False,
    parent: Annotated[bool, typer.Option("--parent", help="Add its parent's label to each phrase.")] = False,
    binary: Annotated[bool, typer.Option("--binarise", help="Give no node more than two children.")] = False,
    markov: Annotated[int | None, typer.Option(min=0, help="Binarise, remembering so many children.")] = None,
    encoding: Encoding = None,
) -> None:
    """Print trees as text art, as brackets on one line, or as SVG."""
    from lexdb.grammar import inputs, treebank

    chosen = inputs.trees_in(trees, encoding)
    if sentence is not None:
        if (tree := next(islice(chosen, sentence - 1, None), None)) is None:
            raise UsageError(f"there is no sentence {sentence}: the trees end before it")
        chosen = iter([tree])
    for text in treebank.show(
        chosen, style, plain=plain, heads=heads, parent=parent, binary=binary, markov=markov
    ):
        print(text)
