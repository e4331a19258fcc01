"""The bundled models on everyday text. The first run downloads their backbone."""

import re
from pathlib import Path

import pytest

from antilogy.client import Client
from antilogy.training.evaluation import probes
from antilogy.training.evaluation.dichotomy import DogeJudge, verdict_accuracy, verdict_recall
from antilogy.training.evaluation.structure import EcaseJudge
from support.replies import close_to

ROOT = Path(__file__).parents[1]
STREET = "The town should close Market Street to cars."


@pytest.fixture(scope="module")
def bundled(tmp_path_factory):
    with Client(home=tmp_path_factory.mktemp("bundled")) as client:
        yield client


@pytest.mark.parametrize("form", ["claim", "question", "topic", "capitals"])
def test_everyday_groups(bundled, cases, form):
    rows = DogeJudge(bundled, "doge", has_heads=True).verdicts(probes.everyday_groups(cases)[form])
    assert verdict_recall(rows).value >= 65


def test_everyday_pairs(bundled, cases):
    rows = DogeJudge(bundled, "doge", has_heads=True).verdicts(probes.everyday_pairs(cases))
    assert verdict_accuracy(rows).value >= 80


def test_everyday_documents(bundled, cases):
    assert EcaseJudge(bundled, "ecase").from_raw_text(probes.everyday_documents(cases)).value >= 60


def test_support_attack_and_no_argument(bundled):
    text = (
        "We should replace the boiler because it broke down three times. But a new one is too dear."
    )
    links = bundled.argument_structure(text).relations
    assert [(r.source, r.target, r.type) for r in links] == [(1, 0, "support"), (2, 0, "attack")]
    assert (
        bundled.argument_structure("We met at ten. Tea was served. The room faces east.").relations
        == []
    )


def test_both_backends_agree(bundled):
    def ask(client):
        pair = client.dichotomy(
            STREET, "Children could cross safely.", "Traders would suffer. " * 60
        )
        graph = client.argument_structure("Close it, because the air is foul. " * 40, threshold=0.9)
        return pair.model_dump(), graph.model_dump()

    with Client(backend="torch") as on_torch:
        assert list(ask(bundled)) == close_to(list(ask(on_torch)))


def test_the_python_in_the_docs_runs(bundled, monkeypatch, capsys):
    monkeypatch.setattr(Client, "close", lambda _: None)
    for block in re.findall(r"```python\n(.*?)```", (ROOT / "docs/python.md").read_text(), re.S):
        exec(block.replace("from antilogy.client import Client", ""), {"Client": lambda: bundled})
    monkeypatch.undo()
    assert capsys.readouterr().out.startswith("opposed")
