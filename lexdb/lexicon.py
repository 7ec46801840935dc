"""The one object that programs use."""

from lexdb.api.annotating import Annotating
from lexdb.api.associating import Associating
from lexdb.api.browsing import Browsing
from lexdb.api.exploring import Exploring
from lexdb.api.keeping import Keeping
from lexdb.api.learning import Learning
from lexdb.api.querying import Querying
from lexdb.api.reviewing import Reviewing
from lexdb.api.scoring import Scoring
from lexdb.api.sharing import Sharing


class Lexicon(
    Browsing, Exploring, Annotating, Associating, Reviewing, Sharing, Keeping, Learning, Querying, Scoring
):
    """A lexicon database. Its methods are named after the commands, and rows come back as a `Table`."""
