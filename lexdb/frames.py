"""The frame inventory. A frame's number is its place in `FRAMES`; stored readings rely on the order."""

from difflib import get_close_matches

from lexdb.errors import UsageError

#: Each frame with an example. The subject is left out.
EXAMPLES = {
    "intrans": "she arrived",
    "np": "greet them",
    "np_np": "tell him the story",
    "pp": "rely on her",
    "np_pp": "give it to him",
    "prt": "give up",
    "np_prt": "look it up",
    "that": "hope that he'll attend",
    "np_that": "tell him he's a fool",
    "wh": "wonder where they eat",
    "np_wh": "tell her where they eat",
    "inf": "hope to attend",
    "np_inf": "want him to attend",
    "np_bare": "let him go",
    "ing": "enjoy singing",
    "np_ing": "catch him lying",
    "pred": "seem tired",
    "np_pred": "find it hard",
    "quote": '"No," she said',
}
FRAMES = tuple(EXAMPLES)
(
    INTRANS, NP, NP_NP, PP, NP_PP, PRT, NP_PRT, THAT, NP_THAT, WH,
    NP_WH, INF, NP_INF, NP_BARE, ING, NP_ING, PRED, NP_PRED, QUOTE,
) = range(len(FRAMES))  # fmt: skip

#: The number of a token that shows no frame's cue. Only Brent's reader has such tokens.
NO_FRAME = len(FRAMES)

#: The frames whose marker is a preposition or a particle.
MARKED_FRAMES = ("pp", "np_pp", "prt", "np_prt")

#: The frames that Brent's six cues can see.
BRENT_FRAMES = ("np", "np_np", "that", "np_that", "inf", "np_inf")

#: Where a filler stands, in the order of their stored numbers.
SLOTS = ("subject", "object", "indirect_object", "oblique")
VOICES = ("active", "passive")
ACTIVE, PASSIVE = range(len(VOICES))


def frame_named(name: str) -> str:
    """Return the frame that a user means by `name`, in any letter case, or say which are near."""
    frame = name.strip().lower()
    if frame not in EXAMPLES:
        near = get_close_matches(frame, FRAMES)
        hint = f"did you mean {', '.join(near)}?" if near else f"the frames are {', '.join(FRAMES)}"
        raise UsageError(f"unknown frame {name!r}: {hint}")
    return frame
