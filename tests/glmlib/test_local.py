import numpy as np
import pytest
from numpy.testing import assert_allclose

from glmlib import GLM, LocallyWeightedRegression, RankDeficientError

x = np.linspace(0, 5, 30)
y = np.sin(x)


def test_each_prediction_is_a_weighted_line():
    queries, model = [0.0, 1.3, 6.0], LocallyWeightedRegression(0.5).fit(x, y)
    lines = [np.polyfit(x, y, 1, w=np.exp(-((x - at) ** 2))) for at in queries]  # w is a root
    assert_allclose(model.predict(queries), list(map(np.polyval, lines, queries)))


def test_a_wide_bandwidth_is_least_squares():
    model, line = LocallyWeightedRegression(1e9).fit(x, y), GLM().fit(x, y)
    assert_allclose(model.predict(x), line.predict(x))
    assert model.score(x, y) == pytest.approx(line.score(x, y))


def test_a_line_is_followed_where_every_plain_weight_would_round_to_zero():
    assert LocallyWeightedRegression(1).fit(x, 2 * x).predict([50]) == pytest.approx(100)


def test_refusals():
    with pytest.raises(RankDeficientError, match=r"near row 1.*larger than 0\.1"):
        LocallyWeightedRegression(0.1).fit(x, y).predict([1, 1000])
    with pytest.raises(RankDeficientError, match="column 1 can be computed"):
        LocallyWeightedRegression().fit(np.c_[x, x], y)
    with pytest.raises(ValueError, match="positive number"):
        LocallyWeightedRegression(0).fit(x, y)


def test_the_data_are_copied():
    inputs, outputs = x.copy(), y.copy()
    model = LocallyWeightedRegression().fit(inputs, outputs)
    before = model.predict([2])
    inputs[:15] = outputs[:15] = 0
    assert model.predict([2]) == before
