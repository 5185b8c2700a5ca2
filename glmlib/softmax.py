"""Softmax regression: the GLM whose y is one of k classes."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from glmlib.arrays import Matrix
from glmlib.estimator import Classifier, require_between, several_classes
from glmlib.families import categorical
from glmlib.fitting import Problem
from glmlib.inputs import training_data


@dataclass(eq=False)
class SoftmaxRegression(Classifier):
    """Each class has a linear score. `coef_` has a row for each class, and the rows sum to 0.

    `label_smoothing` moves that share of each label to a uniform spread over all k classes.
    """

    l2: float = 0.0
    label_smoothing: float = 0.0

    def fit(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        """Find the maximum-likelihood fit, or raise. `loglik_` is that of the true labels."""
        require_between("l2", self.l2, 0, np.inf)
        require_between("label_smoothing", self.label_smoothing, 0, 1)
        data = training_data(X, y, sample_weight)
        classes, codes = several_classes(data)
        one_hot = np.eye(len(classes))[codes]
        targets = (1 - self.label_smoothing) * one_hot + self.label_smoothing / len(classes)
        fit = Problem(categorical, "softmax", data, targets, intercept=True, l2=self.l2).solve()

        self._remember_columns(data)
        self.classes_, self.intercept_, self.coef_ = classes, fit.theta[0], fit.theta[1:].T
        self.loglik_ = float(data.weights @ categorical.exponent(one_hot, fit.eta))
        return self

    def _scores(self, X: Matrix) -> Matrix:
        return X @ self.coef_.T + self.intercept_
