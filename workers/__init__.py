"""The Celery application: `celery -A lexdb.workers worker` is `lexdb worker`, and likewise for `beat`."""

from .tasks import app

__all__ = ["app"]
