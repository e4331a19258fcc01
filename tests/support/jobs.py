"""Jobs over HTTP, or straight on a store."""

from contextlib import closing

from antilogy.jobs.engine import Engine
from antilogy.jobs.submission import from_fields, submission
from antilogy.store import tables
from support.servers import wait_until


def submit(http, task, **fields):
    response = http.post("/jobs", json={"task": task, "input": fields})
    assert response.status_code == 202, response.text
    return response.headers["Location"]


def ended(http, location):
    def job():
        found = http.get(location).json()
        return found if found.get("finished_at") else None

    return wait_until(job)


def result(http, location, format="json"):
    assert ended(http, location)["status"] == "succeeded"
    return http.get(f"{location}/result", params={"format": format}).raise_for_status()


def run(store, settings, task, **fields):
    with submission(from_fields(task, fields), store.registry, settings) as ready:
        job = store.jobs.create(ready, "")
    with closing(Engine(store, settings, limit=1)):
        wait_until(lambda: store.jobs.get(job.id, "").finished_at)
        wait_until(lambda: not store.database.rows(tables.chunks.select()))
    return store.jobs.get(job.id, "")
