import mpmath
import numpy as np
import pytest
from numpy.testing import assert_allclose

from glmlib.special import log_sum_exp, softmax, stirling_gap


def test_each_row_is_shifted_by_its_own_largest_score():
    scores = np.array([[800.0, 800.0], [-800.0, -800.0], [0.0, -800.0]])
    assert_allclose(softmax(scores), [[0.5, 0.5], [0.5, 0.5], [1, 0]])
    assert_allclose(log_sum_exp(scores), [800 + np.log(2), np.log(2) - 800, 0])


@pytest.mark.parametrize("n", [1, 999, 1000, 10**15])
def test_the_stirling_gap(n):
    with mpmath.workdps(50):
        exact = mpmath.loggamma(n + 1) - n * mpmath.log(n) + n
    assert stirling_gap(float(n)) == pytest.approx(float(exact), abs=1e-14 if n > 999 else 1e-11)
