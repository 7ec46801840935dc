"""What is asked of a lexicon."""

from lexdb.api.base import Connected


class Exploring(Connected):
    pass
