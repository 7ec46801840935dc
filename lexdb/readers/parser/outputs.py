"""What the network says about a token, and where each part lies among its outputs."""

import numpy as np

from lexdb.frames import FRAMES
from lexdb.readers.parser.tiles import TILE
from lexdb.readers.trees.parsed import RELATIONS, TAGS

#: Five parts of TILE outputs each. The first has scores of tags, and then of frames. An arc's score is the
#: product of the first KEY outputs of its DEPENDENT and its GOVERNOR, plus each one's score for the distance.
#: Its relation comes from one more layer, over the sum of its two ends' ROLE outputs.
DEPENDENT, GOVERNOR, DEPENDENT_ROLE, GOVERNOR_ROLE, OUTPUTS = range(TILE, 6 * TILE, TILE)
TAG_COUNT, RELATION_COUNT = len(TAGS), len(RELATIONS)
FRAME_COUNT = len(FRAMES) + 1  # the last is for a token that is no main verb
KEY = 48
#: Brings the sum of two roles into the range of a byte.
ROLE_GAIN = 0.5

#: No sentence is parsed in a longer piece.
LONGEST = 256

_OFFSETS = np.arange(-LONGEST, LONGEST + 1)
#: The output that scores an arc's distance, by LONGEST + head - dependent. The root is its own head.
DISTANCES = (
    KEY + np.searchsorted([-14, -8, -5, -3, -2, -1, 0, 1, 2, 3, 4, 6, 9, 15, 25], _OFFSETS, "right")
).astype(np.uint8)
