"""Gaussian discriminant analysis: a Gaussian for each class, turned round by Bayes' rule."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.linalg import solve_triangular

from glmlib.arrays import Matrix, Vector
from glmlib.basis import dependent_columns, describe_dependence
from glmlib.errors import RankDeficientError
from glmlib.estimator import Classifier, several_classes
from glmlib.inputs import training_data
from glmlib.linalg import column_norms, triangle, whiten
from glmlib.separation import shown


@dataclass(eq=False)
class GDA(Classifier):
    """One covariance for all classes gives linear boundaries (LDA); one each, curved ones (QDA).

    `priors_`, `means_` and `covariances_` hold the maximum-likelihood estimates for each class.
    """

    shared_covariance: bool = True

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        data = training_data(X, y)
        classes, codes = several_classes(data)
        groups = [data.X[codes == code] for code in range(len(classes))]
        means = np.array([group.mean(axis=0) for group in groups])
        if self.shared_covariance:
            root = _covariance_root(data.X, means[codes], data.columns, "each class", len(classes))
            roots = np.broadcast_to(root, (len(classes), *root.shape))
        else:
            roots = np.array([
                _covariance_root(group, mean, data.columns, f"class {shown(label)}", 1)
                for group, mean, label in zip(groups, means, classes, strict=True)
            ])  # fmt: skip

        self._remember_columns(data)
        self.classes_, self.means_, self._roots = classes, means, roots
        self.priors_ = np.bincount(codes) / len(codes)
        self._linear = bool(self.shared_covariance)
        return self

    @property
    def covariances_(self) -> Matrix:
        return self._roots.mT @ self._roots

    def _scores(self, X: Matrix) -> Matrix:
        """log p(x | class) + log p(class), less any term that all classes share."""
        if self._linear:  # the term in x² is shared, and far from the data it would swamp the rest
            centre, root = self.priors_ @ self.means_, self._roots[0]
            means = whiten(root, self.means_ - centre)
            slopes = solve_triangular(root, means.T)
            return (X - centre) @ slopes - (means**2).sum(axis=1) / 2 + np.log(self.priors_)
        densities = [_log_density(X, *each) for each in zip(self.means_, self._roots, strict=True)]
        return np.column_stack(densities) + np.log(self.priors_)


def _log_density(X: Matrix, mean: Vector, root: Matrix) -> Vector:
    squared_distances = (whiten(root, X - mean) ** 2).sum(axis=1)
    return -squared_distances / 2 - np.log(np.abs(np.diag(root))).sum()


def _covariance_root(X: Matrix, means: Matrix, columns: list[str], where: str, k: int) -> Matrix:
    """The triangle R with RᵀR = Σ. Forming Σ itself would square its rounding error."""
    n, d = X.shape
    advice = "" if k > 1 else ", or pass shared_covariance=True"
    if n < d + k:
        raise RankDeficientError(
            f"The covariance within {where} is singular: {d} column(s) need at least {d + k} "
            f"rows, not {n}. Drop columns{advice}."
        )
    root = triangle(X - means)
    if culprits := [columns[j] for j in dependent_columns(root, column_norms(X))]:
        raise RankDeficientError(
            f"Within {where}, {describe_dependence(culprits, centred=True)}, so the covariance "
            f"is singular. Drop {culprits[-1]}{advice}."
        )
    return root / np.sqrt(n)
