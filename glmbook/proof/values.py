"""Work out an expression at a point, entry by entry and term by term, in exact arithmetic."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
import sympy as sp
from sympy.core.function import AppliedUndef, UndefinedFunction

from glmbook.notation import Dot, Gradient, Hessian, MatrixSum, Member, Named, Symmetric, Vectors

# Gives the value of a symbol, an entry such as y[2] or x[2], or an unspecified function.
Point = Callable[[Any], Any]


def exact(expr: Any, point: Point, scope: Mapping[Any, Any]) -> Any:
    """A number or an explicit matrix. Values in `scope` take the place of the point's."""

    def inner(part: Any, bindings: Mapping[Any, Any] | None = None) -> Any:
        return exact(part, point, {**scope, **bindings} if bindings else scope)

    def key(variable: Any) -> Any:
        if isinstance(variable, sp.Indexed):
            return variable.base[tuple(map(inner, variable.indices))]
        if isinstance(variable, Member):
            return Member(*variable.args[:2], inner(variable.args[2]))
        return variable

    match expr:
        case sp.Symbol() | sp.Idx() | sp.MatrixSymbol() | sp.Indexed() | Member():
            return scope[key(expr)] if key(expr) in scope else point(key(expr))
        case sp.Float():
            return sp.Rational(str(expr))
        case Named():
            arguments = map(inner, expr.arguments)
            return inner(expr.body, dict(zip(expr.parameters, arguments, strict=True)))
        case sp.Subs():
            return inner(expr.expr, dict(zip(expr.variables, map(inner, expr.point), strict=True)))
        case AppliedUndef():
            return point(expr.func)(*map(inner, expr.args))
        case sp.Derivative():
            moving = {key(variable): sp.Dummy(real=True) for variable in expr.variables}
            slope = inner(expr.expr, moving).diff(*(moving[key(v)] for v in expr.variables))
            return slope.subs({dummy: inner(variable) for variable, dummy in moving.items()})
        case Gradient() | Hessian():
            function, variable = expr.args
            at = inner(variable)
            entries = sp.Matrix(*at.shape, lambda *_: sp.Dummy(real=True))
            matrix = (entries + entries.T) / 2 if isinstance(variable, Symmetric) else entries
            value = inner(function, {key(variable): matrix})
            slopes = entries.applyfunc(value.diff)
            slopes = slopes.jacobian(entries) if isinstance(expr, Hessian) else slopes
            return slopes.xreplace(dict(zip(entries, at, strict=True)))
        case MatrixSum():
            term, index = expr.args
            numbers = sp.Range(inner(index.lower), inner(index.upper) + 1)
            first, *rest = (inner(term, {index: number}) for number in numbers)
            return sum(rest, first)
        case sp.Sum() | sp.Product() | sp.Integral():
            *others, (variable, low, high) = expr.limits
            body = expr.func(expr.function, *others) if others else expr.function
            low, high = inner(low), inner(high)
            continuous = isinstance(expr, sp.Integral)
            if not continuous and (high - low).is_Integer and high >= low - 1:
                terms = (inner(body, {variable: low + k}) for k in range(high - low + 1))
                return (sp.Add if isinstance(expr, sp.Sum) else sp.Mul)(*terms)
            bound = sp.Dummy(real=True) if continuous else sp.Dummy(integer=True)
            return expr.func(inner(body, {variable: bound}), (bound, low, high))
        case Dot():
            return (inner(expr.args[0]).T * inner(expr.args[1]))[0]
        case sp.MatrixBase():
            return expr.applyfunc(inner)
        case sp.Inverse():  # by cofactors, which needs no test of whether an entry is zero
            matrix = inner(expr.arg)
            return matrix.adjugate() / matrix.det(method="berkowitz")
        case sp.MatrixExpr():
            return sp.ImmutableMatrix(expr.func(*map(inner, expr.args)).doit())
        case sp.Determinant() | sp.Trace():
            return expr.func(inner(expr.arg)).doit()
    return expr.func(*map(inner, expr.args)) if expr.args else expr


def evaluate(expr: Any, values: Mapping[Any, Any]) -> Any:
    """A float or an array, rounded only at the very end. Row i of an array is x[i], from 1."""
    arrays: dict[Any, Any] = {
        symbol.name if isinstance(symbol, Vectors) else symbol: np.asarray(value)
        for symbol, value in values.items()
    }
    for symbol, value in values.items():
        if isinstance(symbol, Vectors):
            arrays.setdefault(symbol.length, np.asarray(np.shape(value)[1]))

    def point(symbol: Any) -> Any:
        if isinstance(symbol, UndefinedFunction):
            return values[symbol]
        family, numbers = symbol, list[Any]()
        if isinstance(symbol, sp.Indexed):
            family, numbers = symbol.base, symbol.indices
        elif isinstance(symbol, Member):
            family, numbers = symbol.args[0], symbol.args[2:]
        if family not in arrays:
            raise ValueError(f"There is no value for {family}.")
        entries = arrays[family][tuple(int(number) - 1 for number in numbers)].tolist()
        return (
            sp.Matrix(entries).applyfunc(sp.Rational) if np.ndim(entries) else sp.Rational(entries)
        )

    # 1 − 1/(1 + e⁻⁸⁰⁰) needs hundreds of digits before its first one is right.
    result = exact(sp.sympify(expr), point, {}).doit().evalf(30, maxn=2000)
    if not isinstance(result, sp.MatrixBase):
        return float(result)
    array = np.array(result.tolist(), dtype=float)
    return array[:, 0] if array.shape[1] == 1 else array
