import numpy as np

from antilogy.analyses.subjects import Space, cores
from antilogy.runtime.numerics import unit


def test_a_point_that_is_like_no_other_of_its_group_is_not_in_its_core():
    points = unit(np.array([[1, 0.1, 0], [1, 0, 0], [0, 0, 1], [0, 1, 0]], np.float32))
    assert cores(points, np.array([0, 0, 0, 1]), least=0.3).tolist() == [0, 0, -1, 1]


def test_a_towns_name_is_the_setting_though_some_write_it_in_lower_case():
    subjects = "buses bins parks rents schools shops taxes roads drains jobs trees dogs".split()
    texts = [
        f"{subject} in {'Ash Vale' if number < 8 else 'ash vale'}"
        for number, subject in enumerate(subjects)
    ]
    assert Space(texts, np.eye(len(texts), dtype=np.float32)).setting == {"ash", "vale"}
