import numpy as np
import pytest
from sklearn.metrics import silhouette_score

from antilogy.analyses.subjects import Space, cores, silhouette
from antilogy.runtime.numerics import unit


def test_a_point_that_is_like_no_other_of_its_group_is_not_in_its_core():
    points = unit(np.array([[1, 0.1, 0], [1, 0, 0], [0, 0, 1], [0, 1, 0]], np.float32))
    assert cores(points, np.array([0, 0, 0, 1]), least=0.3).tolist() == [0, 0, -1, 1]


def test_a_towns_name_is_the_setting_though_some_write_it_in_lower_case():
    subjects = ["buses", "bins", "parks", "rents", "schools", "shops"]
    subjects += ["taxes", "roads", "drains", "jobs", "trees", "dogs"]
    texts = [
        f"{subject} in {'Ash Vale' if number < 8 else 'ash vale'}"
        for number, subject in enumerate(subjects)
    ]
    assert Space(texts, np.eye(len(texts), dtype=np.float32)).setting == {"ash", "vale"}


def test_the_silhouette_is_scikit_learns():
    points, labels = unit(np.random.default_rng(0).normal(size=(9, 4))), np.array([0, 3] * 4 + [1])
    expected = silhouette_score(points, labels, metric="cosine")
    assert silhouette(points, labels) == pytest.approx(expected, abs=1e-5)
