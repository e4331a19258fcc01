"""Jobs over HTTP."""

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
