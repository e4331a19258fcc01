import pytest

from antilogy.core.errors import DataError
from antilogy.doge.settings import AGAINST, FOR, NEUTRAL
from antilogy.training.corpora import brat, catalogue
from antilogy.training.evaluation import testsets
from support import samples

ESSAY = ["Cafés", "We should build it", "It is good,\nand cheap", ". But", "it is far", "."]
SAVED = {
    "BOM": lambda text: text.encode("utf-8-sig"),
    "UTF-16": lambda text: text.encode("utf-16"),
    "Windows": lambda text: text.replace("\n", "\r\n").encode("cp1252"),
}


def read(folder, name, split="train", **options):
    return catalogue.read(name, samples.write(folder, name, **options), split)


@pytest.mark.parametrize(
    ("name", "context", "camps"),
    [
        ("perspectrum", "Build park 1", {"Good": FOR, "Fine": FOR, "Bad": AGAINST}),
        ("delta-snli", "A man runs. It rains.", {"It is wet.": FOR, "It is dry.": AGAINST}),
        (
            "delta-causal",
            "A café opens. Later, it thrives.",
            {"Rents are low.": FOR, "Rents, alas, rise.": AGAINST},
        ),
        ("argkp", "Parks", {"Good": FOR, "Bad": AGAINST}),
        ("quadruples", "Parks", {"Good": FOR, "Bad": AGAINST, "Cars": NEUTRAL, "Dear": AGAINST}),
    ],
)
def test_groups(tmp_path, name, context, camps):
    (group,) = read(tmp_path, name)
    assert group.context == context
    assert [(each.text, each.camp) for each in group.statements] == list(camps.items())


@pytest.mark.parametrize(
    ("name", "split", "propositions", "support", "attack"),
    [
        ("cdcp", "test", ["Build it.", "It is good.", "It costs less"], [(1, 0), (2, 0)], []),
        ("abstrct", "train", ESSAY, [(2, 1)], [(4, 1)]),
        ("essays", "test", [*ESSAY[:2], ".", *ESSAY[2:]], [(3, 1)], [(5, 1)]),
        (
            "microtexts",
            "test",
            ["Build it.", "It costs,", "but grants pay", "and gifts too.", "Leeds did."],
            [(4, 0)],
            [(1, 0), (2, 1), (3, 1)],
        ),
        ("echr", "train", ["It was late.", "We note this.", "So it fails."], [(0, 2)], []),
        ("ampere", "train", ["Reject.", "It is weak."], [(1, 0)], []),
    ],
)
def test_documents(tmp_path, name, split, propositions, support, attack):
    (document,) = read(tmp_path, name, split)
    assert document.propositions == propositions
    assert [link[:2] for link in document.links if link.type == "support"] == support
    assert [link[:2] for link in document.links if link.type == "attack"] == attack


@pytest.mark.parametrize("way", SAVED)
@pytest.mark.parametrize("name", samples.FILES)
def test_a_file_as_people_save_it_reads_the_same(tmp_path, name, way):
    split = "test" if name == "microtexts" else "train"
    assert read(tmp_path, name, split, save=SAVED[way]) == read(tmp_path, name, split)


@pytest.mark.parametrize("name", samples.FILES)
def test_a_damaged_file_is_named(tmp_path, name):
    with pytest.raises(DataError, match=str(tmp_path / name)):
        read(tmp_path, name, save=lambda text: text[: len(text) * 2 // 3 - 1].encode())


def test_brat_labels_can_be_mapped(tmp_path):
    (tmp_path / "brat").mkdir()
    (tmp_path / "brat/a.txt").write_bytes(samples.ESSAY.encode())
    notes = samples.ESSAY_NOTES.replace("supports", "Backs").replace("attacks", "Echoes")
    (tmp_path / "brat/a.ann").write_text(notes)
    with pytest.raises(DataError, match="Backs is unknown; map it"):
        catalogue.read("brat", tmp_path, "validation")
    labels = {"Backs": "support", "echoes": "none"}
    (document,) = catalogue.read("brat", tmp_path, "validation", labels=labels)
    assert document.links == ((3, 1, "support"),)


def test_brat_offsets_are_checked_against_the_text(tmp_path):
    (tmp_path / "a.txt").write_text("An edit. " + samples.ESSAY)
    (tmp_path / "a.ann").write_text(samples.ESSAY_NOTES)
    with pytest.raises(DataError, match="offsets of T1 do not match"):
        brat.read_document(tmp_path / "a.ann")


def test_a_bad_row_is_named_by_its_line(tmp_path):
    (tmp_path / "groups").mkdir()
    (tmp_path / "groups/train.jsonl").write_text('{"claim": "a"}\n\n{"claim": "b", "pro": []}\n')
    with pytest.raises(DataError, match=r"line 3.*pro is not a known field"):
        catalogue.read("groups", tmp_path, "train")


def test_the_written_data_shares_no_text_with_its_validation_part_or_the_cases(cases):
    def texts(split):
        comments, others, documents = (
            [each for kind in kinds for each in catalogue.read(f"written-{kind}", cases, split)]
            for kinds in (
                (
                    "comments",
                    "distinctions",
                    "languages",
                    "opinions",
                    "replies",
                    "language-replies",
                ),
                ("groups", "pairs", "findings", "points", "language-pairs", "facts"),
                ("documents", "essays", "arguments"),
            )
        )
        groups = comments + others
        # Comments repeat stock phrases such as "N/A".
        texts = {s.text for group in comments for s in group.statements if len(s.text.split()) > 3}
        texts |= {each.text for group in others for each in group.statements}
        # The contexts of facts are topics as common as "Recipe".
        contexts = {group.context for group in groups if len(group.context.split()) > 3}
        return texts | contexts | {each.text for each in documents}

    units = [*testsets.everyday_groups(cases)["claim"], *testsets.everyday_pairs(cases)]
    units += testsets.evidence_pairs(cases / "evidence-pairs.jsonl")
    probed = {text for unit in units for question in unit for text in question[:3]}
    hard = testsets.hard_stances(cases / "hard-stances.jsonl")
    probed |= {text for _, group, _ in hard for text in (group.context, group.statements[0].text)}
    probed |= {document.text for document in testsets.everyday_documents(cases)}
    for path in cases.glob("*fact-pairs.jsonl"):
        probed |= {text for pair in testsets.fact_pairs(path) for text in (pair.x, pair.y)}
    assert texts("train") & (texts("validation") | probed) == set()
