import os
import platform
import subprocess
import sys

import numpy as np
import pytest

from lexdb.readers.parser.layers import ORIGIN, SCALE, UNITS, WIDTH, dense, pack, recur
from lexdb.readers.parser.tiles import LANES

DIGEST = """
import hashlib
from lexdb.readers.parser.reader import ParserReader
words = "she gave the old dog , which barked , a bone to chew and ran off".split()
text = "".join(" ".join(words[i * j % 15] for j in range(5 * i)) + ".\\n" for i in range(1, 40))
print(hashlib.sha256(ParserReader().parse(text.encode()).tokens).hexdigest())
"""


def values(x):
    return (x[:-LANES].astype(float) - ORIGIN) / SCALE


def test_a_layer_is_a_matrix_product():
    random = np.random.default_rng(0)
    x = random.integers(0, 256, (7 + LANES, WIDTH), np.uint8)
    matrix = random.integers(-126, 127, (WIDTH + 1, 192)).astype(np.float32)
    matrix[0] = 127  # so that rounding loses nothing
    assert dense(x, pack(matrix)) == pytest.approx(values(x) @ matrix[:-1] + matrix[-1], abs=0.01)


def test_the_recurrent_layer_follows_its_equations():
    def squash(x):
        x = np.clip(x, -2, 2)
        return x - x * abs(x) / 4

    random = np.random.default_rng(0)
    bounds = np.cumsum([0, 3, 1, 9, 2, 5, 4], dtype=np.int32)
    x = random.integers(90, 170, (bounds[-1] + LANES, WIDTH), np.uint8)
    matrices = random.normal(0, 0.08, (2, WIDTH + UNITS + 1, 3 * UNITS)).astype(np.float32)
    expected = values(x)
    for side, matrix in enumerate(matrices):
        for sentence in np.split(np.arange(bounds[-1]), bounds[1:-1]):
            cell = state = np.zeros(UNITS)
            for token in sentence[:: 1 - 2 * side]:
                forget, show, candidate = np.split(np.r_[values(x)[token], state, 1] @ matrix, 3)
                cell = candidate + (1 + squash(forget)) / 2 * (cell - candidate)
                state = (1 + squash(show)) / 2 * squash(cell)
                expected[token, side * UNITS : (side + 1) * UNITS] += state
    assert values(recur(x, bounds, list(map(pack, matrices)))) == pytest.approx(expected, abs=0.04)


def test_a_processor_without_the_wide_instructions_gives_the_same_trees():
    def digest(**settings):
        return subprocess.check_output([sys.executable, "-c", DIGEST], env=os.environ | settings)

    plain = "x86-64" if platform.machine() == "x86_64" else "generic"
    assert digest(NUMBA_CPU_NAME=plain, NUMBA_CPU_FEATURES="") == digest()
