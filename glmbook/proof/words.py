"""Products such as uᵀABv, as indivisible real numbers with one spelling each."""

from collections.abc import Sequence

import sympy as sp

from glmbook.notation import Covariance, Scalar, Symmetric


class Word(Scalar):
    """A row, any number of matrices, then a column."""

    is_Atom = True  # keeps SymPy's rewriting away from the factors
    is_real = True

    def _eval_derivative(self, variable: sp.Symbol) -> sp.Expr:
        return sp.S.Zero  # its factors are bare names, which hold no scalar to differentiate by


class Volume(Word):
    """The determinant of one matrix."""

    def _eval_is_positive(self) -> bool | None:
        return isinstance(self.args[0], Covariance) or None

    _eval_is_extended_positive = _eval_is_positive


def flip(factor: sp.MatrixExpr) -> sp.MatrixExpr:
    """The transpose of one factor."""
    if isinstance(factor, sp.Inverse):
        return inverse(flip_all(inverted(factor)))
    if isinstance(factor, sp.Transpose):
        return factor.arg
    return factor if isinstance(factor, Symmetric) else sp.Transpose(factor)


def flip_all(factors: Sequence[sp.MatrixExpr]) -> list[sp.MatrixExpr]:
    return [flip(factor) for factor in reversed(factors)]


def inverse(factors: Sequence[sp.MatrixExpr]) -> sp.MatrixExpr:
    return sp.Inverse(sp.MatMul(*factors) if len(factors) > 1 else factors[0])


def inverted(factor: sp.Inverse) -> list[sp.MatrixExpr]:
    return list(factor.arg.args) if isinstance(factor.arg, sp.MatMul) else [factor.arg]


def words(factors: Sequence[sp.MatrixExpr]) -> sp.Expr:
    """A product of bare factors with one row and one column, as a product of words."""
    result, current = sp.S.One, []
    for factor in _cancelled(list(factors)):
        current.append(factor)
        if factor.shape[1] == 1:
            result *= Word(*min(current, flip_all(current), key=str))
            current = []
    return result


def _cancelled(factors: list[sp.MatrixExpr]) -> list[sp.MatrixExpr]:
    for place, factor in enumerate(factors):
        if isinstance(factor, sp.Inverse):
            inside = inverted(factor)
            before, after = factors[:place], factors[place + 1 :]
            if after[: len(inside)] == inside:
                return _cancelled(before + after[len(inside) :])
            if before[-len(inside) :] == inside:
                return _cancelled(before[: -len(inside)] + after)
    return factors
