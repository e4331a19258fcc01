import json

from support import servers, tiny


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
    }
    assert ("everyday groups: capitals", "verdict recall") in found
    page = (tmp_path / "report.html").read_text()
    assert "Angles within a context" in page
    assert "t-SNE" in page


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
