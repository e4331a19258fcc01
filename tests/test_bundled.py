"""The bundled models on everyday text. The first run downloads their backbone."""

import csv
import json
import re
from pathlib import Path

import pytest

from antilogy.client import Client
from antilogy.formats.graphs.trees import trees
from antilogy.training.evaluation import testsets
from antilogy.training.evaluation.dichotomy import DogeJudge, verdict_accuracy, verdict_recall
from antilogy.training.evaluation.structure import EcaseJudge
from support import servers, surface
from support.released import assert_kept, stored, unranked
from support.replies import close_to

ROOT = Path(__file__).parents[1]
STREET = "The town should close Market Street to cars."


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    return tmp_path_factory.mktemp("bundled")


@pytest.fixture(scope="module")
def bundled(built):
    with Client(home=built, device="cpu", cache_bytes=0) as client:
        yield client


@pytest.mark.parametrize("form", ["claim", "question", "topic", "capitals"])
def test_everyday_groups(bundled, cases, form):
    rows = DogeJudge(bundled, "doge", has_heads=True).verdicts(
        testsets.everyday_groups(cases)[form]
    )
    assert verdict_recall(rows).value >= 65


def test_everyday_pairs(bundled, cases):
    rows = DogeJudge(bundled, "doge", has_heads=True).verdicts(testsets.everyday_pairs(cases))
    assert verdict_accuracy(rows).value >= 80


def test_everyday_documents(bundled, cases):
    [link_f1] = EcaseJudge(bundled, "ecase").from_raw_text(testsets.everyday_documents(cases))
    assert link_f1.value >= 60


def test_support_attack_and_no_argument(bundled):
    text = (
        "We should replace the boiler because it broke down three times. But a new one is too dear."
    )
    links = [link for link in bundled.argument_structure(text).relations if link.probability > 0.3]
    assert [(r.source, r.target, r.type) for r in links] == [(1, 0, "support"), (2, 0, "attack")]
    assert (
        bundled.argument_structure("We met at ten. Tea was served. The room faces east.").relations
        == []
    )


def test_an_opinion_piece_leads_to_its_thesis_and_its_objections_attack_it(bundled, cases):
    graph = bundled.argument_structure((cases / "opinion-piece.txt").read_text("utf-8"))
    texts = [each.text for each in graph.propositions]
    assert all(re.search("free|abolish bus fares", texts[each]) for each in graph.theses)
    theses = trees(graph)[: len(graph.theses)]
    assert sum(1 + each.count() for each in theses) >= 0.6 * len(texts)
    attacks = [r.source for r in graph.relations if r.type == "attack" and r.target in graph.theses]
    assert {"Opponents", "Others", "A"} <= {texts[each].split()[0] for each in attacks}


def test_onnx_is_pytorch_in_fp32_and_near_it_in_int8(bundled, built):
    def short(client):
        pair = client.dichotomy(
            STREET, "Children could cross safely.", "Traders would suffer. " * 60
        )
        graph = client.argument_structure("Close it, because the air is foul. But shops may fail.")
        return [pair.model_dump(), graph.model_dump()]

    def long(client):
        text = "Close it, because the air is foul. " * 40
        return client.argument_structure(text, threshold=0.9).model_dump()

    with Client(home=built, backend="torch") as on_torch:
        expected = [short(on_torch), long(on_torch)]
    with Client(home=built, precision="fp32") as exact:
        assert [short(exact), long(exact)] == close_to(expected)
    assert short(bundled) == close_to(expected[0], 0.05)


def test_each_passes_its_int8_check_on_this_machine(bundled, built):
    surface.answers(bundled)
    bundled.evidence(draft="The hall is old.", sources=[{"id": 1, "text": "The hall is new."}])
    assert [path.parent.name[-4:] for path in built.glob("built/*/passed-*")] == ["int8"] * 4


def test_each_checkpoint_answers_as_it_did_when_it_was_bundled(bundled):
    """Within what int8 varies from one CPU to another."""
    recorded = stored("bundled")
    for digest, answers in surface.answers(bundled).items():
        assert_kept(unranked(recorded[digest]), unranked(answers), 0.05)


def test_remarks_on_other_subjects_take_no_side(bundled, cases):
    for kind, group, _ in testsets.hard_stances(cases / "hard-stances.jsonl"):
        if kind == "off topic":
            reply = bundled.polarization(group.context, [group.statements[0].text])
            assert (reply.statements[0].reason, reply.addressed) == ("off_topic", 0), group


def test_a_fact_about_another_thing_contradicts_nothing(bundled):
    claim = "The bridge opened in 2019."
    other, same = (
        bundled.dichotomy(claim, claim, text)
        for text in ("The tunnel opened in 2021.", "The bridge opened in 2021.")
    )
    assert (other.relation, same.relation) == ("unrelated", "opposed")
    assert other.same_point < 0.5 < same.same_point


def test_a_draft_is_held_to_the_figures_and_structure_of_its_source(bundled):
    source = (
        "The hall cost £4.2 million. The work took 50 days.\n\n"
        "## What is not covered\n\n- Flood damage\n- Theft"
    )
    draft = "The hall cost £4.2 billion. Flood damage is covered. The work took three months."
    *wrong, late = bundled.evidence(draft=draft, sources=[{"id": 1, "text": source}]).results
    assert [claim.verdict for claim in wrong] == ["contradicted"] * 2
    assert late.supporting == []


def test_opposite_recommendations_are_found(bundled):
    verdicts = ["I recommend accepting it.", "I vote for rejection."]
    reviews = [{"id": end, "text": f"The paper studies attention. {end}"} for end in verdicts]
    reply = bundled.contradictions(reviews, context="The paper should be accepted.")
    assert [[pair.x.text, pair.y.text] for pair in reply.results] == [verdicts]
    assert [source.stance > 0 for source in reply.sources] == [True, False]


def test_non_answers_in_a_survey_are_not_quoted(bundled, built, cases, tmp_path):
    survey, outputs = cases / "files/non-answers.csv", [tmp_path / "a.json", tmp_path / "a.html"]
    flags = ["--context", STREET, *(f"--output={each}" for each in outputs)]
    result = servers.antilogy("polarization", survey, *flags, home=built)
    rows = json.loads(outputs[0].read_text())
    assert [row["camp"] for row in rows if row["reason"] == "no_answer"] == ["neutral"] * 8
    assert "8  (non-answers)\n" in result.stdout
    assert "includes 8 non-answers" in outputs[1].read_text()


@pytest.mark.parametrize("name", ["small-set", "signature", "links"])
def test_a_small_set_keeps_its_plain_themes(bundled, cases, name):
    subjects, texts = small_set(cases, name)
    found = [row.themes[0].id for row in bundled.themes(texts).statements]
    assert len(set(zip(subjects, found, strict=True))) == len(set(found)) == len(set(subjects))


def test_a_theme_that_lumps_two_subjects_is_split_in_two(bundled, cases):
    subjects, texts = small_set(cases, "small-set")
    with bundled.job("themes", {"statements": texts, "themes": ["Services"]}) as job:
        review = job.review()
        for index, subject in enumerate(subjects):
            review.correct(index, themes=[0] * (subject in ("bus", "library")))
        assert [part["count"] for part in review.split_theme(0)] == [6, 6]


def small_set(cases, name):
    with (cases / "comments" / f"{name}.csv").open(encoding="utf-8") as file:
        _, *rows = csv.reader(file)
    return zip(*rows, strict=True)


def test_in_int8_a_document_does_not_depend_on_its_batch(bundled):
    documents = [
        {"text": f"{who} should {what} it, because the air is foul. But shops may fail."}
        for who in ("We", "You", "The town council")
        for what in ("close", "pave")
    ]
    alone = [
        bundled.argument_structure(each["text"]).model_dump()["relations"] for each in documents
    ]
    with bundled.job("argument-structure", {"items": documents}) as result:
        assert [row["relations"] for row in result.rows()] == close_to(alone)
    assert all(alone)


def test_the_counterargument_on_the_same_point_comes_first(bundled):
    statements = [
        "Closing it would bring the shops more customers.",
        "Closing it would give us cleaner air.",
    ]
    candidates = [
        "Closing it would be a disaster for trade in our stores.",
        "Closing it would only make pollution worse nearby.",
    ]
    for index, statement in enumerate(statements):
        assert bundled.counterarguments(STREET, statement, candidates).results[0].index == index


def test_the_python_in_the_docs_runs(bundled, monkeypatch, capsys):
    monkeypatch.setattr(Client, "close", lambda _: None)
    pages = "".join(
        (ROOT / "docs" / n).read_text() for n in ("python.md", "how-to/vector-store.md")
    )
    for block in re.findall(r"```python\n(.*?)```", pages, re.S):
        if "input(" not in block:  # That one needs a server and a person.
            code = block.replace("from antilogy.client import Client", "")
            exec(code, {"Client": lambda: bundled})
    monkeypatch.undo()
    printed = capsys.readouterr().out
    assert printed.startswith("opposed")
    assert printed.endswith("disputed ['minutes#12']\n['minutes#12']\n")


def comments(cases, name):
    """The right answers and the texts."""
    with (cases / f"comments/{name}.csv").open(encoding="utf-8", newline="") as file:
        return zip(*list(csv.reader(file))[1:], strict=True)


@pytest.mark.parametrize(
    ("name", "context", "least"),
    [("bare-opinion", STREET, 11), ("quoted-reply", "Mill Lane should be closed to cars.", 10)],
)
def test_plain_opinions_get_their_camp(bundled, cases, name, context, least):
    right, texts = comments(cases, name)
    camps = [row.camp for row in bundled.polarization(context, texts).statements]
    assert sum(map(str.__eq__, camps, right)) >= least


def test_a_shared_footer_makes_no_duplicates(bundled, cases):
    _, texts = comments(cases, "false-duplicates")
    reply = bundled.polarization("Staff should be allowed to work from home.", texts)
    assert {row.duplicate_of for row in reply.statements} == {None}


def test_facts_that_clash_are_opposed_and_look_alikes_are_not(bundled, cases):
    pairs = testsets.fact_pairs(cases / "fact-pairs.jsonl")
    clashes, others, _ = DogeJudge(bundled, "doge", has_heads=True).clashes(pairs)
    assert clashes.value >= 100 * 6 / 8
    assert others.value >= 100 * 7 / 8
