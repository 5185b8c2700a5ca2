"""Which route a fit takes. The careful one would hide a fault in the quick one."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from glmlib import GLM, ConvergenceError, SoftmaxRegression, solvers
from glmlib.objective import Blockwise


@pytest.mark.parametrize(
    "model", [GLM(), GLM("poisson"), GLM("bernoulli", l2=1), SoftmaxRegression()], ids=repr
)
@pytest.mark.parametrize("shift", [1, 1e3])
def test_ordinary_data_need_no_qr_and_few_hessians(model, shift, monkeypatch, random):
    X = random.normal(size=(20_000, 3)) * [1, 1e-4, 1e4] + [shift, 0, 0]
    y = (X[:, 0] + random.logistic(size=20_000) > shift).astype(int)
    lengths, expansion = [], Blockwise._expansion

    def counted(self, gamma, orders):
        lengths.extend([len(self.problem.y)] * (2 in orders))
        return expansion(self, gamma, orders)

    monkeypatch.setattr(Blockwise, "_expansion", counted)
    monkeypatch.delattr("glmlib.coordinates.triangle")
    model.fit(X, y)
    assert 1 <= lengths.count(20_000) <= 2


@pytest.mark.parametrize("kind", [GLM, SoftmaxRegression])
def test_the_gradient_solver_takes_no_newton_steps(kind, monkeypatch):
    x, y = np.arange(6.0), [0, 1, 0, 0, 1, 1]
    expected = kind().fit(x, y).coef_
    monkeypatch.delattr(solvers, "newton")
    monkeypatch.delattr(solvers, "least_squares")
    assert_allclose(kind(solver="gradient").fit(x, y).coef_, expected)


@pytest.mark.parametrize("width", [1, 10_001])
def test_a_solver_that_stalls_gives_no_fit(width, monkeypatch, random):
    monkeypatch.setattr(solvers, "halved", lambda objective, theta, step: 0 * step)
    with pytest.raises(ConvergenceError):
        GLM("poisson", l2=1, solver="gradient").fit(random.normal(size=(5, width)), range(5))


def test_many_columns(random):
    X, weights = random.normal(size=(300, 40)), random.uniform(1, 2, 300)
    model = GLM("poisson", fit_intercept=False).fit(X, random.poisson(1, 300), weights)
    information = X.T @ np.diag(weights * model.predict(X)) @ X
    assert_allclose(model.covariance_, np.linalg.inv(information), atol=1e-8)


def test_the_inverse_link_has_a_negative_branch():
    x = np.arange(1.0, 6)
    assert_allclose(GLM("gaussian", "inverse").fit(x, -1 / x).predict([8]), -1 / 8)


def test_as_many_rows_as_weights_even_when_they_are_nearly_alike():
    X = np.array([[0, 0], [1, 1], [2, 2 + 1e-7]])
    assert_allclose(GLM().fit(X, [3, 1, 4]).predict(X), [3, 1, 4], rtol=1e-6)
