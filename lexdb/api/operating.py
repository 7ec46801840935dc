"""Running the service."""

from lexdb.api.base import Connected


class Operating(Connected):
    pass
