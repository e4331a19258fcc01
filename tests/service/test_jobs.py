import csv
import io
import json

import openpyxl
import pytest

from antilogy.analyses.exports import MEDIA_TYPES
from antilogy.analyses.registry import analysis_named
from antilogy.jobs.submission import CHUNK_ROWS
from support import jobs, servers, surface
from support.replies import close_to

CONTEXT = "We should build the park"
TEXTS = [
    f"{'The park' if n % 2 else 'It'} is {('good', 'bad')[n % 3 > 0]} {n % 90}" for n in range(300)
]
PAIR = {"context": CONTEXT, "x": "It is good", "y": "It is bad"}


def upload(http, name, content, task, **options):
    form = {"task": task, "options": json.dumps(options)}
    return http.post("/jobs", data=form, files={"file": (name, content)})


def table(http, response):
    assert response.status_code == 202, response.text
    text = jobs.result(http, response.headers["Location"], "csv").content.decode("utf-8-sig")
    return list(csv.DictReader(io.StringIO(text, newline="")))


@pytest.mark.parametrize(
    ("task", "route", "fields"),
    [
        ("dichotomy", "/dichotomy/batch", {"items": [PAIR | {"y": t, "id": t} for t in TEXTS]}),
        ("embeddings", "/embeddings", {"context": CONTEXT, "texts": TEXTS}),
        (
            "counterarguments",
            "/counterarguments",
            {
                "context": CONTEXT,
                "statement": "It is good",
                "candidates": ["It is good"] * 200 + ["It is bad"] * 99,
            },
        ),
        (
            "polarization",
            "/polarization",
            {
                "context": CONTEXT,
                "statements": ["It is good", "It is bad", "Cars keep a park"] * 99,
            },
        ),
    ],
)
def test_a_job_of_several_chunks_gives_what_the_direct_route_does(http, task, route, fields):
    assert len(TEXTS) > 2 * CHUNK_ROWS
    found = jobs.result(http, jobs.submit(http, task, **fields)).json()
    assert found.pop("errors", []) == []
    assert found == close_to(http.post(route, json=fields).json())


def test_documents_as_a_job(http):
    document = {"text": "We should build the park because it is good."}
    location = jobs.submit(http, "argument-structure", items=[document | {"id": "a"}, {"id": "b"}])
    good, bad = jobs.result(http, location).json()["results"]
    direct = http.post("/argument-structure", json=document).json()
    del direct["model"], direct["warnings"]
    assert good == close_to({"id": "a", "decided_by": "model"} | direct)
    assert (bad["id"], bad["error"]["code"]) == ("b", "invalid_input")


def test_a_bad_row_gets_its_own_error(http):
    items = [PAIR, PAIR | {"id": 7, "y": " "}, "words", PAIR | {"x": "a" * 100_001}, PAIR]
    location = jobs.submit(http, "dichotomy", items=items)
    rows = [json.loads(line) for line in jobs.result(http, location, "jsonl").text.splitlines()]
    codes = [row.get("error", {}).get("code") for row in rows]
    assert codes == [None, "invalid_input", "invalid_input", "too_large", None]
    assert (rows[1]["id"], rows[1]["error"]["detail"]) == (7, "y is blank; send some text.")
    assert http.get(location).json()["progress"] == {"done": 5, "total": 5, "failed": 3}
    assert len(jobs.result(http, location, "csv").text.splitlines()) == 6


@pytest.mark.parametrize("task", ["polarization", "embeddings"])
def test_any_text_survives_the_database(settings, tiny_models, task):
    rows = ["a\x00b \ud83d", None, {"\ud800": [1]}, "La ville doit fermer la rue."]
    field = {"polarization": "statements", "embeddings": "texts"}[task]
    body = json.dumps({"task": task, "input": {"context": "\x00\ud800", field: rows}})
    with servers.api_server(
        checkpoints=tiny_models, database_url=settings.database_url or ""
    ) as http:
        location = http.post(
            "/jobs", content=body, headers={"Content-Type": "application/json"}
        ).headers["Location"]
        assert "not English: 1" in jobs.result(http, location).json()["warnings"][0]
        assert "a\ufffdb \ufffd" in jobs.result(http, location, "csv").text
        assert http.get(location).json()["progress"]["failed"] == 2


def test_an_uploaded_table_comes_back_with_our_columns_after_its_own(http):
    content = "Survey\n\nID;Comment;camp\n1;It is good;=1+1\n2;;x\n3;It is good;-2\n".encode(
        "utf-16"
    )
    rows = table(http, upload(http, "a.csv", content, "polarization", context=CONTEXT))
    assert list(rows[0])[:3] == ["ID", "Comment", "camp"]
    assert [list(row.values())[2:4] for row in rows] == [
        ["'=1+1", "for"],
        ["x", "neutral"],
        ["-2", "for"],
    ]
    assert [row["duplicate_of_row"] for row in rows] == ["", "", "1"]
    assert (rows[1]["reason"], rows[1]["note"]) == ("no_answer", "")


def test_uploaded_pairs_and_documents(http):
    options = {"context": CONTEXT, "x_column": "first", "y_column": "second"}
    pairs = upload(http, "a.tsv", b"First\tSecond\nIt is good\tIt is bad\n", "dichotomy", **options)
    assert table(http, pairs)[0]["relation"] == "opposed"
    (row,) = table(
        http, upload(http, "a.md", b"Build it. It is good.", "argument-structure", threshold=0)
    )
    assert (row["file"], len(json.loads(row["relations"]))) == ("a.md", 1)


@pytest.mark.parametrize(
    ("body", "status", "phrase"),
    [
        ({"task": "summary", "input": {}}, 422, "task must be"),
        ({"task": "dichotomy", "input": {}}, 422, "the list items"),
        ({"task": "dichotomy", "input": {"items": []}}, 422, "no items"),
        ({"task": "embeddings", "input": {"texts": ["a"]}}, 422, "input.context is missing"),
        ({"task": "dichotomy", "input": {"items": [PAIR], "modle": "a"}}, 422, "input.modle"),
        ({"task": "dichotomy", "input": {"items": [PAIR], "model": "s3://a/b"}}, 404, "registered"),
        ({"task": "embeddings", "input": {"context": "a", "texts": [0] * 100_001}}, 413, "100,000"),
    ],
)
def test_a_job_that_cannot_run_is_refused(http, body, status, phrase):
    response = http.post("/jobs", json=body)
    assert response.status_code == status
    assert phrase in response.json()["detail"]


def test_an_ambiguous_table_lists_its_columns(http):
    content = b"Likes,Dislikes\nThe park is good to walk in,The road is bad to cross\n"
    detail = upload(http, "a.csv", content, "polarization", context="Parks").json()["detail"]
    assert "Likes" in detail
    assert "Dislikes" in detail


def test_a_key_has_its_own_jobs_and_keeps_them_when_it_changes(tiny_models):
    body = {"task": "dichotomy", "input": {"items": [PAIR]}}
    with servers.api_server(checkpoints=tiny_models, api_keys="desk:old") as http:
        http.headers["Authorization"] = "Bearer old"
        made = [http.post("/jobs", json=body, headers={"Idempotency-Key": key}) for key in "aabc"]
        first, again, *later = (each.json()["id"] for each in made)
        assert first == again
    with servers.api_server(
        checkpoints=tiny_models, api_keys="desk:new,other", admin_keys="boss"
    ) as http:
        for key in ("other", "boss"):
            http.headers["Authorization"] = f"Bearer {key}"
            asked = [
                http.get(f"/jobs/{first}"),
                http.get(f"/jobs/{first}/result"),
                http.delete(f"/jobs/{first}"),
            ]
            assert {each.status_code for each in asked} == {404}
            assert http.get("/jobs").json()["items"] == []
        http.headers["Authorization"] = "Bearer new"
        page = http.get("/jobs?limit=2").json()
        rest = http.get("/jobs", params={"cursor": page["next_cursor"]}).json()
        assert [job["id"] for job in page["items"] + rest["items"]] == [*later[::-1], first]
        assert jobs.result(http, f"/jobs/{first}").json()["results"]
        assert http.delete(f"/jobs/{first}").status_code == 204
        assert http.get(f"/jobs/{first}").status_code == 404


def test_an_embedded_job_outlasts_a_cancelled_one_and_a_kill(tiny_models):
    texts = [f"{n} " + "road " * 60 for n in range(3000)]
    with servers.api_server(checkpoints=tiny_models) as http:
        cancelled, kept = (
            jobs.submit(http, "polarization", context="a", statements=texts) for _ in "ab"
        )
        assert http.delete(cancelled).json()["status"] == "cancelled"
        assert http.get(f"{cancelled}/result").status_code == 409
        servers.wait_until(lambda: http.get(kept).json()["progress"]["done"])
        http.process.kill()
    with servers.api_server(checkpoints=tiny_models) as http:
        assert [row["index"] for row in jobs.result(http, kept).json()["statements"]] == [
            *range(3000)
        ]


def test_a_result_in_every_format_and_by_group(http):
    content = b"Ward,Comment\nNorth,It is good\nSouth,It is bad\n"
    location = upload(http, "a.csv", content, "polarization", context=CONTEXT).headers["Location"]
    workbook = openpyxl.load_workbook(io.BytesIO(jobs.result(http, location, "xlsx").content))
    assert [row[2] for row in workbook.active.values] == ["camp", "for", "against"]
    assert jobs.result(http, location, "table.json").json()[1]["Ward"] == "South"
    assert jobs.result(http, location, "tsv").text.count("\tcamp\t") == 1

    def grouped(format, column):
        return http.get(f"{location}/result", params={"format": format, "group_by": column})

    assert grouped("json", "ward").json()["groups"]["South"] == {
        "for": 0,
        "against": 1,
        "neutral": 0,
    }
    assert "<th><bdi>South</bdi></th>" in grouped("html", "ward").text
    for format in ("json", "html", "csv"):
        assert "has no column 'Age'" in grouped(format, "Age").json()["detail"]


def test_several_files_are_searched_and_cited(http):
    files = {
        "a.md": b"It is good\n\nIt is bad",
        "b.csv": b"Comment\nThe park is bad\n",
        "c.pdf": b"%PDF",
    }
    options = json.dumps({"context": CONTEXT, "statement": "The park is good"})
    location = http.post(
        "/jobs",
        data={"task": "counterarguments", "options": options},
        files=[("file", each) for each in files.items()],
    ).headers["Location"]
    whole = jobs.result(http, location).json()
    cited = {(each["file"], each["row"], each["start"], each["end"]) for each in whole["results"]}
    assert cited == {("a.md", None, 12, 21), ("b.csv", 1, 0, 15)}
    assert "c.pdf" in whole["warnings"][0]
    ranked = http.get(f"{location}/result?format=table.json&layout=ranked").json()
    assert [row["text"] for row in ranked] == [each["text"] for each in whole["results"]]
    for query in ("format=html", "layout=other", "group_by=file"):
        assert http.get(f"{location}/result?{query}").status_code == 422


def test_several_documents_get_one_report(http):
    files = [("file", (name, b"Build it because it is good.")) for name in ("a.md", "old/b.txt")]
    response = http.post("/jobs", data={"task": "argument-structure"}, files=files)
    assert ">old/b.txt</h2>" in jobs.result(http, response.headers["Location"], "html").text


@pytest.mark.parametrize("task", surface.JOBS)
def test_every_export_of_a_job_sent_as_json_is_given_or_refused(http, task):
    jobs.ended(http, location := jobs.submit(http, task, **surface.JOBS[task]))
    presenter = analysis_named(task).presenter
    refused = {"html": not presenter.report, "txt": not presenter.describe}
    for layout in presenter.layouts:
        for format in MEDIA_TYPES:
            reply = http.get(f"{location}/result", params={"format": format, "layout": layout})
            assert reply.status_code == (422 if refused.get(format) else 200), format
