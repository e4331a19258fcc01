"""Routes for those who watch the service."""

from fastapi import Response
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest

from antilogy.api.context import Service, router

routes = router("Health", guarded=False)


@routes.get("/healthz")
async def healthz() -> dict[str, str]:
    """The API is alive."""
    return {"status": "ok"}


@routes.get("/readyz")
def readyz(service: Service) -> dict[str, str]:
    """The database is there, the disks have room, and a worker can answer now."""
    service.store.check_ready()
    service.dispatcher.queue.check_ready()
    return {"status": "ready"}


@routes.get("/metrics", response_class=Response)
def metrics(service: Service) -> Response:
    """For Prometheus. Where there are keys, it needs one."""
    return Response(generate_latest(service.metrics.registry), media_type=CONTENT_TYPE_LATEST)
