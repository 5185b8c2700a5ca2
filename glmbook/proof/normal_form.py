"""Show that an unfolded expression is zero, by rewriting it until its terms cancel.

Every rule is an identity wherever the expression is defined. A rule that needs a sign, such as
log(ab) = log a + log b, is used only where the sign follows from the symbols' assumptions.
"""

from itertools import product
from typing import Any

import sympy as sp

from glmbook.notation import Scalar
from glmbook.proof.unfold import Unknown, bound_variable
from glmbook.proof.words import Word, words


class Total(Scalar):
    """A sum or integral from which nothing more can be taken out."""

    is_Atom = True
    body = property(lambda self: self.args[0])
    variable = property(lambda self: self.args[1])
    extent = property(lambda self: self.args[2:])  # low, high, and whether it is an integral

    def _eval_is_real(self) -> bool | None:
        return self.body.is_real or None

    def _eval_is_extended_positive(self) -> bool | None:
        low, high, continuous = self.extent
        width = high - low
        has_terms = width.is_extended_positive if continuous else width.is_extended_nonnegative
        return (has_terms and self.body.is_positive) or None

    def _eval_is_extended_nonnegative(self) -> bool | None:
        in_order = _measure(*self.extent).is_extended_nonnegative
        return (in_order and self.body.is_nonnegative) or None

    @property
    def free_symbols(self) -> set[sp.Basic]:
        ends = self.args[2].free_symbols | self.args[3].free_symbols
        return self.body.free_symbols - {self.variable} | ends


def is_zero(expr: sp.Expr, known: dict[sp.Expr, sp.Expr]) -> bool:
    """Whether `expr` cancels to 0, given the values of some sums. False means only "not shown"."""
    expr = normal_form(expr)
    if known:
        expr = normal_form(expr.xreplace(known))
    numerator = _expanded(sp.together(expr).as_numer_denom()[0])
    if numerator == 0:
        return True
    extents = {total.extent for total in numerator.atoms(Total)}
    return any(_cancels_termwise(numerator, extent, known) for extent in extents)


def _cancels_termwise(expr: sp.Expr, extent: tuple[Any, ...], known: dict[Any, Any]) -> bool:
    """Put the sums over one range under a single sign, and show that each term is zero."""
    low, high, continuous = extent
    variable = bound_variable(sp.Dummy(), low, high, continuous)
    inside, outside, merged = [], [], set()
    for term in sp.Add.make_args(expr):
        factors = sp.Mul.make_args(term)
        totals = [f for f in factors if isinstance(f, Total) and f.extent == extent]
        if totals:
            inside.append(term / totals[0] * _renamed(totals[0].body, totals[0].variable, variable))
            merged.add(totals[0])
        else:
            outside.append(term)
    measure = _measure(*extent)
    if measure.is_positive:
        inside, outside = [*inside, sp.Add(*outside) / measure], []
    # Each round must remove a sum, or it would never end.
    if not merged or any(part.has(*merged) for part in inside + outside):
        return False
    return is_zero(sp.Add(*inside), known) and is_zero(sp.Add(*outside), known)


def normal_form(expr: Any) -> Any:
    match expr:
        case sp.Sum() | sp.Integral():
            *inner, (variable, low, high) = expr.limits
            body = expr.func(expr.function, *inner) if inner else expr.function
            return _total(body, variable, low, high, isinstance(expr, sp.Integral))
        case Total():
            return _total(*expr.args)
        case Word() if type(expr) is Word:
            return words(expr.args)  # a renamed index can change which spelling comes first
        case Word() | sp.Indexed() | sp.Idx() | sp.MatrixExpr():
            return expr
        case Unknown():
            return Unknown(*expr.args[:2], *(sp.factor(normal_form(a)) for a in expr.args[2:]))
    arguments = [normal_form(argument) for argument in expr.args]
    match expr:
        case sp.exp():
            return _exp(*arguments)
        case sp.log():
            return _log(*arguments)
        case sp.Pow():
            return _power(*arguments)
        case sp.Function() if not isinstance(expr, sp.Piecewise):
            arguments = [_expanded(argument) for argument in arguments]
    return expr.func(*arguments) if arguments else expr


def _expanded(expr: sp.Expr) -> sp.Expr:
    """Multiply out the brackets, but not those in denominators or inside functions."""
    if expr.is_Add:
        return sp.Add(*map(_expanded, expr.args))
    choices = []
    for factor in sp.Mul.make_args(expr):
        base, exponent = factor.as_base_exp()
        if base.is_Add and exponent.is_Integer and exponent > 0:
            choices += [sp.Add.make_args(_expanded(base))] * int(exponent)
        else:
            choices.append((factor,))
    if all(len(choice) == 1 for choice in choices):
        return sp.Mul(*(choice[0] for choice in choices))
    result = [sp.S.One]
    for choice in choices:
        result = list(sp.Add.make_args(sp.Add(*(a * b for a, b in product(result, choice)))))
    return sp.Add(*map(_expanded, result))


def _exp(exponent: sp.Expr) -> sp.Expr:
    return sp.Mul(*(sp.exp(term) for term in sp.Add.make_args(_expanded(exponent))))


def _log(argument: sp.Expr) -> sp.Expr:
    terms, rest = [], sp.S.One
    for factor in sp.Mul.make_args(sp.factor(argument)):
        base, exponent = factor.as_base_exp()
        if factor.is_Rational and factor != 0:
            terms += [k * sp.log(prime) for prime, k in sp.factorrat(abs(factor)).items()]
            rest *= sp.sign(factor)
        elif base.is_positive and exponent.is_real:
            terms.append(exponent * (sp.log(base) if base == factor else _log(base)))
        elif base.is_negative and exponent.is_integer:
            terms.append(exponent * sp.log(-base))
            rest *= (-1) ** exponent
        else:
            rest *= factor
    return sp.Add(*terms, sp.log(rest))


def _power(base: sp.Expr, exponent: sp.Expr) -> sp.Expr:
    if exponent.is_Integer and exponent > 0:
        return base**exponent
    if exponent.is_Rational:
        return sp.expand_power_base(sp.factor(base) ** exponent, deep=False)
    return _exp(exponent * _log(base)) if base != 0 else base**exponent


def _total(body: sp.Expr, variable: Any, low: sp.Expr, high: sp.Expr, continuous: Any) -> sp.Expr:
    """Split a sum into its terms, and take out of each whatever does not vary."""
    if not continuous and low.is_Integer and high.is_Integer and low <= high:
        return sp.Add(*(normal_form(_renamed(body, variable, k)) for k in sp.Range(low, high + 1)))
    index = bound_variable(sp.Dummy(), low, high, continuous)
    terms, measure = [], _measure(low, high, continuous)
    for term in sp.Add.make_args(_expanded(normal_form(_renamed(body, variable, index)))):
        factors = sp.Mul.make_args(term)
        varying = sp.Mul(*(factor for factor in factors if factor.has(index)))
        constant = sp.Mul(*(factor for factor in factors if not factor.has(index)))
        if (only := _picked_out(varying, index)) is not None:
            terms.append(constant * normal_form(_renamed(varying, index, only)))
        elif varying == 1 and measure.is_finite:
            terms.append(constant * measure)
        else:
            # Naming the variable after the depth of nesting makes equal sums identical.
            label = sp.Symbol(f"_depth{_depth(varying)}")
            standard = bound_variable(label, low, high, continuous)
            varying = _renamed(varying, index, standard)
            terms.append(constant * Total(varying, standard, low, high, sp.sympify(continuous)))
    return sp.Add(*terms)


def _picked_out(term: sp.Expr, index: Any) -> sp.Idx | None:
    """j, if the term has a factor δ(index, j) and j is sure to be in the range of the sum."""
    for factor in sp.Mul.make_args(term):
        if isinstance(factor, sp.KroneckerDelta) and index in factor.args[:2]:
            other = factor.args[0] if factor.args[1] == index else factor.args[1]
            if isinstance(other, sp.Idx) and other.args[1:] == index.args[1:] != ():
                return other
    return None


def _renamed(expr: sp.Expr, old: Any, new: Any) -> sp.Expr:
    """Substitute, except inside sums that use the same name for a variable of their own."""
    shadowing = {total: total for total in expr.atoms(Total) if total.variable == old}
    return expr.xreplace({**shadowing, old: new})


def _depth(expr: sp.Expr) -> int:
    return max((1 + _depth(total.body) for total in expr.atoms(Total)), default=0)


def _measure(low: sp.Expr, high: sp.Expr, continuous: Any) -> sp.Expr:
    return high - low if continuous else high - low + 1
