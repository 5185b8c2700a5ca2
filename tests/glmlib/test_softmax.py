import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from glmlib import GLM, SoftmaxRegression


@given(st.integers(0, 10**6).map(np.random.default_rng), st.sampled_from([0, 3]))
def test_two_class_softmax_is_logistic_regression(random, l2):
    X, y = random.normal(size=(40, 2)), random.permutation(np.arange(40) % 2)
    # Each class holds half of the gap between them, which halves the penalty.
    two, logistic = SoftmaxRegression(l2=2 * l2).fit(X, y), GLM("bernoulli", l2=l2).fit(X, y)
    assert_allclose(two.predict_proba(X)[:, 1], logistic.predict(X))
    assert_allclose(two.coef_, [-logistic.coef_ / 2, logistic.coef_ / 2], atol=1e-10)
    assert two.loglik_ == pytest.approx(logistic.loglik_)


def test_smoothing_spreads_its_share_over_all_classes():
    X = np.eye(4)[:, :3]
    model = SoftmaxRegression(label_smoothing=0.2).fit(X, list("abcd"))
    assert_allclose(model.predict_proba(X), 0.8 * np.eye(4) + 0.05)
    assert model.loglik_ == pytest.approx(4 * np.log(0.85))
    assert list(model.predict(X)) == list("abcd")


def test_a_weight_is_a_repeated_row(random):
    X, y, counts = random.normal(size=(30, 2)), np.arange(30) % 3, random.integers(4, size=30)
    weighted = SoftmaxRegression().fit(X, y, counts)
    many = np.repeat(X, counts, axis=0), np.repeat(y, counts)
    assert_allclose(weighted.coef_, SoftmaxRegression().fit(*many).coef_)
    assert weighted.score(X, y, counts) == pytest.approx(weighted.score(*many))


def test_a_far_outlier_has_no_pull(random):
    x, y = random.normal(size=60), np.arange(60) % 3
    near = SoftmaxRegression().fit(x, y)
    both = SoftmaxRegression().fit([*x, 1e9], [*y, near.predict([1e9])[0]])
    assert_allclose(both.coef_, near.coef_, rtol=1e-6)
