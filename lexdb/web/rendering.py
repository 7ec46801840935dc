"""Templates, and the filters that they use. Everything that they print is escaped."""

from datetime import UTC, datetime
from typing import Any
from urllib.parse import quote, urlencode

from fastapi import Request
from fastapi.responses import HTMLResponse
from jinja2 import Environment, PackageLoader, StrictUndefined

from lexdb.api.browsing import ORDERS
from lexdb.api.sharing import REFERENCE_CORPUS
from lexdb.explore import ALTERNATIONS, BIASES
from lexdb.frames import EXAMPLES, VOICES
from lexdb.store.lookup import base_forms
from lexdb.web.charts import chart, short

API = "/api"


def wants_json(request: Request) -> bool:
    path: str = request.scope["path"]
    return path.startswith(f"{API}/") or path == "/health"


def link(kind: str, name: str | None = None, **query: Any) -> str:
    """The address of a page, without the parameters that are empty."""
    path = f"/{kind}" if name is None else f"/{kind}/{quote(name, safe='')}"
    given = urlencode({key: value for key, value in query.items() if value}, doseq=True)
    return f"{path}?{given}" if given else path


def _headword(verb: str) -> str:
    """The address of this very verb, even if it could be taken for a form of another."""
    return link("verb", verb, exact=int(any(base != verb for base in base_forms(verb))))


def page(request: Request, template: str, content: dict[str, Any], status: int = 200) -> HTMLResponse:
    path, query = request.scope["raw_path"].decode("latin-1"), request.scope["query_string"].decode("latin-1")
    as_json = API + ("/overview" if path == "/" else path) + (f"?{query}" if query else "")
    where = {"section": template, "as_json": as_json if "asked" in content else None}
    return HTMLResponse(_templates.get_template(f"{template}.html").render(where | content), status)


def _percent(share: float) -> str:
    if 0 < share < 0.001:
        return "<0.1%"
    return f"{share:.1%}" if 0 < share < 0.0995 or 0.995 <= share < 1 else f"{share:.0%}"


def _counted(number: int, noun: str, plural: str | None = None) -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


_templates = Environment(
    loader=PackageLoader("lexdb.web"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
_templates.globals.update(
    link=link,
    headword=_headword,
    chart=chart,
    ALTERNATIONS=ALTERNATIONS,
    BIASES=BIASES,
    GLOSSES=EXAMPLES,
    ORDERS=ORDERS,
    REFERENCE=REFERENCE_CORPUS,
    VOICES=VOICES,
)
_templates.filters.update(
    percent=_percent,
    counted=_counted,
    short=short,
    number="{:,.0f}".format,
    across="{:.2%}".format,
    moment=lambda seconds: f"{datetime.fromtimestamp(seconds, UTC):%Y-%m-%d %H:%M} UTC",
)
