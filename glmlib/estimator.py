"""What the estimators have in common."""

from collections.abc import Collection
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from glmlib.arrays import Matrix
from glmlib.errors import NoMLEError
from glmlib.inputs import Data, listed, new_rows
from glmlib.separation import shown
from glmlib.special import softmax


class Estimator:
    n_features_in_: int
    _names: list[Any] | None

    def _remember_columns(self, data: Data) -> None:
        self.n_features_in_, self._names = data.X.shape[1], data.names

    def _new_rows(self, X: ArrayLike) -> Matrix:
        if not hasattr(self, "n_features_in_"):
            raise AttributeError(f"This {type(self).__name__} has not been fitted. Call fit first.")
        return new_rows(X, self._names, self.n_features_in_)


class Classifier(Estimator):
    """A model that gives each class a score, and turns the scores into probabilities."""

    classes_: NDArray[Any]

    def predict_proba(self, X: ArrayLike) -> Matrix:
        """The probability of each class, in the order of `classes_`, for each row."""
        return softmax(self._scores(self._new_rows(X)))

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        """The most probable class for each row."""
        best = self._scores(self._new_rows(X)).argmax(axis=1)
        return self.classes_[best]

    def _scores(self, X: Matrix) -> Matrix:
        raise NotImplementedError


def several_classes(data: Data) -> tuple[NDArray[Any], NDArray[np.intp]]:
    classes, codes = data.classes()
    if len(classes) == 1:
        raise NoMLEError(
            f"y is {shown(classes[0])} in every row, so there is nothing to tell apart. "
            "Add rows of another class."
        )
    return classes, codes


def require_choice(setting: str, value: Any, choices: Collection[str]) -> None:
    if not isinstance(value, str) or value not in choices:
        options = listed((repr(choice) for choice in choices), most=len(choices))
        raise ValueError(f"There is no {setting} {value!r}. The choices are {options}.")


def require_between(setting: str, value: Any, low: float, high: float) -> None:
    if not (isinstance(value, Real) and low <= float(value) < high):
        limit = f" and below {high:g}" if high < np.inf else ""
        raise ValueError(f"{setting} must be a number, at least {low:g}{limit}, not {value!r}.")
