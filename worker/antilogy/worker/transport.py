"""What the API and the workers agree on in Redis.

A task is an RQ job, whose key expires with its caller's deadline. So a missing key means that
nobody is waiting, no clocks need agree, and no text outlives its request. The outcome is pushed to
the inbox of the API process that asked, which needs one blocking read for all its callers.
"""

import rq
from redis import Redis
from redis.backoff import NoBackoff
from redis.retry import Retry
from rq.serializers import JSONSerializer

QUEUE = "antilogy"
FUNCTION = "antilogy.answer"
"""The only function that a job may name. It is a label: nothing is ever imported from a job."""
INBOX_SECONDS = 60


def open_queue(url: str) -> rq.Queue:
    """One retry replaces a connection that a restart broke. More would hold up a 503."""
    connection = Redis.from_url(
        url, socket_connect_timeout=1, socket_timeout=3, retry=Retry(NoBackoff(), 1)
    )
    return rq.Queue(QUEUE, connection=connection, serializer=JSONSerializer)
