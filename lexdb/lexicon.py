"""The one object that programs use."""

from lexdb.api.exploring import Exploring
from lexdb.api.learning import Learning
from lexdb.api.operating import Operating
from lexdb.api.querying import Querying
from lexdb.api.scoring import Scoring


class Lexicon(Exploring, Operating, Learning, Querying, Scoring):
    """A lexicon database. Each command is a method of the same name, and rows come back as a `Table`."""
