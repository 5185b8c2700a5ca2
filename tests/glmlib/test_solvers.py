from itertools import pairwise

import numpy as np
import pytest
from numpy.testing import assert_allclose

from glmlib import Likelihood, solvers
from glmlib.families import bernoulli, gaussian, poisson
from glmlib.solvers import path

COIN = Likelihood(bernoulli, np.ones((4, 1)), [1, 1, 1, 0])


@pytest.mark.parametrize(
    ("solver", "steps"),
    [
        (lambda: solvers.gradient_ascent(COIN, [0], 1.0), 30),
        (lambda: solvers.adaptive_ascent(COIN, [0]), 10),
        (lambda: solvers.newton(COIN, [0]), 5),
        (lambda: solvers.quasi_newton(COIN, [0], COIN.hessian([0])), 7),
        (lambda: solvers.fisher_scoring(COIN, [0]), 5),
        (lambda: solvers.minibatch_ascent(COIN, [0], 1.0, size=4), 30),
    ],
)
def test_each_solver_yields_the_start_and_reaches_the_peak(solver, steps):
    iterates = path(solver(), steps)
    assert iterates[0] == 0
    assert_allclose(iterates[-1], np.log(3), rtol=1e-12)


@pytest.mark.parametrize(("size", "steps"), [(1, 5), (2, 3)])
def test_one_pass_uses_each_row_once(size, steps):
    y = np.arange(1.0, 6)
    likelihood = Likelihood(gaussian, np.eye(5), y)
    assert_allclose(
        path(solvers.minibatch_ascent(likelihood, np.zeros(5), 0.5, size), steps)[-1], y / 2
    )


def test_a_stochastic_step_uses_one_row():
    likelihood = Likelihood(gaussian, np.eye(5), np.ones(5))
    assert np.count_nonzero(path(solvers.stochastic_ascent(likelihood, np.zeros(5), 1), 1)[-1]) == 1


def test_halving_rescues_a_step_that_overshoots():
    assert COIN.value(path(solvers.newton(COIN, [4], halving=False), 1)[-1]) < COIN.value([4])
    assert_allclose(path(solvers.newton(COIN, [4]), 7)[-1], np.log(3))


def test_halving_rescues_a_step_that_overflows():
    likelihood = Likelihood(poisson, [[1]], [1e9])
    assert_allclose(path(solvers.newton(likelihood, [0]), 20)[-1], np.log(1e9))


def test_quasi_newton_takes_the_steps_of_the_bfgs_formula(random):
    X = random.normal(size=(60, 4))
    likelihood = Likelihood(poisson, X, random.poisson(np.exp(X[:, 0] / 2)))
    guess = likelihood.hessian(np.zeros(4))
    iterates = path(solvers.quasi_newton(likelihood, np.zeros(4), guess), 4)  # none forgotten
    for before, after in pairwise(iterates):
        step, change = after - before, likelihood.gradient(after) - likelihood.gradient(before)
        assert_allclose(step, np.linalg.solve(-guess, likelihood.gradient(before)), atol=1e-12)
        guess = guess - np.outer(guess @ step, guess @ step) / (step @ guess @ step)
        guess = guess + np.outer(change, change) / (step @ change)


def test_least_squares_refines_its_answer():
    X = np.vander(np.arange(21.0), 6)
    likelihood, R = Likelihood(gaussian, X, X.sum(axis=1)), np.linalg.qr(X, mode="r")
    iterates = path(solvers.least_squares(likelihood, np.zeros(6), R), 3)
    assert np.abs(iterates[1] - 1).max() > 1e-9
    assert_allclose(iterates[-1], 1, rtol=1e-9)


def test_the_seed_fixes_the_shuffle():
    likelihood = Likelihood(gaussian, np.eye(9), np.ones(9))
    runs = [path(solvers.stochastic_ascent(likelihood, np.zeros(9), 1, s), 9) for s in (1, 1, 2)]
    assert (runs[0] == runs[1]).all()
    assert (runs[0] != runs[2]).any()
