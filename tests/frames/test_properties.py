"""Random trees, sound or not, give sound readings or a plain error."""

import random
import re
from collections import Counter

import numpy as np
import pytest

from lexdb.errors import InputError
from lexdb.readers import reading as r
from lexdb.readers.scanner import scan
from lexdb.readers.trees import parsed as p
from lexdb.readers.trees.conllu import load_conllu
from lexdb.readers.trees.penn import load_penn
from lexdb.readers.trees.reader import read_trees
from lexdb.readers.trees.rules import read_frames
from lexdb.readers.trees.uses import read_with
from tests.frames.sentences import check_sound, conllu, frames

SEEDS = range(12)
WORDS = re.findall(r"\S+", 'it she him her was had to that what if by up on as and the day said " , é')
TAGS = [*p.TAGS, *p.TAGS[p.VB : p.MD] * 3]
LABELS = re.findall(
    r"\S+",
    "S S-1 SQ SINV SBAR SBAR-NOM SBARQ VP VP VP VP-UNF NP NP NP-SBJ NP-SBJ-2 NP-PRD WHNP-1 WHNP-2 PP PP-2 "
    "ADJP ADVP PRN PRT UCP CONJP EDITED CODE",
)
TRACES = ["*", "*-1", "*T*-1", "*T*-2", "*T*", "*ICH*-2", "*RNR*-1", "*EXP*-1", "0"]


def random_conllu(rng):
    """A sentence whose heads are random, so that it may have cycles and many roots."""
    length = rng.randint(1, 14)
    columns = WORDS, TAGS, [str(head) for head in range(length + 1)], p.RELATIONS
    return conllu(" ".join("/".join(map(rng.choice, columns)) for _ in range(length)))


def random_tree(rng, depth=0):
    if depth and rng.random() < depth / 5:
        if rng.random() < 0.15:
            return f"(-NONE- {rng.choice(TRACES)})"
        return f"({rng.choice([*TAGS, *['CC', ','] * 5])} {rng.choice(WORDS)})"
    return f"({rng.choice(LABELS)} {' '.join(random_tree(rng, depth + 1) for _ in range(rng.randint(1, 4)))})"


def random_penn(rng):
    return random_tree(rng).encode() + b"\n"


KINDS = {"conllu": random_conllu, "penn": random_penn}


def attachments(*readings):
    counts = Counter()
    for reading in readings:
        for site, head, preposition, times in reading.attachments.tolist():
            counts[site, reading.words[head], reading.words[preposition]] += times
    return counts


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("kind", KINDS)
def test_counts_do_not_depend_on_how_the_sentences_are_cut(kind, seed):
    rng = random.Random(seed)
    sentences = [KINDS[kind](rng) for _ in range(60)]
    whole = read_trees(b"".join(sentences), kind)
    parts = [read_trees(sentence, kind) for sentence in sentences]
    check_sound(whole, whole.text)
    assert frames(whole) == "; ".join(filter(None, map(frames, parts)))
    columns = [r.CUE, r.CLARITY]
    assert np.array_equal(whole.uses[:, columns], np.vstack([part.uses[:, columns] for part in parts]))
    assert attachments(whole) == attachments(*parts)


@pytest.mark.parametrize("seed", SEEDS)
def test_any_tags_heads_and_margins_give_a_sound_reading(seed):
    rng = random.Random(seed)
    parsed = load_conllu(b"".join(random_conllu(rng) for _ in range(400)))
    parsed.tokens[:, p.MARGIN] = [rng.choice([0, 50, 100, p.SURE]) for _ in parsed.tokens]
    check_sound(read_frames(parsed), parsed.text)
    check_sound(read_with(scan, parsed), parsed.text)


@pytest.mark.parametrize("seed", SEEDS)
def test_a_penn_tree_becomes_one_tree_without_cycles(seed):
    rng = random.Random(seed)
    parsed = load_penn(b"".join(random_penn(rng) for _ in range(60)))
    heads = parsed.tokens[:, p.HEAD]
    roots = np.where(heads == p.NO_HEAD, np.arange(len(heads)), heads)
    for _ in range(10):
        roots = roots[roots]
    assert (heads[roots] == p.NO_HEAD).all()
    assert len(set(roots.tolist())) == len(parsed.bounds) - 1


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("kind", KINDS)
def test_damaged_input_is_read_or_refused_with_its_line(kind, seed):
    rng = random.Random(seed)
    for _ in range(40):
        chunk = bytearray(KINDS[kind](rng) + KINDS[kind](rng))
        for _ in range(rng.randint(1, 3)):
            at = rng.randrange(len(chunk) + 1)
            chunk[at : at + rng.choice([0, 1, 9])] = rng.choice([b"", b"\t", b"\n", b"\r", b"-3", b"9", b")"])
        try:
            reading, refusal = read_trees(bytes(chunk), kind), ""
        except InputError as error:
            refusal = str(error)
        if refusal:
            assert refusal.startswith("line ")
        else:
            check_sound(reading, reading.text)
