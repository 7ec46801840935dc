"""The verbs and frames that a score or a review covers."""

from sqlalchemy import Connection

from lexdb.api.base import Names, some_of, split_names
from lexdb.errors import UsageError
from lexdb.store import dictionaries, evaluation
from lexdb.store.editions import Edition


def scoped(
    connection: Connection,
    lexicon: Edition,
    gold: str | None,
    verbs: list[str] | None,
    frames: Names | None,
    min_tokens: int,
) -> tuple[evaluation.Scope, list[str]]:
    """The scope, and a note on the listed verbs that the dictionary lacks, since they may be slips."""
    if verbs == []:
        raise UsageError("the list of verbs is empty")
    dictionary = dictionaries.named(connection, gold)
    scope = evaluation.scope(connection, lexicon, dictionary, verbs, split_names(frames) or None, min_tokens)
    if verbs is None:
        return scope, []
    known = set(evaluation.scope(connection, lexicon, dictionary, None, scope.frames, 0).verbs)
    lacking = [verb for verb in verbs if verb not in known]
    return scope, [f"Not in {scope.gold}, and so with no right frames: {some_of(lacking)}"] * bool(lacking)
