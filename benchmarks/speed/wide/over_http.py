"""The routes of one server that runs the models itself."""

import json
import time
from functools import partial
from itertools import cycle

from antilogy.core.replies import CAMPS
from antilogy.formats.graphs import FORMATS
from speed.wide.inputs import CONTEXT

_LABELS = 30


def features(http, inputs, timed):
    def call(method, path, body=None, **query):
        response = http.request(method, path, json=body, params=query)
        assert response.is_success, response.text
        return response

    call("POST", "/dichotomy", inputs.pairs(1)[0])  # To warm up.
    _direct(call, inputs, timed)
    _files(http, inputs, timed)
    for task, review in (("polarization", _camps), ("themes", _themes)):
        table = inputs.table(500)
        with timed(f"{task}: a job of 500 comments"):
            path = finished(http, upload(http, task, table, context=CONTEXT))
        call("PATCH", path, {"group_by": "ward"})
        on_job = partial(_below, call, path)
        review(on_job, lambda name, task=task: timed(f"{task}: {name}"))
        with timed(f"{task}: a second reading of 20 rows"):
            on_job("POST", "/second-reading", {"most": 20})
            finished(http, path)
        for format in ("json", "csv", "xlsx", "html"):
            with timed(f"{task}: the result as {format}"):
                on_job("GET", "/result", format=format, group_by="ward")
        with timed(f"{task}: deleting it"):
            on_job("DELETE", "")


def upload(http, task, *files, **options):
    sent = [("file", (file.name, file.read_bytes())) for file in files]
    response = http.post("/jobs", files=sent, data={"task": task, "options": json.dumps(options)})
    assert response.is_success, response.text
    return response.headers["Location"]


def finished(http, path):
    pause = 0.1
    while not (job := http.get(path).json())["finished_at"]:
        time.sleep(pause := min(1.5 * pause, 2))  # Asking costs CPU time too.
    assert (job["status"], job["progress"]["failed"]) == ("succeeded", 0), job
    return path


def _below(call, path, method, rest, body=None, **query):
    return call(method, path + rest, body, **query)


def _direct(call, inputs, timed):
    """Ten times the usual size is at most a direct route's limit."""
    comments, text, context = inputs.comments(200), inputs.text(5000), {"context": CONTEXT}
    search = context | {"statement": comments[0], "candidates": comments}
    examples = [pair | {"relation": "opposed"} for pair in inputs.pairs(100)]
    for route, size, body in (
        ("dichotomy/batch", "100 pairs", {"items": inputs.pairs(100)}),
        ("embeddings", "200 texts", context | {"texts": comments}),
        ("polarization", "200 comments", context | {"statements": comments}),
        ("counterarguments", "200 candidates", search),
        ("themes", "200 comments", {"statements": comments}),
        ("themes", "200 comments, 20 own", {"statements": comments, "themes": comments[:20]}),
        (
            "evidence",
            "10 claims, 20,000 characters",
            {"claims": inputs.claims(10), "sources": inputs.sources(20_000)},
        ),
        ("contradictions", "5,000 characters", {"sources": inputs.sources(5000)}),
        ("contradictions", "20,000 in two versions", {"sources": inputs.versions(20_000)}),
        ("examples", "100 pairs", {"model": "doge", "examples": examples}),
        ("argument-structure", "5,000 characters", {"text": text}),
    ):
        with timed(f"/{route}: {size}"):
            reply = call("POST", f"/{route}", body)
    with timed("/graphs: that graph in eight formats"):
        for format in FORMATS.keys() - {"mermaid"}:  # It refuses a graph this large.
            call("POST", "/graphs", {"text": text, "reply": reply.json()}, format=format)


def _files(http, inputs, timed):
    """Each job is cancelled at once, so what counts is reading its file."""
    tables = {f"1,000 rows of {s}": inputs.table(1000, s) for s in (".csv", ".json", ".xlsx")}
    tables |= {f"200 rows by 500 of {s}": inputs.table(200, s, 500) for s in (".csv", ".xlsx")}
    for name, table in tables.items():
        with timed(f"a preview: {name}"):
            sent = {"file": (table.name, table.read_bytes())}
            http.post("/tables/preview", files=sent).raise_for_status()
        with timed(f"an upload: {name}"):
            http.delete(upload(http, "polarization", table, context=CONTEXT))
    for suffix in (".txt", ".html", ".docx", ".pdf"):
        document = inputs.document(50_000, suffix)
        with timed(f"an upload: 50,000 characters of {suffix}"):
            http.delete(upload(http, "evidence", document, claims=[CONTEXT]))


def _camps(call, timed):
    _review(call, timed, ({"camp": camp} for camp in cycle(CAMPS)))


def _themes(call, timed):
    with timed("adding a theme, with rows like it"):
        call("POST", "/themes", {"label": "Calls", "rows": [1, 2, 3]})
    with timed("splitting one"):
        call("POST", "/themes/0/split", {"count": 2})
    with timed("merging two, and the summary"):
        call("PUT", "/themes/2", {"merge_into": 1})
        call("GET", "")
    _review(call, timed, ({"themes": [theme]} for theme in cycle([0, 1])))
    with timed("the codebook"):
        call("GET", "/codebook")


def _review(call, timed, labels):
    with timed("a page of rows, a search, and by doubt"):
        for query in ({}, {"q": "phone"}, {"order": "doubt"}):
            call("GET", "/rows", **query)
    with timed("the rows that would teach most"):
        chosen = call("GET", "/rows", order="teach", limit=_LABELS).json()["items"]
    with timed(f"{_LABELS} corrections, each with the summary"):
        for row in chosen:
            call("PUT", f"/rows/{row['index']}", next(labels))
            call("GET", "")
    with timed("learning from them"):
        call("POST", "/learn")
    with timed("undoing that"):
        call("POST", "/undo")
    with timed(f"an audit of {_LABELS} rows, and its estimates"):
        for row in call("POST", "/audit", {"count": _LABELS}).json()["items"]:
            call("PUT", f"/rows/{row['index']}", next(labels), blind=True)
        call("GET", "")
    with timed("the groups"):
        call("GET", "/groups")
