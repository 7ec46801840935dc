"""Treebanks brought to our own tokens, so that the parser learns from the very input that it will meet."""

from dataclasses import dataclass

import numpy as np

from lexdb.corpus.shapes import HAS_DIGIT, HAS_LETTER
from lexdb.corpus.tokens import Tokens, tokenize
from lexdb.readers import reading as r
from lexdb.readers.parser.layers import Ints
from lexdb.readers.parser.outputs import FRAME_COUNT, LONGEST
from lexdb.readers.trees import parsed as p
from lexdb.readers.trees.rules import read_frames

#: The columns of `Examples.answers`. ARC is the head's place less the token's: 0 for a root.
TAG, FRAME, ARC, RELATION = range(4)
#: Two sentences may be joined if they have fewer tokens than this.
RUN_ON = 50


@dataclass(frozen=True)
class Examples:
    tokens: Tokens
    answers: Ints  # by token
    sentences: Ints  # rows of the first token and the length


def _align(gold: Ints, tokens: Tokens) -> tuple[Ints, Ints, Ints]:
    """For each gold token the one of ours in which it starts, and its head's; and the reverse.

    A token of ours that holds several (well-known) stands for the one whose head is outside it.
    """
    ours = np.minimum(np.searchsorted(tokens.ends, gold[:, p.START], "right"), len(tokens.ends) - 1)
    is_root = gold[:, p.HEAD] == p.NO_HEAD
    heads = np.where(is_root, ours, ours[gold[:, p.HEAD]])
    theirs = np.maximum(np.searchsorted(gold[:, p.START], tokens.starts, "right") - 1, 0)
    leads = is_root | (heads != ours)
    for chosen in (leads, leads & (gold[:, p.RELATION] != p.PUNCT), is_root):
        theirs[ours[chosen]] = np.flatnonzero(chosen)
    return ours.astype(np.int32), heads.astype(np.int32), theirs.astype(np.int32)


def _run_on(bounds: Ints, tokens: Tokens) -> Ints:
    """Join some sentences that end without a mark to the next, as the sentence splitter has to."""
    lengths, inner = np.diff(bounds), bounds[1:-1]
    is_open = tokens.shapes[inner - 1] & (HAS_LETTER | HAS_DIGIT) != 0
    joined = is_open & (lengths[:-1] + lengths[1:] < RUN_ON) & (np.arange(len(inner)) % 3 == 2)
    return np.setdiff1d(bounds, inner[joined])


def make_examples(parsed: p.Parsed) -> Examples:
    """Tokenize a treebank's text, which is not empty, and carry the trees over."""
    tokens, gold = tokenize(parsed.text), parsed.tokens
    ours, heads, theirs = _align(gold, tokens)
    places = np.arange(len(theirs))
    frames, uses = np.full(len(gold), FRAME_COUNT - 1), read_frames(parsed).uses
    frames[np.searchsorted(gold[:, p.START], uses[:, r.START])] = uses[:, r.FRAME]
    columns = gold[theirs, p.TAG], frames[theirs], heads[theirs] - places, gold[theirs, p.RELATION]
    answers = np.column_stack(columns).astype(np.int32)

    is_merged = np.bincount(ours, minlength=len(places)) > 1
    answers[is_merged & (answers[:, RELATION] == p.AMOD), TAG] = p.JJ
    is_rest = ours[theirs] != places  # the rest of a gold token that we split
    answers[is_rest, FRAME], answers[is_rest, RELATION] = FRAME_COUNT - 1, p.DEP
    answers[is_rest, ARC] = (ours[theirs] - places)[is_rest]
    answers[is_rest & (tokens.shapes & (HAS_LETTER | HAS_DIGIT) == 0), TAG] = p.SYM

    bounds = _run_on(np.unique([0, *ours[parsed.bounds[:-1]], len(places)]), tokens)
    firsts, lengths = bounds[:-1], np.diff(bounds)
    targets = places + answers[:, ARC] - np.repeat(firsts, lengths)
    is_stray = (targets < 0) | (targets >= np.repeat(lengths, lengths))
    is_flat = np.logical_and.reduceat(answers[:, ARC] == 0, firsts) & (lengths > 1)
    whole = ~np.logical_or.reduceat(is_stray, firsts) & ~is_flat & (lengths <= LONGEST)
    return Examples(tokens, answers, np.column_stack([firsts, lengths])[whole].astype(np.int32))
