"""Celery's settings. Lost work is found in SQL, so the broker need keep nothing."""

import ssl
from typing import Any

CHUNKS, SCHEDULE = "lexdb.chunks", "lexdb.schedule"  # apart, so that a run does not wait behind a corpus
COUNT, SETTLE = "lexdb.count", "lexdb.settle"
READING_SECONDS = 900  # a process that spends longer on one batch is killed


def policy(url: str) -> dict[str, Any]:
    sockets = {"socket_timeout": 10, "socket_connect_timeout": 5, "socket_keepalive": True}
    return {
        "broker_url": url,
        "broker_read_url": url,  # these two are not overruled by another program's CELERY_BROKER_URL
        "broker_write_url": url,
        "broker_use_ssl": {"ssl_cert_reqs": ssl.CERT_REQUIRED} if url.startswith("rediss:") else False,
        "broker_transport_options": sockets,
        "broker_connection_retry_on_startup": True,
        "broker_connection_max_retries": None,
        "broker_channel_error_retry": True,
        "accept_content": ["json"],
        "task_serializer": "json",
        "task_ignore_result": True,
        "task_acks_late": True,
        "task_reject_on_worker_lost": False,  # it would requeue a deadly chunk for ever
        "task_publish_retry": False,
        "task_default_queue": SCHEDULE,
        "task_queues": {name: {"exchange": name, "routing_key": name} for name in (CHUNKS, SCHEDULE)},
        "task_routes": {COUNT: {"queue": CHUNKS}},
        "worker_prefetch_multiplier": 1,
        "worker_enable_prefetch_count_reduction": False,
        "worker_cancel_long_running_tasks_on_connection_loss": False,
        "worker_consumer": f"{__package__}.processes:SolitaryConsumer",
        "worker_hijack_root_logger": False,
        "worker_redirect_stdouts": False,
        "beat_scheduler": f"{__package__}.schedule:Schedule",
    }
