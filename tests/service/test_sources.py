"""Evidence, contradictions and the search for counter-arguments, on the tiny models."""

import csv
import io
import json

import docx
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


DRAFT = "# Plans\n\n😀 Why? The park is bad; the road is <b>good</b>.\r\n\r\nKeep a road"
LEASE = "Cars cars. Costs costs. We keep the road. The park costs {} a day. We {} close the park."
VERSIONS = [{"id": n, "text": LEASE.format(*n.split())} for n in ("40 must", "45 may")]


def test_a_draft_is_cut_into_claims_that_are_marked_in_place(http):
    fields = {"draft": DRAFT, "sources": SOURCES[1:]}
    claims = http.post("/evidence", json=fields).json()["results"]
    assert [DRAFT[claim["start"] : claim["end"]] for claim in claims] == [
        "The park is bad",
        "the road is <b>good</b>.",
        "Keep a road",
    ]
    assert (claims[0]["verdict"], claims[0]["read_as"]) == ("supported", "The park is bad.")
    report = jobs.result(http, jobs.submit(http, "evidence", **fields), "html").text
    assert '<mark class="supported">The park is bad<sup>' in report
    assert ("😀 Why? <a " in report, "<b>good" in report) == (True, False)


@pytest.mark.parametrize("fields", [{}, {"claims": [CLAIM], "draft": CLAIM}])
def test_either_claims_or_a_draft_must_be_sent(http, fields):
    response = http.post("/evidence", json={"sources": SOURCES, **fields})
    assert (response.status_code, "one of claims and draft" in response.text) == (422, True)


def test_a_draft_or_a_source_without_statements_gives_an_empty_result(http):
    job = jobs.submit(http, "evidence", draft="Why?", sources=SOURCES)
    assert "nothing to check" in jobs.result(http, job, "html").text
    asking = [{"id": id, "text": "Why?"} for id in "ab"]
    job = jobs.submit(http, "evidence", claims=[CLAIM], sources=asking)
    assert jobs.result(http, job).json()["results"][0]["verdict"] == "not_addressed"
    job = jobs.submit(http, "contradictions", context=CLAIM, sources=asking)
    assert "0 likely contradictions" in jobs.result(http, job, "html").text


def test_a_word_file_is_cited_by_its_section_and_may_be_the_draft(http, tmp_path):
    for name, heading in (("source", "Parks"), ("draft", "Summary")):
        document = docx.Document()
        document.add_heading(heading)
        document.add_paragraph("The park is good.")
        document.save(tmp_path / f"{name}.docx")
    flags = ["--draft", tmp_path / "draft.docx", "--url", http.base_url]
    printed = servers.antilogy("evidence", tmp_path / "source.docx", *flags).stdout
    assert printed.startswith("Supported: The park is good.")
    assert printed.endswith("source.docx, Parks\n")


def test_a_terminal_that_cannot_list_every_claim_lists_the_contradicted(http):
    claims = ["The park is bad."] * 25 + [CLAIM]
    job = jobs.submit(http, "evidence", claims=claims, sources=SOURCES[1:])
    printed = jobs.result(http, job, "txt").text
    assert (printed.count("Supported:"), printed.count("Contradicted:")) == (19, 1)


def test_a_reviewer_dismisses_passages_and_claims_and_sets_verdicts(http):
    job = jobs.submit(http, "evidence", claims=[CLAIM, "Keep a road"], sources=SOURCES)
    (against,) = jobs.result(http, job).json()["results"][0]["contradicting"]

    def verdicts():
        table = jobs.result(http, job, "table.json").json()
        listed = [claim["verdict"] for claim in http.get(job).json()["summary"]["results"]]
        assert listed == list({row["claim"]: row["verdict"] for row in table}.values())
        return listed

    row = http.put(f"{job}/rows/0", json={"dismissed": [against["id"]]}).json()
    assert (row["model_verdict"], row["decided_by"]) == ("disputed", "person")
    assert verdicts() == ["supported", "not_addressed"]
    assert "The park is bad." not in jobs.result(http, job, "html").text
    http.put(f"{job}/rows/0", json={"verdict": "unsettled"}).raise_for_status()
    http.put(f"{job}/rows/1", json={"excluded": True}).raise_for_status()
    assert verdicts() == ["unsettled"]
    assert http.get(f"{job}/rows?verdict=unsettled").json()["total"] == 1
    assert "verdict was “disputed”" in jobs.result(http, job, "html").text
    assert http.put(f"{job}/rows/0", json={"dismissed": [99]}).status_code == 422
    for index in range(2):
        http.delete(f"{job}/rows/{index}").raise_for_status()
    assert verdicts() == ["disputed", "not_addressed"]


def test_versions_give_their_changes_with_the_words_that_differ(client):
    reply = client.contradictions(VERSIONS)
    assert [
        (pair.kind, found.x.text, VERSIONS[1]["text"][found.y.start : found.y.end])
        for pair in reply.results
        for found in pair.differences
    ] == [("change", "40", "45"), ("change", "must", "may")]
    assert client.contradictions(VERSIONS, top_k=1).omitted == 1


def test_what_a_version_adds_or_removes_is_listed_apart(http):
    old, new = (version["text"] for version in VERSIONS)
    sources = [{"id": "a", "text": f"Build a bus. {old}"}, {"id": "b", "text": f"{new} Pay. Go."}]
    job = jobs.submit(http, "contradictions", sources=sources, top_k=1)
    assert [
        ([passage["text"] for passage in source["unmatched"]], source["unmatched_count"])
        for source in jobs.result(http, job).json()["sources"]
    ] == [(["Build a bus."], 1), (["Pay."], 2)]
    assert "with 3 sentences added or removed" in jobs.result(http, job, "html").text
    assert "Only in b:\n   Pay.\n   And 1 more." in jobs.result(http, job, "txt").text
    others = http.post("/contradictions", json={"sources": SOURCES}).json()["sources"]
    assert not any(source.get("unmatched") for source in others)


def test_what_stands_in_both_sources_is_no_disagreement_between_them(client):
    text = "The park is good. Cars cars. The park is bad."
    copies = [{"id": "a", "text": text}, {"id": "b", "text": text.replace(" ", "  ") + " Costs."}]
    assert client.contradictions(copies).results == []


def test_a_dismissed_change_leaves_every_export(http):
    job = jobs.submit(http, "contradictions", sources=VERSIONS)
    assert 'costs <mark class="changed">45</mark> a day.' in jobs.result(http, job, "html").text
    http.put(f"{job}/rows/0", json={"excluded": True}).raise_for_status()
    assert [pair["index"] for pair in jobs.result(http, job).json()["results"]] == [1]
    for format, marked in (("html", ">{}</mark>"), ("csv", "“{}”"), ("txt", "“{}”")):
        export = jobs.result(http, job, format).text
        assert (marked.format("45") in export, marked.format("may") in export) == (False, True)


def test_with_a_context_each_source_has_an_overall_stance(http):
    job = jobs.submit(http, "contradictions", sources=SOURCES, context=CLAIM)
    whole = jobs.result(http, job).json()
    assert [(source["stance"] > 0, source["passage"]["text"]) for source in whole["sources"]] == [
        (True, "The park is good."),
        (False, "The park is bad."),
    ]
    assert [pair["kind"] for pair in whole["results"]] == ["judgement"]
    assert "Where each source stands" in jobs.result(http, job, "html").text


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
