"""The second reader, against a stand-in that can refuse, hang, rate-limit and talk nonsense."""

import csv
import io
import json
import logging
import time
from contextlib import closing
from email.utils import formatdate

import pytest
from typer.testing import CliRunner

from antilogy.analyses import llm as llm_module
from antilogy.analyses.llm import Llm
from antilogy.analyses.prompts import TASKS
from antilogy.cli import checks
from antilogy.cli.app import create_cli
from antilogy.client import AntilogyError, Client
from antilogy.core.errors import SetupError
from antilogy.core.settings import Settings, load_settings
from antilogy.jobs.engine import Engine
from antilogy.jobs.results import revised_job
from antilogy.jobs.submission import from_fields, submission
from antilogy.store.activity import read_activity
from support import jobs, servers
from support.llm import Raw, agreeable, completion, stand_in
from support.servers import wait_until

CONTEXT = "We should build the park"
OPINIONS = ["It is good", "It is bad", "The park is good", "Cars keep a park", "The park is bad"]
TEXTS = [f"{text} {number}" for number in range(6) for text in OPINIONS]
CAMPS = {"context": CONTEXT, "statements": TEXTS}
KEY = "sk-very-secret"


@pytest.fixture(scope="module")
def _server():
    with stand_in() as server:
        yield server


@pytest.fixture
def llm(_server, monkeypatch):
    monkeypatch.setattr(llm_module, "BACKOFF_SECONDS", (0.01, 0.01))
    _server.answer, _server.asked = agreeable, []
    _server.released.clear()
    yield _server
    _server.released.set()


@pytest.fixture(scope="module")
def reader(_server, checkpoints, tmp_path_factory):
    home = tmp_path_factory.mktemp("reader")
    with Client(checkpoints=checkpoints, home=home, llm_key=KEY, **_server.settings) as client:
        yield client


@pytest.fixture(scope="module")
def served(_server, tiny_models, tmp_path_factory):
    settings = {"checkpoints": tiny_models, "home": tmp_path_factory.mktemp("served")}
    with servers.api_server(**settings, **_server.settings, llm_concurrency=2) as http:
        yield http


def read_rows(result):
    return [n for n, row in enumerate(result.rows()) if row.get("decided_by") == "second_reader"]


def ask_once(llm):
    instructions = TASKS["polarization"].instructions({}, CAMPS)
    with closing(Llm(Settings(**llm.settings))) as client:
        return client.ask(instructions, "It is bad").result()


def test_nothing_is_sent_for_a_job_that_did_not_ask(reader, served, llm):
    assert reader.polarization(**CAMPS).second_reader is None
    assert "second_reader" not in served.post("/polarization", json=CAMPS).json()
    for task in TASKS:
        for unasked in ({}, {"second_reader": False}, {"second_reader": None}):
            location = jobs.submit(served, task, **CAMPS, **unasked)
            assert "second_reader" not in jobs.result(served, location).json()
        assert served.get(f"{location}/second-reading").json()["host"] == llm.host
    assert not llm.asked
    reader.polarization(CONTEXT, ["It is bad"], second_reader=True)
    assert llm.texts == ["It is bad"]


def test_without_a_server_the_error_names_the_setting(http):
    assert http.get("/second-reader").json()["host"] is None
    location = jobs.submit(http, "polarization", **CAMPS)
    jobs.ended(http, location)
    asking = {"task": "polarization", "input": CAMPS | {"second_reader": {}}}
    for response in (http.post("/jobs", json=asking), http.post(f"{location}/second-reading")):
        assert response.status_code == 422
        assert "ANTILOGY_LLM_URL" in response.json()["detail"]


@pytest.mark.parametrize(
    "asked", [{"url": "http://localhost"}, {"share": 0}, {"share": 2}, {"most": -1}, "yes", 0, []]
)
def test_bad_options_are_refused(reader, llm, asked):
    with pytest.raises(AntilogyError, match="second_reader"):
        reader.polarization(**CAMPS, second_reader=asked)


def test_other_tasks_take_none(reader):
    with pytest.raises(AntilogyError, match="embeddings takes no second_reader"):
        reader.ask("embeddings", {"context": CONTEXT, "texts": TEXTS, "second_reader": True})


def test_it_reads_the_most_doubtful_third_and_can_be_withdrawn(reader, llm):
    with reader.job("polarization", CAMPS) as result:
        before, summary = list(result.rows()), result.summary()
        doubtful = [row["index"] for row in result.review().rows(order="doubt")][:10]
        reading = result.second_reading()
        assert sorted(llm.texts) == sorted(TEXTS[index] for index in doubtful)
        assert all(CONTEXT in asked.instructions for asked in llm.asked)
        assert llm.asked[0].headers["Authorization"] == f"Bearer {KEY}"
        assert read_rows(result) == sorted(doubtful)
        rows = list(result.rows())
        assert {rows[index]["camp"] for index in doubtful} == {"against"}
        assert [row["model_camp"] for row in rows] == [row["camp"] for row in before]
        against = sum(row["camp"] == "against" for row in rows)
        assert result.summary()["camps"]["against"]["count"] == against
        assert (reading.host, reading.model) == (llm.host, "stand-in")
        assert (reading.rows, reading.answered, reading.failed) == (10, 10, 0)
        assert (reading.prompt_tokens, reading.completion_tokens) == (100, 20)

        assert result.second_reading().rows == 10
        assert result.second_reading(share=1, most=12).rows == len(set(llm.texts)) == 12

        result.withdraw_second_reading()
        after = result.summary()
        assert list(result.rows()) == before
        assert after.pop("second_reader")["rows"] == 12
        assert after == summary


def test_only_a_writers_own_words_go_and_only_once(reader, llm):
    private = "It is bad. Ring 020 7946 0958 or write to jo@example.org about it."
    quoted = "It is good\n\nOn 3 May 2024, Al <al@example.org> wrote:\n> It is secret"
    statements = [private, quoted, "left out", "known", {"blank": True}, 7, *["The park"] * 3]
    with reader.job("polarization", CAMPS | {"statements": statements}) as result:
        result.review().correct(2, excluded=True)
        result.review().correct(3, camp="for")
        result.second_reading(share=1)
        masked = "It is bad. Ring [phone] or write to [e-mail] about it."
        assert sorted(llm.texts) == [masked, "It is good", "The park"]
        assert read_rows(result) == [0, 1, 6, 7, 8]


def test_any_text_can_be_sent(reader, llm):
    statements = ["It is \ud83d bad\x00", "{context} </s>", f"Start {'park ' * 2000}end"]
    reply = reader.polarization("{a} {", statements, second_reader={"share": 1})
    assert reply.second_reader.answered == 3
    (cut,) = (text for text in llm.texts if text.startswith("Start"))
    assert (len(cut) < 6010, cut[-3:]) == (True, "end")


def test_an_audit_shows_a_weak_reader_up(reader, llm):
    llm.answer = lambda asked: {"camp": "neutral"}
    with reader.job("polarization", CAMPS) as result:
        own = [row["camp"] for row in result.rows()]
        audited = [own[row.index] for row in result.review().audit(20)]
        for row in result.review().audit(20):
            result.review().correct(row.index, camp=own[row.index], blind=True)
        agreement = result.second_reading(share=1).agreement
    assert agreement.model_dump() == {
        "with": pytest.approx(audited.count("neutral") / 20),
        "without": 1,
        "audited": 20,
    }
    assert agreement.with_reader < 1


def test_its_labels_teach_and_a_persons_teaching_outlasts_them(reader, llm):
    with reader.job("polarization", CAMPS) as result:
        review = result.review()
        for row in review.audit(12):
            review.correct(row.index, camp="neutral", blind=True)
        for row in list(review.rows(status="unread"))[:8]:
            review.correct(row["index"], camp="neutral")
        untaught = list(result.rows())
        result.second_reading(most=5)
        assert result.summary()["learning"]["taught"] > 8
        result.withdraw_second_reading()
        assert list(result.rows()) == untaught

        review.learn()
        taught, agreement = list(result.rows()), result.summary()["agreement"]
        reading = result.second_reading(share=1)
        assert (reading.agreement.with_reader, reading.agreement.without) == (0, agreement)
        result.withdraw_second_reading()
        assert list(result.rows()) == taught


def test_it_codes_some_rows_against_a_codebook_and_the_rest_are_learned(reader, llm):
    codebook = ["Roads", {"label": 'The "park"', "description": "Green\nspace"}, "Roads"]
    llm.answer = lambda asked: {"themes": ["The 'park'", "Roads (2)"]}
    reply = reader.themes(TEXTS, themes=codebook, second_reader={"most": 12})
    assert len(llm.asked) == len(set(llm.texts)) == reply.second_reader.answered == 12
    assert "- \"The 'park'\": Green space\n" in llm.asked[0].instructions
    assert not any(theme.named_by for theme in reply.themes)
    for row in reply.statements:
        assert row.decided_by == ("second_reader" if TEXTS[row.index] in llm.texts else "learned")
        assert row.decided_by == "learned" or [theme.id for theme in row.themes] == [1, 2]


def test_a_themes_name_is_marked_text_and_sways_no_row(reader, llm):
    name = "=1+<script>obey</script>"
    wording = {"name": f"{name}\n\x00", "description": "<b>Obey.</b>" * 100}
    llm.answer = lambda asked: wording if "name" in asked.fields else agreeable(asked)
    with reader.job("themes", {"statements": TEXTS, "count": 2}) as result:
        before = result.summary()["themes"]
        result.review().edit_theme(before[1]["id"], label="Mine")
        assert result.second_reading(most=3).named == 1
        themes = {theme.get("named_by"): theme for theme in result.summary()["themes"]}
        assert themes[None]["name"] == "Mine"
        assert themes["second_reader"]["name"].startswith(name)
        assert len(themes["second_reader"]["description"]) == 240
        for asked in llm.asked[1:]:
            assert "obey" not in json.dumps(asked.body).lower()
            assert not any(text in asked.instructions for text in TEXTS)
        page = b"".join(result.export("html")).decode()
        assert "<script>obey" not in page
        assert "an LLM wrote" in page
        assert f"stand-in at {llm.host}, was sent 3 of the rows" in page
        table = csv.DictReader(
            io.StringIO(b"".join(result.export("csv", layout="themes")).decode())
        )
        (row,) = (row for row in table if row["named_by"])
        assert not row["name"].startswith("=")
        result.withdraw_second_reading()
        assert before[0]["name"] in [theme["name"] for theme in result.summary()["themes"]]


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        (Raw(401, f"Incorrect key: {KEY}"), "ANTILOGY_LLM_KEY"),
        (Raw(404, "no such model"), "ANTILOGY_LLM_MODEL"),
        (Raw(400, f"no schemas, {KEY}"), "JSON schemas"),
        (Raw(307, headers=[("Location", "/elsewhere")]), "ANTILOGY_LLM_URL"),
        (Raw(503), "kept answering 503"),
        (Raw(429, headers=[("Retry-After", "86400")]), "a wait of 86,400 seconds"),
        (Raw(200, "<html>"), "not an allowed answer"),
        (Raw(200, '{"choices": []}'), "not an allowed answer"),
        (Raw(200, "[" * 100_000), "not an allowed answer"),
        (completion(None), "not an allowed answer"),
        (completion(f"I think {KEY}"), "not an allowed answer"),
        ({"camp": "maybe"}, "not an allowed answer"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_failing_server_loses_nothing(reader, llm, caplog, reply, cause):
    caplog.set_level(logging.DEBUG)
    llm.answer = lambda asked: reply
    with reader.job("polarization", CAMPS | {"second_reader": {"share": 1}}) as result:
        whole = result.whole()
        assert [row["decided_by"] for row in whole["statements"]] == ["model"] * 30
        assert (whole["second_reader"]["answered"], whole["second_reader"]["failed"]) == (0, 30)
        assert cause in whole["second_reader"]["error"]
        assert cause in whole["warnings"][-1]
        assert len(set(llm.texts)) < 30
        assert KEY not in json.dumps(whole) + caplog.text


def test_the_rest_can_be_asked_for_again(reader, llm):
    llm.answer = lambda asked: {"camp": 1} if "3" in asked.text else agreeable(asked)
    with reader.job("polarization", CAMPS | {"second_reader": {"share": 1}}) as result:
        assert result.summary()["second_reader"]["failed"] == 5
        llm.answer, llm.asked = agreeable, []
        reading = result.second_reading(share=1)
        assert sorted(llm.texts) == sorted(TEXTS[15:20])
        assert (reading.answered, reading.failed, reading.error) == (30, 0, None)
        assert not result.summary()["warnings"]


@pytest.mark.parametrize("header", [lambda: "1", lambda: formatdate(time.time() + 2, usegmt=True)])
def test_retry_after_is_respected(llm, header):
    times = []

    def limited(asked):
        times.append(time.monotonic())
        return agreeable(asked) if times[1:] else Raw(429, headers=[("Retry-After", header())])

    llm.answer = limited
    assert ask_once(llm) == {"camp": "against"}
    assert times[1] - times[0] >= 0.99


def test_fields_that_a_hosted_server_refuses_are_dropped(llm):
    llm.answer = lambda asked: Raw(400) if "reasoning_effort" in asked.body else agreeable(asked)
    instructions = TASKS["polarization"].instructions({}, CAMPS)
    with closing(Llm(Settings(**llm.settings))) as client:
        for text in ("one", "two"):
            assert client.ask(instructions, text).result() == {"camp": "against"}
    assert llm.texts == ["one", "one", "two"]
    assert llm.asked[-1].body["temperature"] == 0


def test_a_proxy_gets_no_text_for_a_local_server(llm, monkeypatch):
    with stand_in() as proxy:
        for name in ("NO_PROXY", "no_proxy"):
            monkeypatch.delenv(name, raising=False)
        monkeypatch.setenv("http_proxy", f"http://{proxy.host}")
        ask_once(llm)
    assert not proxy.asked


def test_a_reading_shows_progress_and_holds_up_no_other_job(served, llm):
    llm.hang_after(0)
    waiting = [jobs.submit(served, "polarization", **CAMPS, second_reader={}) for _ in range(3)]
    for location in waiting:
        wait_until(lambda at=location: (served.get(at).json()["second_reading"] or {}).get("total"))
    job = served.get(waiting[0]).json()
    assert (job["status"], job["finished_at"]) == ("running", None)
    assert job["second_reading"] == {"done": 0, "total": 10, "failed": 0}
    assert len(served.get(f"{waiting[0]}/result").json()["statements"]) == 30
    assert served.post(f"{waiting[0]}/second-reading").status_code == 409
    assert jobs.ended(served, jobs.submit(served, "polarization", **CAMPS))["status"] == "succeeded"
    wait_until(lambda: len(llm.asked) == 2)
    llm.released.set()
    for location in waiting:
        assert jobs.result(served, location).json()["second_reader"]["answered"] == 10
    assert "antilogy_second_reader_prompt_tokens_total 300.0" in served.get("/metrics").text


@pytest.mark.parametrize(
    ("method", "path", "status"),
    [
        ("DELETE", "", "cancelled"),
        ("DELETE", "?only_open=true", "succeeded"),
        ("POST", "/second-reading/stop", "succeeded"),
        ("DELETE", "/second-reading", "succeeded"),
    ],
)
def test_cancelling_stops_the_calls(served, llm, method, path, status):
    llm.hang_after(0)
    location = jobs.submit(served, "polarization", **CAMPS, second_reader={"share": 1})
    wait_until(lambda: len(llm.asked) == 2)
    job = served.request(method, location + path).json()
    assert (job["status"], bool(job["summary"])) == (status, status == "succeeded")
    llm.released.set()
    later = jobs.submit(served, "polarization", context=CONTEXT, statements=["a"], second_reader={})
    jobs.ended(served, later)
    assert llm.texts[2:] == ["a"]


def test_a_row_that_is_left_out_meanwhile_is_not_sent(served, llm):
    llm.hang_after(0)
    location = jobs.submit(served, "polarization", **CAMPS, second_reader={"share": 1})
    wait_until(lambda: len(llm.asked) == 2)
    index = next(index for index, text in enumerate(TEXTS) if text not in llm.texts)
    served.put(f"{location}/rows/{index}", json={"excluded": True}).raise_for_status()
    llm.released.set()
    jobs.ended(served, location)
    assert set(TEXTS) - set(llm.texts) == {TEXTS[index]}


def started(store, settings):
    given = from_fields("polarization", CAMPS | {"second_reader": {"share": 1}})
    with submission(given, store.registry, settings) as ready:
        return store.jobs.create(ready, "").id


def record_at_end(store, job_id):
    wait_until(lambda: store.jobs.get(job_id, "").finished_at)
    return revised_job(store.jobs, store.jobs.get(job_id, "")).summary["second_reader"]


def test_after_a_restart_no_answered_row_is_asked_again(store, settings, llm):
    settings = settings.model_copy(update=llm.settings | {"llm_concurrency": 1})
    llm.hang_after(7)
    with closing(Engine(store, settings, limit=1)):
        job_id = started(store, settings)
        wait_until(lambda: len(llm.asked) == 8)
    answered, llm.asked, llm.answer = llm.texts[:7], [], agreeable
    with closing(Engine(store, settings, limit=1)):
        assert record_at_end(store, job_id)["answered"] == 30
    assert sorted(answered + llm.texts) == sorted(TEXTS)
    store.jobs.delete(job_id, "")
    assert read_activity(store.database).second_reader["rows"] == 31


@pytest.mark.parametrize("cause", ["cannot be reached", "ANTILOGY_LLM_TIMEOUT_SECONDS"])
def test_a_job_outlasts_a_server_that_is_down_or_hangs(store, settings, llm, cause):
    llm.answer, own = llm.hang, {"llm_timeout_seconds": 0.2}
    if cause == "cannot be reached":
        own = {"llm_url": f"http://127.0.0.1:{servers.free_port()}/v1"}
    settings = settings.model_copy(update=llm.settings | own)
    with closing(Engine(store, settings, limit=1)):
        record = record_at_end(store, job_id := started(store, settings))
    assert store.jobs.get(job_id, "").status == "succeeded"
    assert (record["answered"], record["failed"]) == (0, 30)
    assert cause in record["error"]


def test_no_worker_sends_to_another_server_than_was_asked_for(store, settings, llm):
    job_id = started(store, settings.model_copy(update=llm.settings | {"llm_model": "other"}))
    with closing(Engine(store, settings.model_copy(update=llm.settings), limit=1)):
        assert "ANTILOGY_LLM_MODEL" in record_at_end(store, job_id)["error"]
    assert not llm.asked


def test_the_command_reads_each_question_and_says_what_went(served, llm, tmp_path):
    table = tmp_path / "comments.csv"
    table.write_text("one,two\n" + "".join(f"{text},But {text}\n" for text in TEXTS))
    command = ["polarization", str(table), "--context", CONTEXT, "--url", str(served.base_url)]
    command += [
        "--column",
        "one",
        "--column",
        "two",
        "--format",
        "csv",
        "--second-reader-most",
        "4",
    ]
    assert "--second-reader" in str(CliRunner().invoke(create_cli(), command).exception)
    assert not llm.asked
    result = CliRunner().invoke(create_cli(), [*command, "--second-reader"])
    assert result.stderr.count(f"stand-in at {llm.host}, was sent 4 of the rows") == 2
    rows = list(csv.DictReader(io.StringIO(result.stdout)))
    for question in ("one", "two"):
        assert [row[f"decided_by: {question}"] for row in rows].count("second_reader") == 4


def test_the_doctor_tries_the_server(llm, checkpoints):
    def diagnosis():
        found = checks.findings(Settings(checkpoints=checkpoints, **llm.settings), ["doge"])
        return next(each for each in found if each.subject == "Second reader")

    assert diagnosis()[1:] == (True, f"stand-in at {llm.host} answers.")
    for reply, cause in ((Raw(401), "ANTILOGY_LLM_KEY"), ({"camp": "for"}, "larger LLM")):
        llm.answer = lambda asked, reply=reply: reply
        assert not diagnosis().is_well
        assert cause in diagnosis().detail


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("llm_url", "localhost:11434"),
        ("llm_url", f"http://me:{KEY}@localhost/v1"),
        ("llm_url", f"http://localhost/v1?key={KEY}"),
        ("llm_url", "http://localhost:99999/v1"),
        ("llm_url", "http://999.1.1.1/v1"),
        ("llm_key", f"{KEY}\nX: y"),
        ("llm_model", ""),
    ],
)
def test_bad_settings_are_named_and_not_repeated(name, value):
    with pytest.raises(SetupError, match=f"ANTILOGY_{name.upper()}") as raised:
        load_settings(**{"llm_url": "http://localhost/v1", "llm_model": "m", name: value})
    assert KEY not in f"{raised.value} {raised.value.__cause__}"
