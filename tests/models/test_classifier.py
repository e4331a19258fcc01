"""The learned layer's classifier, on rows that have no vector."""

import numpy as np
import pytest

from antilogy.analyses.learning.classifier import Classifier
from antilogy.analyses.learning.lessons import Lesson
from antilogy.analyses.themes.classes import ThemeClasses
from antilogy.analyses.themes.tree import ThemeTree
from antilogy.store.rows import EncodedRow, StoredRow

SUBJECTS = ["parking", "libraries", "schools", "housing", "recycling", "swimming"]
FRAMES = ["Spend more on {}", "I worry about {}", "{} matters most", "Fix {} first"]


@pytest.mark.parametrize(
    ("last", "edits"),
    [
        ({"label": "Swimming"}, {}),
        ({"label": "Leisure", "description": "Swimming"}, {}),
        ({"label": "Leisure"}, {"5": {"label": "Swimming"}}),
        ({"label": "A quotation", "label_index": 0, "keywords": ["swimming"]}, {}),
    ],
)
def test_a_theme_without_labels_is_known_by_its_wording(last, edits):
    texts = [frame.format(subject) for subject in SUBJECTS for frame in FRAMES]
    rows = [EncodedRow(StoredRow(n, t, None, {"themes": []}), None) for n, t in enumerate(texts)]
    themes = [*({"label": subject} for subject in SUBJECTS[:-1]), last]
    tree = ThemeTree([theme | {"id": id} for id, theme in enumerate(themes)], edits)
    taught, others = rows[: -len(FRAMES)], rows[-len(FRAMES) :]
    lessons = [Lesson(n, {"themes": [n // len(FRAMES)]}, 1) for n in range(len(taught))]
    found = Classifier(ThemeClasses(tree), rows, taught, lessons).labels(others)
    assert [labels["themes"] for labels in found] == [[5]] * len(FRAMES)


def test_a_doubtful_row_joins_a_users_theme_and_not_a_found_one_or_its_part():
    found = {"label": "A quotation", "label_index": 0, "keywords": []}
    themes = [{"label": "Parks"}, found, found | {"split_from": 0}, found | {"split_from": 1}]
    classes = ThemeClasses(ThemeTree([own | {"id": id} for id, own in enumerate(themes)], {}))
    scores = np.c_[0.3 * np.eye(4), [0.4] * 4]
    assert [labels["themes"] for labels in classes.labels(scores)] == [[0], [], [2], []]
