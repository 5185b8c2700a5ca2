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
