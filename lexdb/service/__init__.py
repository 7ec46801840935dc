"""Running unattended: the queue, the scheduled jobs and the watched folder. None of it imports Celery."""
