"""What the pages show. Each method reads one whole lexicon, in one transaction, and returns plain data."""

from collections import defaultdict
from difflib import get_close_matches
from itertools import groupby
from operator import itemgetter
from typing import Any

from sqlalchemy import Connection

from lexdb.api.base import Connected
from lexdb.api.explaining import why
from lexdb.errors import UsageError
from lexdb.explore import chosen
from lexdb.frames import BRENT_FRAMES, EXAMPLES, FRAMES, frame_named
from lexdb.intervals import wilson
from lexdb.store import editions, entry, lookup, survey
from lexdb.table import Table

Record = dict[str, Any]

#: What a frame's verbs can be ordered by.
ORDERS = ("count", "typicality", "confidence", "verb")
_COMPOUND = [frame for frame in FRAMES if "_" in frame]
_MATCHES = 12
_FRONT_PAGE_VERBS = 40
_MOST_RUNS = 200


class Browsing(Connected):
    def entry(self, verb: str, *, exact: bool = False) -> Record:
        """A verb's frames, commonest first, with their markers, examples, listings, verdicts and reasons.

        With `exact`, a rare verb that is spelt like a form of a common one (`wound`) gets its own entry.
        It takes the same few queries whatever the verb and the size of the corpus.
        """
        with self.database.read() as connection:
            run = _run(connection)
            form = lookup.word_form(verb)
            readings = lookup.verb_counts(connection, [form, *lookup.base_forms(form)])
            usual = lookup.likeliest(form, readings) or lookup.find_verb(connection, verb)
            name = form if exact and form in readings else usual
            held = entry.holdings(connection, name)
        total, dictionaries = readings.pop(name), _dictionaries(held.listings)
        frames = _frames(held, total, dictionaries, run)
        return {
            "verb": name,
            "count": total,
            "per_million": 1e6 * total / run["words"] if run["words"] else None,
            "usually": usual if usual != name else None,
            "see_also": sorted(readings),
            "frames": frames,
            "dictionaries": [_agreement(gold, bool(listed), frames) for gold, listed in dictionaries.items()],
            "run": run,
        }

    def search(self, text: str) -> Record:
        """The verb and the frame that some text names, and others that begin or look like it."""
        words = lookup.word_form(text)[:100].split()
        typed = "_".join(words).replace("-", "_")
        with self.database.read() as connection:
            run = _run(connection)
            verb = lookup.known_verb(connection, words[0]) if words and typed not in _COMPOUND else None
            begun = survey.commonest(connection, _MATCHES, words[0]) if words else Table(())
            near = lookup.near_verbs(connection, words[0]) if words and not verb else []
        frames = [frame for frame in FRAMES if typed and typed in frame] or get_close_matches(typed, FRAMES)
        return {
            "text": text,
            "verb": verb,
            "frame": typed if typed in FRAMES else None,
            "verbs": list(dict.fromkeys([*filter(None, [verb]), *near, *(row["verb"] for row in begun)])),
            "frames": frames,
            "run": run,
        }

    def frame(
        self,
        frame: str,
        marker: str | None = None,
        *,
        order: str = "count",
        limit: int = 100,
        offset: int = 0,
    ) -> Record:
        """Some of the verbs that are accepted with a frame, or with one marker in it."""
        name, order = frame_named(frame), chosen("order", order, ORDERS)
        marker = lookup.word_form(marker or "") or None
        with self.database.read() as connection:
            run = _run(connection)
            rows, total = survey.page_of(connection, survey.takers(name, marker), order, limit, offset)
            markers = survey.frame_markers(connection, name)
        return {
            "frame": name,
            "marker": marker,
            "readable": name in _readable(run),
            "total": total,
            "verbs": [_with_share(row, row["verb_count"]) for row in rows],
            "markers": markers,
            "run": run,
        }

    def overview(self) -> Record:
        """The last run, the frames' sizes and the commonest verbs. Before the first run, `run` is None."""
        with self.database.read() as connection:
            run = _run(connection) if editions.last_run(connection) else None
            sizes, verbs = survey.frame_sizes(connection), survey.commonest(connection, _FRONT_PAGE_VERBS)
            corpora = survey.corpus_names(connection)
        frames = (
            (frame, EXAMPLES[frame], *sizes.get(frame, (0, 0))) for frame in (_readable(run) if run else ())
        )
        return {
            "run": run,
            "corpora": corpora,
            "frames": Table(("frame", "example", "verbs", "count"), frames),
            "verbs": verbs,
        }

    def corpus_names(self) -> list[str]:
        with self.database.read() as connection:
            return survey.corpus_names(connection)

    def trends(self) -> Record:
        """The lexicon's size over runs, and a series of scores for each dictionary and scope."""
        with self.database.read() as connection:
            run = _run(connection)
            growth, scores = survey.growth(connection, _MOST_RUNS), survey.pooled_scores(connection)
        keys, series = ("gold", "scope", "verdicts"), []
        for key, group in groupby(scores, itemgetter(*keys)):
            points = [{name: row[name] for name in row if name not in keys} for row in group]
            points = points[:: -(len(points) // _MOST_RUNS + 1)][::-1]
            series.append(dict(zip(keys, key, strict=True)) | {"points": points})
        return {"runs": growth, "scores": series, "run": run}


def _run(connection: Connection) -> Record:
    """The published lexicon's signature."""
    run = editions.last_run(connection)
    if run is None:
        raise UsageError("there is no lexicon in this database yet: run `lexdb learn PATH`")
    names = "created_at", "reader", "test", "corpora", "words", "tokens", "verbs", "entries"
    settings = {name: value for name, value in run.settings.items() if name != "calibration"}
    return {"run": run.id, **{name: getattr(run, name) for name in names}, "settings": settings}


def _readable(run: Record) -> tuple[str, ...]:
    return BRENT_FRAMES if run["reader"] == "brent" else FRAMES


def _frames(
    held: entry.Holdings, total: int, dictionaries: dict[str, dict[str, str]], run: Record
) -> list[Record]:
    seen, verdicts = ({row["frame"]: row for row in rows} for rows in (held.frames, held.verdicts))
    examples = {(row.pop("frame"), row.pop("marker")): row for row in held.examples}
    markers = defaultdict(list)
    for row in held.markers:
        frame = row.pop("frame")
        markers[frame].append(_with_share(row, total) | {"example": examples.get((frame, row["marker"]))})

    def described(frame: str) -> Record:
        found, verdict = seen.get(frame) or _unseen(frame, total), verdicts.get(frame, {})
        return _with_share(found, total) | {
            "why": why(found, total, run["settings"]),
            "verdict": verdict.get("verdict"),
            "note": verdict.get("note"),
            "dictionaries": {gold: listed[frame] for gold, listed in dictionaries.items() if frame in listed},
            "example": markers[frame][0]["example"] if markers[frame] else examples.get((frame, "")),
            "markers": markers[frame],
        }

    shown = (frame for frame in FRAMES if frame in _readable(run) or frame in verdicts)
    return sorted(map(described, shown), key=lambda row: -row["count"])


def _with_share(row: Record, total: int) -> Record:
    low, high = wilson(row["count"], total)
    return row | {"share": row["count"] / total, "low": max(low, 0.0), "high": min(high, 1.0)}


def _unseen(frame: str, total: int) -> Record:
    from lexdb.decide.against import speaks_against

    status = "rejected" if speaks_against(frame, 0, total) else "unsure"
    return {
        "frame": frame,
        "count": 0,
        "error_rate": None,
        "p_value": None,
        "confidence": None,
        "status": status,
    }


def _dictionaries(listings: Table) -> dict[str, dict[str, str]]:
    """What each dictionary says of each frame that it can express. One that lacks the verb says nothing."""
    said: dict[str, dict[str, str]] = {}
    for row in listings:
        listed = said.setdefault(row["name"], dict.fromkeys(row["frames"] if row["frame"] else (), "absent"))
        if row["frame"]:
            listed[row["frame"]] = "optional" if row["optional"] else "listed"
    return said


def _agreement(gold: str, has_verb: bool, frames: list[Record]) -> Record:
    """As in the scores, an optional frame is neither agreed nor disputed."""

    def those(listing: str, accepted: bool) -> list[str]:
        wanted = listing, accepted
        return [
            r["frame"] for r in frames if (r["dictionaries"].get(gold), r["status"] == "accepted") == wanted
        ]

    return {
        "gold": gold,
        "has_verb": has_verb,
        "both": those("listed", True),
        "lexicon_only": those("absent", True),
        "dictionary_only": those("listed", False),
    }
