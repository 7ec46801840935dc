"""Sending messages."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from celery import Celery
from kombu.exceptions import OperationalError
from redis import RedisError

from lexdb.errors import UnreachableError
from lexdb.service.settings import broker_name

from .policy import CHUNKS, COUNT, policy


class Broker:
    """One connection, made when it is first needed and again after a failure. Keep it to one process."""

    def __init__(self, app: Celery) -> None:
        self._app, self._connection = app, app.connection_for_write()

    @classmethod
    def at(cls, url: str) -> "Broker":
        return cls(Celery(set_as_current=False, changes=policy(url)))

    def length(self, queue: str = CHUNKS) -> int:
        with self._channel() as channel:
            return int(channel.client.llen(queue))

    def send(self, batches: list[list[int]]) -> None:
        for batch in batches:
            self.call(COUNT, batch)

    def call(self, task: str, *arguments: Any, **options: Any) -> None:
        with self._channel() as channel:
            producer = self._app.amqp.Producer(channel, auto_declare=False)
            self._app.send_task(task, arguments, producer=producer, ignore_result=True, **options)

    def close(self) -> None:
        self._connection.collect()

    @contextmanager
    def _channel(self) -> Iterator[Any]:
        try:
            self._connection.ensure_connection(max_retries=0)
            yield self._connection.default_channel
        except (OperationalError, RedisError, OSError) as error:
            self.close()
            self._connection = self._app.connection_for_write()
            name = broker_name(self._app.conf.broker_write_url)
            raise UnreachableError(f"broker {name}: {error}") from None
