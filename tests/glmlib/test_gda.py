import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import stats

from glmlib import GDA


@pytest.mark.parametrize("shared", [True, False])
def test_the_posterior_is_bayes_rule_on_the_classes_gaussians(shared, random):
    y = np.repeat([0, 1, 2], [10, 20, 30])
    X = random.normal(size=(60, 2)) @ [[1, 0.5], [0, 2]] + y[:, None]
    priors, groups = np.bincount(y) / 60, [X[y == label] for label in range(3)]
    covariances = np.array([np.cov(group.T, bias=True) for group in groups])
    if shared:
        covariances[:] = np.average(covariances, axis=0, weights=priors)
    bells = map(stats.multivariate_normal, [group.mean(axis=0) for group in groups], covariances)
    bids = np.column_stack([bell.pdf(X) for bell in bells]) * priors

    model = GDA(shared).fit(X, y)
    assert_allclose(model.covariances_, covariances)
    assert_allclose(model.predict_proba(X), bids / bids.sum(axis=1, keepdims=True))


@pytest.mark.parametrize("shared", [True, False])
def test_many_blocks_of_rows(shared, random):
    X, y = random.normal(size=(20_000, 2)) + 1e3, np.arange(20_000) % 2
    model, covariances = GDA(shared).fit(X, y), [np.cov(X[k::2].T, bias=True) for k in (0, 1)]
    assert_allclose(model.means_, [X[k::2].mean(axis=0) for k in (0, 1)], rtol=1e-12)
    assert_allclose(model.covariances_[0], np.mean(covariances[: 1 + shared], axis=0))
    assert_allclose(model.predict_proba(X)[-3:], model.predict_proba(X[-3:]))


def test_the_fewest_rows_that_will_do():
    assert GDA().fit([0, 2, 9], [0, 0, 1]).covariances_[0] == pytest.approx(2 / 3)
