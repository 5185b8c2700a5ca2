"""Decide one step: proved, false, or neither."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import product
from typing import Any

import sympy as sp

from glmbook.notation import Dot, Gradient, Inert, Named
from glmbook.proof.counterexample import trials
from glmbook.proof.normal_form import Total, is_zero, normal_form
from glmbook.proof.unfold import BeyondScopeError, Scope, bind, fresh_matrix, unfold


class DerivationError(ValueError):
    """A step of a derivation was not accepted."""


class FalseStepError(DerivationError):
    """The two sides differ somewhere."""


class UnprovedStepError(DerivationError):
    """Neither a proof nor a counterexample was found."""


def require_equal(left: Any, right: Any, given: Mapping[Any, Any], step: str) -> None:
    """Return only if the sides are equal wherever both are defined and `given` holds."""
    left, right = _standard(left), _standard(right)
    if _shape(left) != _shape(right):
        raise FalseStepError(f"{step} is false: it turns {_shape(left)} into {_shape(right)}.")
    proved = _is_proved(left, right, given, thorough=False)
    # Trying numbers is quick, and would expose a fault in the prover, so it comes first. But an
    # integral or an infinite sum can only be estimated, which must not overrule a proof.
    estimated = any(side.has(sp.Integral, sp.oo, sp.Limit) for side in (left, right))
    if estimated and (proved or _is_proved(left, right, given, thorough=True)):
        return
    tried = 0
    for trial in trials(left, right, given, count=3 if estimated else 40):
        if trial.differ:
            raise FalseStepError(f"{step} is false. {trial}")
        tried += 1
        if proved and tried == 2:
            return
    if not tried and not estimated:
        raise UnprovedStepError(f"{step} was not proved: no point gave both sides a value.")
    if estimated or not (proved or _is_proved(left, right, given, thorough=True)):
        raise UnprovedStepError(
            f"{step} could be neither proved nor refuted. Split it into smaller steps, or state "
            "what it assumes: real=True or positive=True on a symbol, or a range in `given`."
        )


def cancelled_divisors(chain: Sequence[Any], given: Mapping[Any, Any]) -> list[sp.Expr]:
    """What some lines divide by and others don't, unless it is sure never to be zero."""
    divisors = [{p.base for p in line.atoms(sp.Pow) if p.exp.is_negative} for line in chain]
    candidates = sp.ordered(set.union(*divisors) - set.intersection(*divisors))
    return [divisor for divisor in candidates if not _is_nonzero(divisor, given)]


def _is_nonzero(expr: sp.Expr, given: Mapping[Any, Any]) -> bool:
    reals = {symbol: sp.Dummy(real=True) for symbol in expr.atoms(sp.Symbol) if not symbol.is_real}
    with suppress(BeyondScopeError):
        forms = (normal_form(unfold(expr, {**reals, **scope})) for scope in _cases(given))
        return all(sp.factor(form).is_zero is False for form in forms)
    return False


def _standard(expr: Any) -> Any:
    """Read SymPy's own matrix notation as the book's."""
    if isinstance(expr, sp.Derivative) and isinstance(expr.variables[0], sp.MatrixSymbol):
        if len(expr.variables) == 1 and _shape(function := _standard(expr.expr)) == "a number":
            return Gradient(function, expr.variables[0])
    elif isinstance(expr, sp.Derivative) and isinstance(expr.expr, sp.MatrixBase):
        return expr.expr.applyfunc(lambda entry: sp.Derivative(entry, *expr.variable_count))
    elif isinstance(expr, Named) and isinstance(expr.body, sp.MatrixBase) and not expr.parameters:
        return expr.body
    elif isinstance(expr, sp.MatrixExpr) and expr.shape == (1, 1):
        return expr[0, 0] if isinstance(expr, sp.MatrixBase) else Dot(sp.Identity(1), expr)
    return expr


def _shape(expr: Any) -> str:
    return "a {} × {} matrix".format(*expr.shape) if expr.is_Matrix else "a number"


def _is_proved(left: Any, right: Any, given: Mapping[Any, Any], thorough: bool) -> bool:
    """By the normal form alone or, if `thorough`, with SymPy's slower simplifiers as well."""
    with suppress(BeyondScopeError):
        if all(
            _vanishes(unfold(a, scope) - unfold(b, scope), _known_sums(given, scope), thorough)
            for scope in _cases(given)
            for a, b in _scalar_pairs(left, right)
        ):
            return True
    # SymPy knows nothing of the book's notation, and would round floats.
    if not thorough or left.has(Inert, sp.Float) or right.has(Inert, sp.Float):
        return False
    difference = sp.simplify((left - right).doit().expand())
    if isinstance(difference, sp.MatrixBase):
        return all(entry == 0 for entry in difference)
    return difference == 0 or isinstance(difference, sp.ZeroMatrix)


def _vanishes(difference: sp.Expr, known: dict[Any, Any], thorough: bool) -> bool:
    if difference.has(sp.nan, sp.zoo):
        return False
    if not thorough:
        return is_zero(difference, known)
    # SymPy sums and integrates over plain symbols better than over indices.
    indices = {idx: idx.label for idx in difference.atoms(sp.Idx) if idx.label.is_Dummy}
    worked_out = difference.xreplace(indices).doit()
    return is_zero(worked_out, known) or any(
        sp.simplify(form) == 0 for form in (worked_out, worked_out.rewrite(sp.exp))
    )


def _scalar_pairs(left: Any, right: Any) -> Iterator[tuple[sp.Expr, sp.Expr]]:
    if not left.is_Matrix:
        yield left, right
    elif isinstance(left, sp.MatrixBase) or isinstance(right, sp.MatrixBase):
        if any(side.has(Inert) and not isinstance(side, sp.MatrixBase) for side in (left, right)):
            raise BeyondScopeError
        yield from zip(sp.Matrix(left), sp.Matrix(right), strict=True)
    else:  # A = B exactly when uᵀAv = uᵀBv for arbitrary u and v
        u, v = (fresh_matrix(side) for side in left.shape)
        yield Dot(u, sp.MatMul(left, v)), Dot(u, sp.MatMul(right, v))


def _cases(given: Mapping[Any, Any]) -> Iterator[Scope]:
    """Scopes that between them cover every value that `given` allows."""
    ranges = {key: value for key, value in given.items() if isinstance(value, sp.Set)}
    for values in product(*map(_cover, ranges.values())):
        scope: Scope = {}
        for key, value in [*zip(ranges, values, strict=True), *given.items()]:
            if isinstance(key, sp.Symbol | sp.MatrixSymbol) and not isinstance(value, sp.Set):
                scope = bind([key], [value], scope)
        yield scope


def _cover(domain: sp.Set) -> list[sp.Expr]:
    """Expressions that sweep out the set as t runs over the positive numbers."""
    if isinstance(domain, sp.FiniteSet):
        return list(domain)
    t, low, high = sp.Dummy(positive=True), domain.start, domain.end
    if low.is_infinite:
        interior = sp.Dummy(real=True) if high.is_infinite else high - t
    else:
        interior = low + t if high.is_infinite else (low + high * t) / (1 + t)
    ends = [(low, domain.left_open), (high, domain.right_open)]
    return [interior, *(end for end, is_open in ends if not is_open)]


def _known_sums(given: Mapping[Any, Any], scope: Scope) -> dict[Any, Any]:
    known = {}
    for key, value in given.items():
        if not isinstance(key, sp.Symbol | sp.MatrixSymbol):
            total = normal_form(unfold(key, scope))
            if not isinstance(total, Total):
                raise DerivationError(f"`given` takes symbols and single sums, not {key}.")
            known[total] = unfold(value, scope)
    return known
