import numpy as np

from antilogy.analyses.subjects import cores
from antilogy.runtime.numerics import unit


def test_a_point_that_is_like_no_other_of_its_group_is_not_in_its_core():
    points = unit(np.array([[1, 0.1, 0], [1, 0, 0], [0, 0, 1], [0, 1, 0]], np.float32))
    assert cores(points, np.array([0, 0, 0, 1]), least=0.3).tolist() == [0, 0, -1, 1]
