"""Replace names by their bodies, carry out derivatives, and multiply out vectors and matrices.

What remains is ordinary scalar algebra, in which products like θᵀx stand as single numbers.
Nothing depends on how long the vectors are, so a proof holds for every length.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import count
from typing import Any

import sympy as sp
from sympy.core.function import AppliedUndef
from sympy.matrices.expressions.matexpr import MatrixElement

from glmbook.notation import Dot, Gradient, Hessian, MatrixSum, Member, Named, Scalar, Symmetric
from glmbook.proof.words import Volume, Word, flip, inverse, inverted, words

# A scalar symbol maps to its unfolded value, and a matrix symbol to a product of `Factor`s.
Scope = Mapping[Any, Any]
_serial = count()


class BeyondScopeError(Exception):
    """The expression uses mathematics for which there are no rules here."""


@dataclass(frozen=True)
class Factor:
    """A matrix that is still to be unfolded, and the scope in which it was written."""

    matrix: sp.MatrixExpr
    scope: Scope = field(default_factory=dict)
    flipped: bool = False


class Unknown(Scalar):
    """A derivative of an unspecified function. Args: the function, the orders, the arguments."""

    is_Atom = True

    def _eval_derivative(self, variable: sp.Symbol) -> sp.Expr:
        function, orders, *arguments = self.args
        result = sp.S.Zero
        for k, argument in enumerate(arguments):
            higher = sp.Tuple(*(order + int(k == j) for j, order in enumerate(orders)))
            result += Unknown(function, higher, *arguments) * argument.diff(variable)
        return result

    def _eval_is_real(self) -> bool | None:
        return self.args[0].is_real or None

    def _eval_is_extended_positive(self) -> bool | None:
        return (not any(self.args[1]) and self.args[0].is_positive) or None


def unfold(expr: Any, scope: Scope) -> Any:
    """A scalar expression, in terms of words, sums and elementary functions alone."""
    match expr:
        case sp.Symbol() | sp.Idx():
            return scope.get(expr, expr)
        case sp.Float():
            return sp.Rational(str(expr))
        case sp.Indexed():
            return expr.base[tuple(unfold(number, scope) for number in expr.indices)]
        case Named():
            return unfold(expr.body, bind(expr.parameters, expr.arguments, scope))
        case sp.Subs():
            return unfold(expr.expr, bind(expr.variables, expr.point, scope))
        case sp.Derivative():
            return _derivative(expr.expr, list(expr.variables), scope)
        case sp.Sum() | sp.Product() | sp.Integral():
            *inner, limit = expr.limits
            if len(limit) != 3:
                raise BeyondScopeError
            body = expr.func(expr.function, *inner) if inner else expr.function
            ends = unfold(limit[1], scope), unfold(limit[2], scope)
            bound = bound_variable(sp.Dummy(), *ends, isinstance(expr, sp.Integral))
            term = unfold(body, {**scope, limit[0]: bound})
            if isinstance(expr, sp.Product):  # so that the rules for sums serve products too
                return sp.exp(sp.Sum(sp.log(term), (bound, *ends)))
            return expr.func(term, (bound, *ends))
        case Volume() | sp.Determinant():
            return Volume(*_bare_square(Factor(expr.args[0], scope)))
        case Word():
            return contract([Factor(factor, scope) for factor in expr.args])
        case Dot():
            return contract([Factor(expr.args[0], scope, True), Factor(expr.args[1], scope)])
        case AppliedUndef():
            label, orders = expr.func(0), sp.Tuple(*[0] * len(expr.args))
            return Unknown(label, orders, *(unfold(argument, scope) for argument in expr.args))
        case Unknown():
            return Unknown(*expr.args[:2], *(unfold(arg, scope) for arg in expr.args[2:]))
        case MatrixElement() if isinstance(expr.parent, sp.MatrixSymbol):
            if expr.parent in scope:
                raise BeyondScopeError
            return expr.parent[unfold(expr.i, scope), unfold(expr.j, scope)]
        case sp.MatrixExpr() | sp.Limit() | sp.Lambda():
            raise BeyondScopeError
    return expr.func(*(unfold(arg, scope) for arg in expr.args)) if expr.args else expr


def bind(parameters: Sequence[Any], arguments: Sequence[Any], scope: Scope) -> Scope:
    values = [
        [Factor(argument, scope)] if argument.is_Matrix else unfold(argument, scope)
        for argument in arguments
    ]
    return {**scope, **dict(zip(parameters, values, strict=True))}


def bound_variable(label: sp.Symbol, low: sp.Expr, high: sp.Expr, continuous: bool) -> Any:
    """A variable that assumes exactly what its range implies."""
    if not continuous and low.is_integer and high.is_integer:
        return sp.Idx(type(label)(label.name, integer=True), (low, high))
    signed = low.is_extended_nonnegative and high.is_extended_nonnegative
    sign = {"positive" if continuous else "nonnegative": True} if signed else {}
    return type(label)(label.name, **{"real" if continuous else "integer": True}, **sign)


def fresh_matrix(rows: Any, columns: Any = 1, kind: Any = sp.MatrixSymbol) -> sp.MatrixSymbol:
    return kind(f"_{next(_serial)}", rows, columns)


def contract(factors: Sequence[Factor], done: Sequence[sp.MatrixExpr] = ()) -> sp.Expr:
    """The scalar value of a product that has one row and one column."""
    if not factors:
        return words(done)
    head, *tail = factors
    matrix, scope = head.matrix, head.scope
    match matrix:
        case sp.ZeroMatrix():
            return sp.S.Zero
        case sp.MatAdd():
            return sp.Add(*(contract([replace(head, matrix=m), *tail], done) for m in matrix.args))
        case MatrixSum():
            term, index = matrix.args
            ends = unfold(index.lower, scope), unfold(index.upper, scope)
            bound = bound_variable(sp.Dummy(), *ends, continuous=False)
            inside = Factor(term, {**scope, index: bound}, head.flipped)
            return sp.Sum(contract([inside, *tail], done), (bound, *ends))
        case Gradient() | Hessian():
            left = [Factor(factor, flipped=True) for factor in reversed(done)]
            return _between(matrix, scope, *((tail, left) if head.flipped else (left, tail)))
    if opened := _opened(head):
        return opened[0] * contract([*opened[1], *tail], done)
    return contract(tail, [*done, _bare(head)])


def _opened(factor: Factor) -> tuple[sp.Expr, list[Factor]] | None:
    """A coefficient and a product of simpler factors, or None if it is not a product."""
    matrix, scope, coefficient = factor.matrix, factor.scope, sp.S.One
    match matrix:
        case sp.MatrixSymbol() if matrix in scope:
            inside = scope[matrix]
        case Named():
            inside = [Factor(matrix.body, bind(matrix.parameters, matrix.arguments, scope))]
        case sp.Transpose():
            inside = [Factor(matrix.arg, scope, flipped=True)]
        case sp.Identity():
            inside = []
        case sp.MatMul():
            coefficient = sp.Mul(*(unfold(m, scope) for m in matrix.args if not m.is_Matrix))
            inside = [Factor(m, scope) for m in matrix.args if m.is_Matrix]
        case sp.MatPow() if matrix.exp.is_Integer and matrix.exp > 0:
            inside = [Factor(matrix.base, scope)] * int(matrix.exp)
        case _:
            return None
    if factor.flipped:
        inside = [replace(part, flipped=not part.flipped) for part in reversed(inside)]
    return coefficient, inside


def _bare(factor: Factor) -> sp.MatrixExpr:
    match matrix := factor.matrix:
        case Member():
            matrix = Member(*matrix.args[:2], unfold(matrix.args[2], factor.scope))
        case sp.Inverse():
            matrix = inverse(_bare_square(Factor(matrix.arg, factor.scope)))
        case _ if not isinstance(matrix, sp.MatrixSymbol):
            raise BeyondScopeError
    return flip(matrix) if factor.flipped else matrix


def _bare_square(factor: Factor) -> list[sp.MatrixExpr]:
    """What stands inside an inverse or a determinant, which must be a plain product."""
    opened = _opened(factor)
    if opened is None:
        return [_bare(factor)]
    if opened[0] != 1 or not opened[1]:
        raise BeyondScopeError
    return [bare for part in opened[1] for bare in _bare_square(part)]


def _derivative(expr: sp.Expr, variables: list[Any], scope: Scope) -> sp.Expr:
    if not variables:
        return unfold(expr, scope)
    *earlier, variable = variables
    if isinstance(variable, sp.Symbol):
        value = unfold(variable, scope)
        moving = sp.Dummy(real=True) if value.is_real else sp.Dummy()
        slope = _derivative(expr, earlier, {**scope, variable: moving}).diff(moving)
        if slope.has(sp.Derivative):
            raise BeyondScopeError
        return unfold(slope, {moving: value})
    inner, entry = _derivative(expr, earlier, scope), unfold(variable, scope)
    if not isinstance(entry, sp.Indexed | MatrixElement):
        raise BeyondScopeError
    if any(word.has(entry.args[0]) for word in inner.atoms(Word)):
        raise BeyondScopeError
    changes = {
        other: sp.Mul(*map(sp.KroneckerDelta, other.args[1:], entry.args[1:]))
        for other in inner.atoms(type(entry))
        if other.args[0] == entry.args[0]
    }
    return _first_order(inner, changes)


def _first_order(expr: sp.Expr, changes: Mapping[sp.Expr, sp.Expr]) -> sp.Expr:
    """How fast `expr` changes when each of some numbers changes at a given rate."""
    time = sp.Dummy(real=True)
    moved = expr.xreplace({number: number + time * rate for number, rate in changes.items()})
    return moved.diff(time).xreplace({time: sp.S.Zero})


def _between(
    derivative: Gradient | Hessian, scope: Scope, left: list[Factor], right: list[Factor]
) -> sp.Expr:
    """uᵀ(∇f)v is the rate of change of f along uvᵀ; uᵀ(∇²f)v, that along u and then along v."""
    function, variable = derivative.args
    u, v = (fresh_matrix(side) for side in derivative.shape)
    afterwards = {u: left, v: right}
    if isinstance(variable, sp.MatrixSymbol):
        moving = fresh_matrix(variable.rows, variable.cols, type(variable))
        afterwards[moving] = [Factor(variable, scope)]
        scope = {**scope, variable: [Factor(moving)]}
    elif isinstance(variable, Member):
        moving = _bare(Factor(variable, scope))
    else:
        raise BeyondScopeError
    result = unfold(function, scope)
    for direction in [u, v] if isinstance(derivative, Hessian) else [u * v.T]:
        if isinstance(moving, Symmetric):  # it can move only through symmetric matrices
            direction = (direction + direction.T) / 2
        changes = {word: _word_change(word, moving, direction) for word in result.atoms(Word)}
        result = _first_order(result, changes)
    return unfold(result, afterwards)


def _word_change(word: Word, moving: sp.MatrixExpr, direction: sp.MatrixExpr) -> sp.Expr:
    if not isinstance(word, Volume):
        changes = _product_rule(list(word.args), moving, direction)
        return sp.Add(*(rate * contract(factors) for rate, factors in changes))
    if not word.has(moving.args[0]):
        return sp.S.Zero
    if word.args != (moving,):
        raise BeyondScopeError
    # Jacobi's formula: along uvᵀ, |A| changes at the rate |A|·vᵀA⁻¹u.
    rate = sp.S.Zero
    for term in sp.Add.make_args(direction.expand()):
        share, (u, v_transposed) = term.as_coeff_matrices()
        rate += share * words([v_transposed, inverse([moving]), u])
    return word * rate


def _product_rule(
    factors: list[sp.MatrixExpr], moving: sp.MatrixExpr, direction: sp.MatrixExpr
) -> list[tuple[sp.Expr, list[Factor]]]:
    """The terms, each a coefficient and a product, in which one factor changes at a time."""
    terms = []
    for place, factor in enumerate(factors):
        flipped = isinstance(factor, sp.Transpose)
        name, own = factor.arg if flipped else factor, []
        if isinstance(name, sp.Inverse):  # differentiate A·A⁻¹ = I
            inside = _product_rule(inverted(name), moving, direction)
            own = [(-rate, [Factor(name), *change, Factor(name)]) for rate, change in inside]
        elif name == moving:
            own = [(sp.S.One, [Factor(direction, flipped=flipped)])]
        elif type(name) is type(moving) is Member and name.args[0] == moving.args[0]:
            same = sp.KroneckerDelta(name.args[2], moving.args[2])
            own = [(same, [Factor(direction, flipped=flipped)])]
        kept = [Factor(other) for other in factors]
        terms += [(rate, [*kept[:place], *change, *kept[place + 1 :]]) for rate, change in own]
    return terms
