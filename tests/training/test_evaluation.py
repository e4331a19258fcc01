import json
from collections import Counter

import pytest

from antilogy.training.corpora.examples import Group, Statement
from antilogy.training.evaluation.camps import sampled
from antilogy.training.evaluation.testsets import REAL_TEXT
from support import servers, tiny
from support.llm import stand_in


def evaluate(*arguments, **settings):
    result = servers.antilogy("evaluate", *arguments, "--json", **settings)
    assert result.returncode == 0, result.stderr
    rows = [json.loads(line) for line in result.stdout.splitlines()]
    assert all(row["low"] <= row["value"] <= row["high"] for row in rows)
    return {(row["data"], row["metric"]): row["value"] for row in rows}


def test_a_doge_checkpoint_with_its_report(checkpoints, data, cases, tmp_path):
    options = ("--corpus", "groups", "--cases", cases, "--report", tmp_path / "report.html")
    found = evaluate(checkpoints["doge"], "--data", data, *options)
    assert {metric for name, metric in found if name == "groups (test)"} == {
        *("opposition AUC", "Oppo-Angle", "stance accuracy", "verdict recall"),
        *("DCF", "DCF positive", "DCF negative", "calibration error"),
        *("macro-F1", "off topic left neutral", "non-answers left neutral"),
    }
    assert ("everyday groups: capitals", "verdict recall") in found
    page = (tmp_path / "report.html").read_text()
    assert "Angles within a context" in page
    assert "t-SNE" in page


def test_real_text_beside_the_backbone(adapters, cases, tmp_path):
    texts = {"for": "It is good", "against": "It is bad", "neutral": "Cars keep a park"}
    rows = [{"context": "We should build the park", "text": t, "camp": c} for c, t in texts.items()]
    for name in REAL_TEXT:
        tiny.write_lines(tmp_path / f"checks/{name}.jsonl", rows)
    tiny.write_lines(
        tmp_path / "checks/topics.jsonl", [rows[0], rows[1] | {"text": "The park is good"}]
    )
    result = servers.antilogy("evaluate", adapters["doge"], "--data", tmp_path, "--cases", cases)
    lines = [" ".join(line.split()).partition(" (")[0] for line in result.stdout.splitlines()]
    scores = [float(line.split()[1]) for line in lines if line.startswith("macro-F1")]
    (mean,) = (float(line.split()[2]) for line in lines if line.startswith("real-text score"))
    assert (len(scores), mean) == (6, pytest.approx(sum(scores) / 6, abs=0.1))
    assert "truly against: 1 called for, 0 called against, 0 called neutral" in lines
    assert {"hard stances", "evidence pairs"} <= set(lines)
    assert sum(line.startswith("backbone's macro-F1") for line in lines) == 6


def test_a_second_reader_at_several_shares(checkpoints, tmp_path):
    """Its labels are such that only the LLM can be right, and it fails on one text."""
    camps = {f"It is good {n}": ("neutral", "against")[n % 2] for n in range(10)}
    rows = [{"context": "Build the park", "text": t, "camp": c} for t, c in camps.items()]
    for name in REAL_TEXT:
        tiny.write_lines(tmp_path / f"checks/{name}.jsonl", rows)
    tiny.write_lines(tmp_path / "checks/topics.jsonl", [*rows[:9], rows[9] | {"text": "good"}])
    with stand_in(lambda asked: {"camp": camps.get(asked.text)}) as llm:
        found = evaluate(checkpoints["doge"], "--data", tmp_path, "--second-reader", **llm.settings)
    assert len(llm.asked) == 60
    scores = {metric: value for (name, metric), value in found.items() if name == "real-text score"}
    assert list(scores)[3] == "33% of the rows, 18 calls"
    assert list(scores.values()) == sorted(set(scores.values()))
    assert found["tweets: macro-F1 (failed calls: 0)", "100% of the rows, 10 calls"] == 100
    assert found["topics: macro-F1 (failed calls: 1)", "100% of the rows, 10 calls"] < 100


def test_a_file_is_sampled_evenly_and_repeatably():
    groups = [Group("a", tuple(Statement(str(n), n % 10 == 0) for n in range(500)))]
    (kept,) = sampled(groups)
    assert Counter(each.camp for each in kept.statements) == {0: 120, 1: 50}
    assert [kept] == sampled(groups)


def test_a_served_ecase_over_http(http, data, tmp_path):
    options = (
        "--corpus",
        "documents",
        "--url",
        http.base_url,
        "--report",
        tmp_path / "report.html",
    )
    found = evaluate("ecase", "--data", data, *options)
    assert found["documents (test)", "all-pairs support F1"] > 50
    assert ("documents (test)", "head-given attack F1") in found
    assert "F1 by discourse marker" in (tmp_path / "report.html").read_text()


def test_a_plain_encoder_is_measured_on_its_embeddings_alone(data, tmp_path):
    found = evaluate(tiny.write_backbone(tmp_path, "bert"), "--data", data, "--corpus", "groups")
    assert ("groups (test)", "opposition AUC") in found
    assert ("groups (test)", "stance accuracy") not in found
