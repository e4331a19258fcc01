"""Evidence, contradictions and the search for counter-arguments, on the tiny models."""

import csv
import io
import json

import pytest

from antilogy.client import AntilogyError, Client
from support import jobs, servers
from support.replies import close_to

CLAIM = "We should build the park"
SOURCES = [
    {
        "id": "a",
        "text": "😀 Cars cars.\r\n\r\nThe park is good. Costs costs.",
        "pages": [[0, 1], [9, 2]],
    },
    {"id": 2, "text": "The park is bad."},
]


def cited(passage):
    text = next(each["text"] for each in SOURCES if each["id"] == passage.source)
    assert text[passage.start : passage.end] == passage.text
    return passage.source, passage.text


def test_both_sides_are_cited_with_their_page_and_neighbours(client):
    disputed, silent = client.evidence([CLAIM, "Keep a road"], SOURCES).results
    assert (disputed.verdict, silent.verdict) == ("disputed", "not_addressed")
    assert list(map(cited, disputed.supporting)) == [("a", "The park is good.")]
    assert list(map(cited, disputed.contradicting)) == [(2, "The park is bad.")]
    found = disputed.supporting[0]
    assert (found.page, found.before, found.after) == (2, "😀 Cars cars.", "Costs costs.")


def test_one_side_alone_gives_its_verdict(client):
    verdicts = [client.evidence([CLAIM], [each]).results[0].verdict for each in SOURCES]
    assert verdicts == ["supported", "contradicted"]


def test_a_passage_in_many_sources_is_cited_in_each_up_to_top_k(client):
    copies = [{"id": id, "text": "The park is bad."} for id in range(5)]
    (found,) = client.evidence([CLAIM], copies, top_k=3).results
    assert [each.source for each in found.contradicting] == [0, 1, 2]


def test_a_contradiction_joins_two_sources(client):
    (found,) = client.contradictions(SOURCES).results
    assert (cited(found.x), cited(found.y)) == (("a", "The park is good."), (2, "The park is bad."))


def test_one_source_is_compared_with_itself_only_on_request(client):
    one = [{"id": "a", "text": "The park is good. Cars cars. The park is bad."}]
    without = client.contradictions(one)
    assert (without.results, "look within" in without.warnings[0]) == ([], True)
    (found,) = client.contradictions(one, within=True).results
    assert (found.x.text, found.y.text) == ("The park is good.", "The park is bad.")


@pytest.mark.parametrize(
    ("task", "options"), [("evidence", {"claims": [CLAIM]}), ("contradictions", {})]
)
def test_a_job_agrees_with_the_route_and_a_bad_source_stays_its_own(http, task, options):
    direct = http.post(f"/{task}", json={"sources": SOURCES, **options}).json()
    location = jobs.submit(http, task, sources=[*SOURCES, {"id": "c", "text": " "}], **options)
    whole = jobs.result(http, location).json()
    assert whole["results"] == close_to(direct["results"])
    assert [each["id"] for each in whole["errors"]] == ["c"]
    assert "The park is bad." in jobs.result(http, location, "csv").text
    assert "1 blank or unreadable source had" in jobs.result(http, location, "html").text


def test_a_table_without_rows_is_an_empty_file_of_json_lines(http):
    location = jobs.submit(http, "contradictions", sources=SOURCES[1:])
    assert jobs.result(http, location, "table.jsonl").content == b""


@pytest.mark.parametrize("task", ["evidence", "contradictions"])
def test_an_id_that_is_there_twice_is_refused(http, task):
    fields = {"sources": [SOURCES[1]] * 2} | ({"claims": [CLAIM]} if task == "evidence" else {})
    for path, body in [(f"/{task}", fields), ("/jobs", {"task": task, "input": fields})]:
        response = http.post(path, json=body)
        assert (response.status_code, "twice" in response.text) == (422, True)


def test_past_the_direct_limits_a_job_is_needed_and_has_its_own(http, checkpoints):
    for fields in (
        {"claims": [CLAIM] * 101, "sources": SOURCES},
        {"claims": [CLAIM], "sources": [{"id": n, "text": "a" * 70_000} for n in range(3)]},
    ):
        assert http.post("/evidence", json=fields).status_code == 413
    limits = {"max_source_characters": 10, "max_job_source_characters": 50}
    with Client(checkpoints=checkpoints, **limits) as client:
        assert client.evidence([CLAIM], SOURCES[1:]).results[0].verdict == "contradicted"
        with pytest.raises(AntilogyError, match="MAX_JOB_SOURCE_CHARACTERS"):
            client.evidence([CLAIM], SOURCES)


def test_the_commands_read_a_folder_and_keep_its_text_as_text(http, tmp_path):
    (folder := tmp_path / "sources").mkdir()
    (folder / "a.txt").write_text("The park is good. <b>Cars</b>")
    (folder / "b.md").write_text("The park is bad.")
    (claims := tmp_path / "claims.csv").write_text("id,claim\n1,=Keep a road\n")
    table, page = tmp_path / "out.csv", tmp_path / "out.html"
    flags = ["--output", table, "--output", page, "--url", http.base_url]
    printed = servers.antilogy("evidence", folder, "--claim", CLAIM, "--claims", claims, *flags)
    assert printed.stdout.startswith(f"Disputed: {CLAIM}")
    rows = csv.DictReader(io.StringIO(table.read_text("utf-8-sig")))
    assert [(row["side"], row["source"][-4:], row["claim"][0]) for row in rows] == [
        ("supporting", ".txt", "W"),
        ("contradicting", "b.md", "W"),
        ("", "", "'"),
    ]
    assert "&lt;b&gt;Cars" in page.read_text()
    printed = servers.antilogy("contradictions", folder, "--json", *flags)
    assert json.loads(printed.stdout)["results"][0]["y"]["text"] == "The park is bad."
    assert "&lt;b&gt;Cars" in page.read_text()


def test_counterarguments_echo_ids_and_verify_only_the_nearest(client):
    search = (CLAIM, "The park is good")
    candidates = [*(f"It is good {number}" for number in range(300)), "The park is bad"]
    reply = client.counterarguments(
        *search, candidates, ids=[f"c{n}" for n in range(301)], top_k=25
    )
    assert (300, "c300") in [(each.index, each.id) for each in reply.results]
    assert reply.verified == 256
    with pytest.raises(AntilogyError, match="one for each"):
        client.counterarguments(*search, candidates, ids=[1])
