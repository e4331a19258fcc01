import pytest

from antilogy.core.errors import DataError
from antilogy.doge.settings import AGAINST, FOR, NEUTRAL
from antilogy.training.corpora import catalogue, comments
from antilogy.training.corpora.examples import Statement
from support.tiny import write_lines

ROW = {"context": "Parks", "text": "More, please", "camp": "for"}


def test_users_own_stances_may_have_other_columns(tmp_path):
    neutral = ROW | {"text": "N/A", "camp": "neutral", "reason": "no_answer", "ward": 3}
    write_lines(tmp_path / "stances/train.jsonl", [ROW, neutral])
    (group,) = catalogue.read("stances", tmp_path, "train")
    assert group.statements == (
        Statement("More, please", FOR),
        Statement("N/A", NEUTRAL, None, "no_answer"),
    )


@pytest.mark.parametrize(
    ("change", "phrase"),
    [({"camp": "pro"}, "camp must be"), ({"reason": "no_side"}, "only a neutral")],
)
def test_a_bad_stance_names_its_line(tmp_path, change, phrase):
    write_lines(tmp_path / "stances/train.jsonl", [ROW, ROW | change])
    with pytest.raises(DataError, match=f"line 2.*{phrase}"):
        catalogue.read("stances", tmp_path, "train")


def test_a_debate_trains_as_one_group_and_is_tested_under_both_claims(tmp_path):
    for split in ("train", "test"):
        rows = [ROW, ROW | {"context": "No parks", "camp": "against"}]
        write_lines(tmp_path / f"room-for-debate/{split}.jsonl", rows)
    (group,) = catalogue.read("room-for-debate", tmp_path, "train")
    assert (group.context, group.reversals) == ("Parks", ("No parks",))
    tested = catalogue.read("room-for-debate", tmp_path, "test")
    assert [each.statements[0].camp for each in tested] == [FOR, AGAINST]


def test_labels_are_joined_with_their_texts(tmp_path, monkeypatch):
    monkeypatch.setattr(comments, "LABELLED", tmp_path)
    labels = [{"claim": "Parks", "against": [comments.reference("No  more\nparks ")]}]
    write_lines(tmp_path / "polis/a.train.jsonl", labels)
    (tmp_path / "polis-more").mkdir()
    (export := tmp_path / "polis-more/a.csv").write_text("comment-body\nNo more parks\n")
    (group,) = catalogue.read("labelled-polis", tmp_path, "train")
    assert group.statements == (Statement("No more parks", AGAINST),)
    export.write_text("comment-body\nAnother text\n")
    with pytest.raises(DataError, match="lacks 1 of the texts"):
        catalogue.read("labelled-polis", tmp_path, "train")
