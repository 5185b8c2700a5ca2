"""Take the logarithm of a density, and sort its terms into log b(y) + η(θ)ᵀT(y) − A(θ)."""

from collections import defaultdict
from dataclasses import dataclass
from typing import Any, NoReturn

import mpmath
import sympy as sp

from glmbook.exponential.density import Density, Values, name
from glmbook.exponential.errors import NotExponentialFamilyError, UndecidedError


@dataclass(frozen=True)
class Sorted:
    log_density: sp.Expr
    log_base: sp.Expr
    natural: list[sp.Expr]
    statistics: list[sp.Expr]
    partition: sp.Expr  # in terms of the parameters


def sort_terms(density: Density) -> Sorted:
    ys, parameters, values = density.outcomes, density.parameters, density.samples[0]
    places = [values | dict(zip(ys, point, strict=True)) for point in density.points(values)]
    whole = logarithm(density.formula, places)
    terms = _terms(whole, density)
    is_finite = density.support.is_finite_set and not density.support.free_symbols
    if is_finite and any(_is_tangled(term, density) for term in terms):
        whole = _by_cases(density)
        terms = _terms(whole, density)
    if tangled := [term for term in terms if _is_tangled(term, density)]:
        _refuse(density, sp.factor_terms(sp.Add(*tangled)))

    log_base, partition = sp.S.Zero, sp.S.Zero
    table: dict[tuple[sp.Expr, sp.Expr], sp.Expr] = defaultdict(int)
    for term in terms:
        multiplier, statistic = term.as_independent(*ys, as_Add=False)
        constant, dial = multiplier.as_independent(*parameters, as_Add=False)
        if dial == 1:
            log_base += term
        elif statistic == 1:
            partition -= term
        else:
            table[dial, statistic] += constant
    if not table:
        raise ValueError("The shape of the density does not depend on the parameter.")

    dials = list(sp.ordered({dial for dial, _ in table}))
    statistics = list(sp.ordered({statistic for _, statistic in table}))
    constants = sp.Matrix([[table[dial, each] for each in statistics] for dial in dials])
    if is_finite:
        statistics, constants, leftover = _independent_on_support(density, statistics, constants)
        partition -= sp.Matrix(dials).dot(leftover)
    # Statistics that always move together are one statistic, and so are such dials.
    columns, rows = constants.rank_decomposition(simplify=True)
    natural = [sp.logcombine(each, force=True) for each in sp.Matrix([dials]) * columns]
    return Sorted(whole, log_base, natural, list(rows * sp.Matrix(statistics)), partition)


def logarithm(expr: sp.Expr, places: list[Values]) -> sp.Expr:
    """log |expr|, split as far as it goes. The sign of each factor is read off at `places`."""
    if isinstance(expr, sp.exp):
        return expr.args[0]
    if expr.is_Pow:
        return expr.exp * logarithm(expr.base, places)
    if expr.is_Add and (factored := sp.factor(expr)).is_Mul:
        expr = factored
    if expr.is_Mul:
        return sp.Add(*(logarithm(factor, places) for factor in expr.args))
    numbers = [expr.subs(place).evalf() for place in places]
    signs = {sp.sign(number) for number in numbers if number.is_comparable} - {0}
    return sp.log(-expr if signs == {-1} else sp.Abs(expr) if len(signs) > 1 else expr)


def _terms(log_density: sp.Expr, density: Density) -> list[sp.Expr]:
    terms = list(sp.Add.make_args(sp.expand(log_density, log=False, deep=True)))
    if tangled := [term for term in terms if _is_tangled(term, density)]:
        # Logs and powers inside the exponent split too, since y and the parameter are in range.
        retry = sp.expand(sp.expand_trig(sp.Add(*tangled)), force=True)
        if any(_is_tangled(term, density) for term in sp.Add.make_args(retry)):
            retry = sp.expand(sp.simplify(sp.Add(*tangled)))
        if not any(_is_tangled(term, density) for term in sp.Add.make_args(retry)):
            return [term for term in terms if term not in tangled] + list(sp.Add.make_args(retry))
    return [sp.factor_terms(term) if term.has(*density.parameters) else term for term in terms]


def _is_tangled(term: sp.Expr, density: Density) -> bool:
    return (
        sp.factor_terms(term)
        .as_independent(*density.outcomes, as_Add=False)[1]
        .has(*density.parameters)
    )


def _by_cases(density: Density) -> sp.Expr:
    """On a finite support, any log density is a sum with one term switched on."""
    terms = []
    for point in density.points({}, len(density.support)):
        place = dict(zip(density.outcomes, point, strict=True))
        switch = sp.Mul(*(sp.KroneckerDelta(y, value) for y, value in place.items()))
        terms.append(switch * logarithm(density.formula.subs(place), density.samples))
    return sp.Add(*terms)


def _independent_on_support(
    density: Density, statistics: list[sp.Expr], constants: sp.Matrix
) -> tuple[list[sp.Expr], sp.Matrix, sp.Matrix]:
    """Drop each statistic that earlier ones fix, as the rest of a one-hot label fixes its last."""
    points = density.points({}, len(density.support))
    places = [dict(zip(density.outcomes, point, strict=True)) for point in points]
    heights = sp.Matrix([[1, *(each.subs(place) for each in statistics)] for place in places])
    recipes, pivots = heights.rref()
    combined = constants * recipes[: len(pivots), 1:].T
    return [statistics[pivot - 1] for pivot in pivots[1:]], combined[:, 1:], combined[:, 0]


def _refuse(density: Density, tangle: sp.Expr) -> NoReturn:
    """Failing to split a term proves nothing, so look for evidence.

    With s statistics, a table of log p by y and by θ has rank s at most, once its first row and
    first column have been subtracted from the others.
    """
    samples = density.samples
    points = density.points(samples[0])
    if len(density.outcomes) == 1:  # outcomes in among the parameters, where any kink will be
        support = density.support.subs(samples[0])
        between = (values[density.parameters[0]] + sp.Rational(1, 5000) for values in samples)
        points += [(y,) for y in between if support.contains(y) is sp.true]
    with mpmath.workdps(150):
        kept = [point for point in points if density.at(point, samples[0])]
        logs = [[mpmath.log(density.at(point, values)) for values in samples] for point in kept]
        table = [[v - row[0] - logs[0][j] + logs[0][0] for j, v in enumerate(row)] for row in logs]
        sizes: Any = mpmath.svd_r(mpmath.matrix(table), compute_uv=False)
        rank = sum(size > mpmath.mpf(10) ** -120 for size in sizes)
    if rank >= max(len(samples) - 2, len(density.parameters) + 6):
        raise NotExponentialFamilyError(
            f"In the term {name(tangle)} of the log density, y and the parameter can't be pulled "
            f"apart into a product. No rewriting will help: a table of the log density shows that "
            f"even {rank - 1} statistics would not be enough."
        )
    raise UndecidedError(
        f"I could not decide. I failed to split the term {name(tangle)} into a function of y "
        "times one of the parameter, but it may be possible. Try writing the density another way."
    )
