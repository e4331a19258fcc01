import csv
import io
import json
import random
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import openpyxl
import pytest

from antilogy.client import AntilogyError, Client
from antilogy.formats.graphs import FORMATS
from support import jobs, servers

CONTEXT = "We should build the park"
TEXTS = ["It is good", "It is bad", "The park is good", "Cars keep a park", "The park is bad", ""]
DOCUMENT = "We should build the park because it is good but it costs"
CAMPS = ("for", "against", "neutral")


@pytest.fixture(scope="module", params=["sqlite", "postgres"])
def api(request, tiny_models):
    if request.param == "sqlite":
        yield request.getfixturevalue("http")
        return
    url = request.getfixturevalue("postgres").new_database()
    with servers.api_server(checkpoints=tiny_models, database_url=url) as made:
        yield made


def sorted_table(http, texts=TEXTS, **options):
    table = io.StringIO()
    rows = ((("North", "South")[number % 2], text) for number, text in enumerate(texts))
    csv.writer(table).writerows([("Ward", "Comment"), *rows])
    form = {"task": "polarization", "options": json.dumps({"context": CONTEXT} | options)}
    made = http.post("/jobs", data=form, files={"file": ("survey.csv", table.getvalue().encode())})
    assert jobs.ended(http, made.headers["Location"])["status"] == "succeeded"
    return made.headers["Location"]


def summary(http, job):
    return http.get(job).json()["summary"]


def counts(http, job):
    return [summary(http, job)["camps"][camp]["count"] for camp in CAMPS]


def found(http, job, **query):
    return http.get(f"{job}/rows", params=query).raise_for_status().json()["items"]


def indexes(http, job, **query):
    return [row["index"] for row in found(http, job, **query)]


def put(http, job, index, **body):
    return http.put(f"{job}/rows/{index}", json=body).raise_for_status().json()


def taught(http, context):
    stored = http.get("/examples?model=doge&limit=1000").json()["items"]
    return [each["example"] for each in stored if each["example"]["context"] == context]


def test_rows_are_filtered_searched_sorted_and_paged(api):
    job = sorted_table(api, [*TEXTS, "It is good, 100% ÉLAN", "It is  bad_1"])
    assert indexes(api, job, camp="against") == [1, 4, 7]
    assert indexes(api, job, reason="no_answer") == [5]
    for words, wanted in {"élan": [6], "%": [6], "_": [7], "IS BAD": [1, 4, 7], "\0": []}.items():
        assert indexes(api, job, q=words) == wanted
    by_doubt, cursor = [], {}
    while cursor is not None:
        page = api.get(f"{job}/rows", params={"order": "doubt", "limit": 3, **cursor}).json()
        by_doubt += page["items"]
        cursor = page["next_cursor"] and {"cursor": page["next_cursor"]}
        assert page["total"] == 8
    assert by_doubt == sorted(found(api, job), key=lambda row: (row["confidence"], row["index"]))


def test_a_correction_reaches_the_summary_the_tables_and_the_report(api):
    job = sorted_table(api)
    before = jobs.result(api, job).json()
    for _ in range(2):
        row = put(api, job, 0, camp="against")
        put(api, job, 3, excluded=True)
    assert (row["camp"], row["model_camp"], row["status"]) == ("against", "for", "corrected")
    assert counts(api, job) == [1, 3, 1]
    lines = jobs.result(api, job, "csv").content.decode("utf-8-sig").splitlines()
    table = [(each["camp"], each["model_camp"], each["review"]) for each in csv.DictReader(lines)]
    assert table[:2] == [("against", "for", "corrected"), ("against", "against", "")]
    assert table[3] == ("", "neutral", "excluded")
    sheet = openpyxl.load_workbook(io.BytesIO(jobs.result(api, job, "xlsx").content)).active
    assert sheet["C2"].value == "against"
    report = api.get(f"{job}/result?format=html&group_by=Ward").text
    for phrase in ("Against: 3 statements", "corrected 1 and", "further 1 out", "not audited"):
        assert phrase in report
    assert "Cars keep a park" not in report
    for index in (0, 3, 3):
        assert api.delete(f"{job}/rows/{index}").json()["status"] == "unread"
    assert jobs.result(api, job).json() == before


def test_after_any_corrections_every_figure_agrees_with_the_rows(api):
    texts = [f"{text} {number}" if text else "" for number in range(4) for text in TEXTS]
    job, chance = sorted_table(api, texts + texts[:6]), random.Random(0)
    api.patch(job, json={"group_by": "ward"})
    labels = [{"camp": camp} for camp in CAMPS]
    labels += [{"camp": "neutral", "reason": "off_topic"}, {"excluded": True}]
    for _ in range(8):
        camps = summary(api, job)["camps"].values()
        quoted = [each["index"] for camp in camps for each in camp["representatives"]]
        for index in (*chance.sample(quoted, 2), chance.randrange(30)):
            put(api, job, index, **chance.choice(labels))
        now, rows = summary(api, job), [row for row in found(api, job) if row["camp"]]
        for name, camp in now["camps"].items():
            own = [row for row in rows if row["camp"] == name]
            quotes = {each["index"]: each["count"] for each in camp["representatives"]}
            assert quotes == Counter(row["representative"] for row in own)
            assert quotes.keys() <= {row["index"] for row in own}
            assert camp["count"] == len(own)
            assert sum(now["histograms"][name]) == sum(
                r["reason"] in (None, "no_side") for r in own
            )
        firmness = [sum(abs(r["stance"]) for r in rows if r["camp"] == name) for name in CAMPS[:2]]
        assert now["polarization"] == pytest.approx(2 * min(firmness) / sum(now["histogram"]))
        assert now["duplicates"] == sum(row["duplicate_of"] is not None for row in rows)
    for index in {row["representative"] for row in rows}:
        following = [row["index"] for row in rows if row["representative"] == index]
        assert indexes(api, job, representative=index) == following
    for group in api.get(f"{job}/groups").json()["items"]:
        own = Counter(row["camp"] for row in found(api, job, group=group["name"]) if row["camp"])
        assert (Counter(group["camps"]), group["count"]) == (own, own.total())


def test_a_result_with_every_row_left_out_still_opens(http):
    job = sorted_table(http, TEXTS[:2])
    for index in range(2):
        put(http, job, index, excluded=True)
    assert counts(http, job) == [0, 0, 0]
    assert "sorted 0 statements" in jobs.result(http, job, "html").text


def test_teaching_keeps_one_example_for_as_long_as_a_row_teaches_it(api):
    context = f"{CONTEXT} now"
    job = sorted_table(api, ["It is good"] * 2, context=context)
    example = {"context": context, "text": "It is good"}
    put(api, job, 0, camp="against")
    assert taught(api, context) == []
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda camp: put(api, job, 0, camp=camp, teach=True), CAMPS * 3))
    camp = found(api, job)[0]["camp"]
    assert taught(api, context) == [example | {"camp": camp}]
    put(api, job, 1, camp="neutral", teach=True)
    api.delete(f"{job}/rows/1")
    assert taught(api, context) == [example | {"camp": camp}]
    put(api, job, 0, camp="against")
    assert taught(api, context) == []
    put(api, job, 0, camp="against", teach=True)
    api.delete(job)
    assert taught(api, context) == [example | {"camp": "against"}]


def test_a_keyed_correction_is_one_example_and_leaves_the_others(api):
    pair = {"context": "A keyed pair", "x": "It is good", "y": "It is bad", "relation": "opposed"}
    api.post("/examples", json={"model": "doge", "examples": [pair, pair]})

    def correct(withdrawn=False, **changes):
        body = {"model": "doge", "example": pair | changes, "withdrawn": withdrawn}
        return api.put("/corrections", json=body).json()["id"]

    with ThreadPoolExecutor(4) as pool:
        assert len(set(pool.map(lambda _: correct(relation="aligned"), range(8)))) == 1
    swapped = {"x": pair["y"], "y": pair["x"], "relation": "unrelated"}
    correct(**swapped)
    assert taught(api, "A keyed pair") == [pair | swapped, pair, pair]
    assert [correct(withdrawn=True) for _ in range(2)] == [None, None]
    assert taught(api, "A keyed pair") == [pair, pair]


def test_keyed_corrections_to_a_documents_links_add_up(http):
    for source, kind in ((1, "support"), (2, "support"), (2, "attack")):
        links = [{"source": source, "target": 0, "type": kind}]
        example = {"propositions": [*"xyz"], "relations": links}
        http.put("/corrections", json={"model": "ecase", "example": example}).raise_for_status()
    stored = (each["example"] for each in http.get("/examples?model=ecase").json()["items"])
    kept = [each["relations"][0] for each in stored if each["propositions"] == [*"xyz"]]
    assert [(each["source"], each["type"]) for each in kept] == [(2, "attack"), (1, "support")]


def test_an_audit_is_blind_extends_and_ignores_the_rows_that_the_user_picked(api):
    texts = [f"{text} {number}" if text else "" for number in range(10) for text in TEXTS]
    job = sorted_table(api, texts)
    truth = ["neutral" if not text else CAMPS[number % 4 > 0] for number, text in enumerate(texts)]

    def audit(count):
        items = api.post(f"{job}/audit", json={"count": count}).json()["items"]
        assert all(row.keys() == {"index", "text", "revision"} for row in items)
        assert all(row["text"] == texts[row["index"]] for row in items)
        return [each["index"] for each in items]

    def label(sample):
        for index in sample:
            put(api, job, index, camp=truth[index])
        return summary(api, job).get("estimates")

    first = audit(15)
    assert label(first[1:]) is None
    early = label(first[:1])
    assert label(
        [index for index in range(60) if index not in first and truth[index] == "for"]
    ) == (early)
    assert "audited on 15 rows" in jobs.result(api, job, "html").text
    whole = audit(1000)
    assert (whole[:15], audit(5), len(whole)) == (first, first[:5], 50)
    for camp, each in label(whole).items():
        assert early[camp]["low"] <= early[camp]["share"] <= early[camp]["high"]
        assert [*each.values()] == pytest.approx([truth.count(camp) / 60] * 3)


def sampled(http, size, count):
    """A job, and its audit's sample."""
    job = sorted_table(http, [f"{TEXTS[number % 5]} {number}" for number in range(size)])
    return job, [row["index"] for row in audit_of(http, job, count)["items"]]


def audit_of(http, job, count):
    return http.post(f"{job}/audit", json={"count": count}).json()


def test_only_labels_that_were_given_blind_count_in_an_audit(http):
    job = sorted_table(http, TEXTS[:5])
    put(http, job, 0, camp="for")
    assert audit_of(http, job, 5)["labels"] == {}
    http.put(f"{job}/rows/1?blind=false", json={"camp": "for"})
    assert (audit_of(http, job, 5)["labels"], summary(http, job)["review"]["audited"]) == ({}, 0)
    reply = http.put(f"{job}/rows/0?blind=true", json={"camp": "against"}).json()
    assert reply == {"index": 0, "text": TEXTS[0], "revision": 2, "correction": {"camp": "against"}}
    http.put(f"{job}/rows/0?blind=false", json={"camp": "for"})
    assert audit_of(http, job, 5)["labels"] == {"0": {"camp": "against"}}


def test_resetting_a_sampled_row_leaves_the_audit_standing(http):
    job, sample = sampled(http, 40, 12)
    for index in sample:
        put(http, job, index, camp="for")
    before = summary(http, job)["estimates"]
    http.delete(f"{job}/rows/{sample[0]}?blind=false")
    assert summary(http, job)["estimates"] == before
    http.delete(f"{job}/rows/{sample[1]}")
    assert "audited on 11 rows" in jobs.result(http, job, "html").text
    assert str(sample[1]) not in audit_of(http, job, 12)["labels"]


def test_a_result_that_was_read_whole_has_exact_shares(http):
    job, sample = sampled(http, 30, 10)
    for index in range(30):
        put(http, job, index, camp="for" if index in sample else "against")
    assert [*summary(http, job)["estimates"]["for"].values()] == pytest.approx([1 / 3] * 3)
    report = jobs.result(http, job, "html").text
    assert ("has read every row" in report, "Quote them" in report) == (True, False)


def test_off_topic_can_become_no_side(http):
    job = sorted_table(http)
    put(http, job, 3, camp="neutral", reason="off_topic")
    for index in (3, 5):
        assert put(http, job, index, camp="neutral", reason="no_side")["reason"] == "no_side"
    assert indexes(http, job, reason="no_side") == [3, 5]


def test_a_change_to_a_row_that_another_has_changed_is_refused(api):
    job = sorted_table(api)

    def change(camp):
        return api.put(f"{job}/rows/0", json={"camp": camp}, headers={"If-Match": '"0"'})

    with ThreadPoolExecutor(3) as pool:
        first, *others = sorted(pool.map(change, CAMPS), key=lambda reply: reply.status_code)
    assert [reply.status_code for reply in others] == [409, 409]
    assert api.delete(f"{job}/rows/0", headers={"If-Match": "0"}).status_code == 409
    assert api.get(f"{job}/rows/0").json() == first.json()
    assert api.delete(f"{job}/rows/0", headers={"If-Match": "1"}).json()["revision"] == 2


@pytest.mark.parametrize(
    ("method", "path", "body"),
    [
        ("PUT", "/rows/0", {"camp": "for"}),
        ("POST", "/audit", {"count": 1}),
        ("PATCH", "", {"name": "a"}),
    ],
)
def test_a_job_that_someone_has_worked_on_is_kept_until_it_is_released(http, method, path, body):
    job = sorted_table(http)
    assert http.patch(job, json={"group_by": "Ward"}).json()["expires_at"]
    http.request(method, job + path, json=body).raise_for_status()
    assert http.get(job).json()["expires_at"] is None
    assert http.patch(job, json={"keep": False}).json()["expires_at"]


def test_a_job_is_named_renamed_kept_and_grouped(api):
    job = sorted_table(api)
    listed = api.get("/jobs").json()["items"][0]
    assert (listed["name"], listed["column"], listed["keep"]) == ("survey.csv", "Comment", False)
    changed = api.patch(job, json={"name": "<b>Mine</b>", "keep": True, "group_by": "1"}).json()
    assert [changed[key] for key in ("name", "expires_at", "group_by")] == [
        "<b>Mine</b>",
        None,
        "Ward",
    ]
    assert indexes(api, job, group="South") == [1, 3, 5]
    api.patch(job, json={"group_by": "Comment"})
    assert indexes(api, job, group="(blank)") == [5]
    assert api.patch(job, json={"group_by": None}).json()["name"] == "<b>Mine</b>"
    assert api.get(f"{job}/rows?group=South").status_code == 422
    assert api.delete(f"{job}?only_open=true").status_code == 409
    assert (
        api.get(jobs.submit(api, "polarization", context="Parks", statements=["a"])).json()["name"]
        == "Parks"
    )


def test_each_of_several_questions_has_its_own_review(http):
    job = sorted_table(http, column=["Comment", "Ward"])
    http.patch(job, json={"group_by": "Ward"})
    http.put(f"{job}/rows/0?question=1", json={"excluded": True}).raise_for_status()
    first, second = summary(http, job)["questions"]
    assert ("review" in first, second["review"]["excluded"]) == (False, 1)
    assert indexes(http, job, question=1, group="North", status="unread") == [2, 4]


def test_what_cannot_be_done_is_refused_and_changes_nothing(http):
    job = jobs.submit(http, "polarization", context=CONTEXT, statements=["It is good", " "])
    pairs = jobs.submit(http, "embeddings", context=CONTEXT, texts=["a"])
    before, _ = (jobs.result(http, each).json() for each in (job, pairs))
    for method, path, body, status, phrase in [
        ("PUT", f"{job}/rows/0", {}, 422, "either a label"),
        ("PUT", f"{job}/rows/0", {"camp": "for", "excluded": True}, 422, "either a label"),
        ("PUT", f"{job}/rows/0", {"camp": "maybe"}, 422, "camp must be"),
        ("PUT", f"{job}/rows/0", {"camp": "for", "reason": "no_side"}, 422, "only the camp"),
        ("PUT", f"{job}/rows/0", {"themes": []}, 422, "take no themes"),
        ("PUT", f"{job}/rows/0", {"excluded": True, "teach": True}, 422, "Remove teach"),
        ("PUT", f"{job}/rows/1", {"camp": "for"}, 409, "no answer"),
        ("PUT", f"{job}/rows/2", {"camp": "for"}, 404, "no row"),
        ("PUT", f"{job}/themes/0", {"label": "a"}, 422, "no themes"),
        ("GET", f"{job}/rows?theme=1", None, 422, "no theme"),
        ("GET", f"{job}/rows?question=1", None, 422, "from 0 to 0"),
        ("GET", f"{pairs}/rows", None, 422, "no rows to review"),
        ("POST", f"{job}/audit", {"count": 0}, 422, "count must be"),
        ("PATCH", job, {"name": " "}, 422, "name is blank"),
        ("PATCH", job, {"group_by": "Ward"}, 422, "no table"),
    ]:
        response = http.request(method, path, json=body)
        assert (response.status_code, phrase in response.text) == (status, True), response.text
    assert jobs.result(http, job).json() == before
    assert [row["status"] for row in found(http, job)] == ["unread", "failed"]


def test_a_documents_corrections_are_in_its_result_and_in_every_format(http):
    job = jobs.submit(http, "argument-structure", items=[{"text": DOCUMENT}])
    model = jobs.result(http, job).json()["model"]
    reply = found(http, job)[0] | {"model": model}
    links = [{"source": 0, "target": 1, "type": "attack"}]  # The model has 1 support 0.
    put(http, job, 0, relations=links)
    (graph,) = jobs.result(http, job).json()["results"]
    assert [(each["source"], each["target"]) for each in graph["relations"]] == [(2, 0), (0, 1)]
    assert [each["role"] for each in graph["propositions"]] == ["premise", "claim", "premise"]
    body = {"text": DOCUMENT, "reply": reply, "corrections": links}
    written = {name: http.post(f"/graphs?format={name}", json=body) for name in FORMATS}
    assert {each.status_code for each in written.values()} == {200}
    assert written["json"].json()["relations"] == graph["relations"]
    assert "0 attacks 1" in written["svg"].text
    circle = [*links, {"source": 1, "target": 0, "type": "support"}]
    assert "circle" in http.put(f"{job}/rows/0", json={"relations": circle}).json()["detail"]
    assert http.post("/graphs", json=body | {"text": "Shorter"}).status_code == 422


def test_a_preview_shows_what_there_is_to_choose_from(http, cases):
    def preview(name, content=None, **options):
        file = (name, content or (cases / "files" / name).read_bytes())
        form = {"options": json.dumps(options)}
        return http.post("/tables/preview", data=form, files={"file": file}).json()

    plain = preview("a.csv", b"Ward,Comment\nNorth,It is good\nNorth,It is bad\nSouth,Fine by me\n")
    assert (plain["columns"], plain["rows"][0]) == (["Ward", "Comment"], ["North", "It is good"])
    assert (plain["column"], plain["groupings"], plain["sheets"]) == ("Comment", ["Ward"], [])
    assert preview("a.csv", b"Likes,Fears\nThe park is good,The road is bad\n")["column"] is None
    sheets = preview("sheet-per-question.xlsx")["sheets"]
    assert preview("sheet-per-question.xlsx", sheet=sheets[1])["sheet"] == sheets[1]
    nested = preview("decidim-comments.json")
    assert nested["column"] in nested["columns"]
    assert "not a table" in preview("hyphens.pdf")["detail"]
    assert "file is missing" in http.post("/tables/preview", json={}).json()["detail"]


@pytest.mark.parametrize("is_remote", [False, True], ids=["in process", "over HTTP"])
def test_the_client_reviews_a_job(client, http, tmp_path, is_remote):
    fields = {"context": CONTEXT, "statements": TEXTS[:5]}
    with Client(str(http.base_url)) as remote:
        client = remote if is_remote else client
        with client.job("polarization", fields) as result:
            review = result.review()
            for row in review.audit(5):
                review.correct(row.index, camp="for")
            assert result.summary()["estimates"]["for"] == {"share": 1, "low": 1, "high": 1}
            assert review.withdraw(1)["camp"] == "against"
            assert [row["text"] for row in review.rows(camp="against")] == ["It is bad"]
            result.update(name="Mine")
            assert next(client.jobs()).name == "Mine"
            result.save(tmp_path / "report.html")
            assert "For: 4 statements" in (tmp_path / "report.html").read_text()
            if is_remote:
                result.update(keep=True)
            else:
                with pytest.raises(AntilogyError, match="Teach through a server"):
                    review.correct(0, camp="for", teach=True)
        kept = [job.id for job in client.jobs()]
        assert (result.job.id in kept) == is_remote
    if is_remote:
        with Client(str(http.base_url)) as later:
            assert later.open_job(result.job.id).summary()["camps"]["for"]["count"] == 4
