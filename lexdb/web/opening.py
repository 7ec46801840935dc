"""The one lexicon that all requests share."""

from lexdb.api.base import Location
from lexdb.lexicon import Lexicon


class Opener:
    """Opens the lexicon when its database first answers, and keeps it, with all that it has cached."""

    def __init__(self, location: Location | None) -> None:
        self._location = location
        self._lexicon: Lexicon | None = None

    def lexicon(self) -> Lexicon:
        if self._lexicon is None:
            self._lexicon = Lexicon(self._location)
        return self._lexicon

    def close(self) -> None:
        if self._lexicon is not None:
            self._lexicon.close()
