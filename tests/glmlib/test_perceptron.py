import numpy as np
import pytest

from glmlib import ConvergenceError, Perceptron, solvers


def test_only_mistakes_move_the_weights():
    X, y = np.array([[1.0, 2], [1, 3], [1, 1]]), np.array([1.0, 1, 0])
    assert solvers.path(solvers.perceptron(X, y, [0, 0]), 1).tolist() == [[0, 0], [0, 1]]


def test_it_separates_whatever_the_units(random):
    X = random.normal(size=(200, 2))
    X = X[np.abs(X[:, 0] - X[:, 1]) > 0.2]
    y, moved = (
        np.where(X[:, 0] > X[:, 1], "up", "down"),
        np.c_[X * [1e-6, 1e6] + 5, np.ones(len(X))],
    )
    assert Perceptron().fit(moved, y).score(moved, y) == 1


def test_a_row_on_the_boundary_is_a_mistake():
    assert Perceptron().fit([-1, 0, 1], [0, 0, 1]).predict([-1, 0, 1]).tolist() == [0, 0, 1]
    assert Perceptron().fit([-1, 0, 1], [0, 1, 1]).predict([-1, 0, 1]).tolist() == [0, 1, 1]


def test_overlapping_classes_are_refused():
    with pytest.raises(ConvergenceError, match=r"After 20 passes, row \d.*bernoulli"):
        Perceptron(20).fit([1, 2, 3, 4], [0, 1, 0, 1])
