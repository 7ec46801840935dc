"""Every error that lexdb raises on purpose. A message is one line: what failed, where, and what to do."""


class LexdbError(Exception):
    """The base of all lexdb's errors."""


class InputError(LexdbError):
    """A corpus, dictionary, treebank, model or list that cannot be read."""


class UsageError(LexdbError):
    """A request that cannot be met: an unknown name, or settings that do not go together."""


class StoreError(LexdbError):
    """A database that cannot be opened, read or written."""


class UnreachableError(StoreError):
    """A database server or broker that does not answer; the same call may work later."""
