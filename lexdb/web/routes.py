"""Each page asks the library one question. Under /api, the same address gives the answer as JSON."""

from collections.abc import Callable
from functools import wraps
from typing import Annotated, Any

from fastapi import APIRouter, Query, Request, Response
from fastapi.responses import JSONResponse, RedirectResponse
from pydantic import BeforeValidator

from lexdb.errors import UsageError
from lexdb.lexicon import Lexicon
from lexdb.table import Table
from lexdb.web.rendering import API, link, page, wants_json

MAX_ROWS = 1000
MAX_OFFSET = 1_000_000

router = APIRouter()
Answer = dict[str, Any] | Response
#: A form sends an empty string for a field left blank.
Choice = Annotated[str | None, BeforeValidator(lambda text: text or None)]
Limit = Annotated[int, Query(ge=1, le=MAX_ROWS)]
Count = Annotated[int, Query(ge=0, le=MAX_OFFSET)]
Several = Annotated[list[str], Query(default_factory=list)]


def _route(path: str, api_path: str | None = None) -> Callable[[Callable[..., Answer]], None]:
    """Serve a function's answer through the template of the same name, and as JSON."""

    def add(ask: Callable[..., Answer]) -> None:
        @wraps(ask)
        def respond(request: Request, **arguments: Any) -> Response:
            answer = ask(request, **arguments)
            if isinstance(answer, Response):
                return answer
            if wants_json(request):
                return JSONResponse(answer)
            return page(request, ask.__name__, answer | {"asked": arguments})

        router.api_route(path, methods=["GET", "HEAD"], response_model=None, include_in_schema=False)(respond)
        router.get(API + (api_path or path), response_model=None, operation_id=ask.__name__)(respond)

    return add


def _lexicon(request: Request) -> Lexicon:
    lexicon: Lexicon = request.app.state.opener.lexicon()
    return lexicon


def _rows(table: Table) -> dict[str, Any]:
    return {"rows": table, "notes": table.notes}


@_route("/", "/overview")
def overview(request: Request) -> Answer:
    """The last run, the corpora, the frames and the commonest verbs."""
    return _lexicon(request).overview()


@_route("/search")
def search(request: Request, q: str = "") -> Answer:
    """The verb or frame that some text names, and near matches."""
    found = _lexicon(request).search(q)
    named = [link(kind, found[kind]) for kind in ("verb", "frame") if found[kind]]
    return RedirectResponse(named[0], 303) if len(named) == 1 and not wants_json(request) else found


@_route("/verb/{verb:path}")
def verb(request: Request, verb: str, exact: bool = False) -> Answer:
    """A verb's entry: frames, intervals, markers, examples, dictionaries, verdicts and reasons."""
    return _lexicon(request).entry(verb, exact=exact)


@_route("/examples/{verb:path}")
def examples(
    request: Request,
    verb: str,
    frame: Choice = None,
    marker: Choice = None,
    voice: Choice = None,
    corpus: Choice = None,
    limit: Limit = 25,
) -> Answer:
    """The sentences behind a count, clearest first."""
    return _rows(_lexicon(request).examples(verb, frame, marker, voice=voice, corpora=corpus, limit=limit))


@_route("/fillers/{verb:path}")
def fillers(request: Request, verb: str, slot: Choice = None, limit: Limit = 20) -> Answer:
    """A verb's typical subjects and objects."""
    return _rows(_lexicon(request).fillers(verb, slot, limit=limit))


@_route("/similar/{verb:path}")
def similar(request: Request, verb: str, limit: Limit = 20) -> Answer:
    """The nearest verbs, with the reasons."""
    return _rows(_lexicon(request).similar(verb, limit=limit))


@_route("/bias/{verb:path}")
def bias(request: Request, verb: str) -> Answer:
    """A verb's transitive, clause, dative and passive bias."""
    table = _lexicon(request).bias([verb])
    if table[0]["lemma"] is None:
        raise UsageError(f"the lexicon has no verb {verb!r}")
    return _rows(table)


@_route("/frame/{frame}")
def frame(
    request: Request,
    frame: str,
    marker: Choice = None,
    order: str = "count",
    limit: Limit = 50,
    offset: Count = 0,
) -> Answer:
    """The verbs that take a frame."""
    return _lexicon(request).frame(frame, marker, order=order, limit=limit, offset=offset)


@_route("/verbs")
def verbs(
    request: Request, frames: str = "", alternation: Choice = None, min_count: Count = 0, limit: Limit = 100
) -> Answer:
    """The verbs that have all the given frames, or an alternation."""
    return _rows(_lexicon(request).verbs(frames, alternation=alternation, min_count=min_count, limit=limit))


@_route("/compare")
def compare(
    request: Request,
    first: Several,
    second: Several,
    fdr: float = 0.05,
    min_count: Count = 20,
    limit: Limit = 100,
) -> Answer:
    """The verbs whose frames differ between two corpora, largest effect first."""
    lexicon = _lexicon(request)
    answer = {"corpora": lexicon.corpus_names()}
    if first and second:
        return answer | _rows(lexicon.compare(first, second, fdr=fdr, min_count=min_count, limit=limit))
    if first or second or wants_json(request):
        raise UsageError("name two corpora to compare, as `first` and `second`")
    return answer


@_route("/history")
def history(request: Request) -> Answer:
    """The lexicon's growth, and its precision and recall, over runs."""
    return _lexicon(request).trends()


@router.get(API, include_in_schema=False)
def api(request: Request) -> Response:
    return page(request, "api", {"paths": request.app.openapi()["paths"]})


@router.api_route(f"{API}/health", methods=["GET", "HEAD"], include_in_schema=False)
@router.api_route("/health", methods=["GET", "HEAD"], include_in_schema=False)
def health(request: Request) -> Response:
    """200 while the database answers, even if it is empty; otherwise 503."""
    _lexicon(request).corpus_names()
    return JSONResponse({"status": "ok"})
