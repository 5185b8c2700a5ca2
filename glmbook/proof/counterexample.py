"""Search for values at which two expressions differ. Finding none proves nothing."""

import random
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import sympy as sp
from sympy.core.assumptions import check_assumptions
from sympy.core.function import UndefinedFunction
from sympy.printing.pretty.pretty_symbology import pretty_symbol

from glmbook.notation import Covariance, Member, Symmetric
from glmbook.proof.values import exact


@dataclass(frozen=True)
class Trial:
    values: Mapping[Any, Any]
    left: Any
    right: Any
    differ: bool

    def __str__(self) -> str:
        where = ", ".join(f"{_name(key)} = {_shown(value)}" for key, value in self.values.items())
        digits = next(
            (n for n in (6, 12, 24, 48) if _shown(self.left, n) != _shown(self.right, n)), 0
        )
        sides = f"the line before is {_shown(self.left, digits or 6)} and this line is "
        sides += _shown(self.right, digits or 6)
        sides += "" if digits else f", which differ by {_shown(self.left - self.right)}"
        return f"At {where}, {sides}." if where else f"{sides[0].upper()}{sides[1:]}."


class RandomPoint:
    """Draws each value when it is first needed, within its assumptions and what is given."""

    def __init__(self, seed: int, given: Mapping[Any, Any], sides: sp.Tuple) -> None:
        self.random, self.given = random.Random(seed), given
        extents = [limit[1:] for each in sides.atoms(sp.Sum, sp.Product) for limit in each.limits]
        extents += [matrix.shape for matrix in sides.atoms(sp.MatrixSymbol)]
        self.sizes = sp.Tuple(*extents).free_symbols
        # A step may go wrong only beyond some number that it mentions.
        numbers = sorted(n for n in sides.atoms(sp.Rational) if 2 < abs(n) < 10**6)
        landmarks = [sign * n for n in numbers for sign in (1, -1)]
        self.centres = [sp.S.Zero] if seed < 4 else [sp.S.Zero, *landmarks]
        self.values: dict[Any, Any] = {}

    def __call__(self, key: Any) -> Any:
        if key not in self.values:
            self.values[key] = self._draw(key)
        return self.values[key]

    def value_of(self, expr: Any) -> Any:
        return exact(sp.sympify(expr), self, {})

    def _draw(self, key: Any) -> Any:
        domain = self.given.get(key, sp.Reals)
        if isinstance(domain, sp.FiniteSet):
            return self.random.choice(domain.args)
        if not isinstance(domain, sp.Set):
            return self.value_of(domain)
        if isinstance(key, UndefinedFunction):
            t, a, b = sp.Symbol("t"), self._number(), self._number()
            # Gentle tails, so that an integral of a positive function and others has a value.
            shape = sp.exp(a * t - t**2) if key(t).is_positive else a * t + b * sp.sin(t) + 1
            return _Function(sp.Lambda(t, shape))
        if isinstance(key, sp.Indexed | Member) and key.args[-1].free_symbols:
            raise ValueError("An infinite sum would need infinitely many values.")
        if isinstance(key, sp.MatrixExpr):
            matrix = sp.ImmutableMatrix(*map(self.value_of, key.shape), lambda *_: self._number())
            if isinstance(key, Covariance):
                return matrix * matrix.T + sp.eye(matrix.rows)
            return matrix + matrix.T if isinstance(key, Symmetric) else matrix
        if isinstance(key, sp.Idx) and key.upper is not None:
            low, high = self.value_of(key.lower), self.value_of(key.upper)
            return sp.Integer(self.random.randint(low, high))
        domain = domain.xreplace({symbol: self(symbol) for symbol in domain.free_symbols})
        for attempt in range(300):
            if key in self.sizes:
                value = sp.Integer(self.random.randint(2, 3 + attempt))
            elif key.is_integer:
                value = self.random.choice(self.centres).floor() + self.random.randint(-6, 6)
            else:
                ends = [end for end in domain.boundary if attempt > 20]
                value = self.random.choice(ends or self.centres) + self._number()
            if domain.contains(value) and check_assumptions(value, against=key) is not False:
                return value
        raise ValueError(f"No value was found for {key}.")

    def _number(self) -> sp.Rational:
        return sp.Rational(self.random.choice([n for n in range(-290, 290) if n % 5]), 100)

    def meet_conditions(self) -> None:
        """Adjust the values drawn last, so that the given sums come out as stated."""
        equations = [key - value for key, value in self.given.items() if not _is_name(key)]
        if not equations:
            return
        for equation in equations:
            self.value_of(equation)
        free = [key for key in self.values if isinstance(key, sp.Indexed)]
        shared = [key for key in free if all(equation.has(key.base) for equation in equations)]
        unknowns = {key: sp.Dummy() for key in shared[-len(equations) :]}
        residuals = [exact(equation, self, unknowns) for equation in equations]
        (solution,) = sp.solve(residuals, list(unknowns.values()), dict=True)
        for key, unknown in unknowns.items():
            self.values[key] = solution[unknown]
            if check_assumptions(solution[unknown], against=key) is False:
                raise ValueError(f"{key} can't meet the conditions.")


@dataclass(frozen=True)
class _Function:
    """A stand-in for an unspecified function of any number of arguments."""

    shape: sp.Lambda

    def __call__(self, *arguments: sp.Expr) -> sp.Expr:
        return self.shape(sum(k * argument for k, argument in enumerate(arguments, 1)))


def trials(left: Any, right: Any, given: Mapping[Any, Any], count: int) -> Iterator[Trial]:
    """Both sides at up to `count` points, less those at which either is undefined."""
    for seed in range(count):
        point = RandomPoint(seed, given, sp.Tuple(left, right))
        with suppress(ValueError, TypeError, KeyError, ArithmeticError, NotImplementedError):
            point.meet_conditions()
            sides = point.value_of(left), point.value_of(right)
            entries = [list(side) if side.is_Matrix else [side] for side in sides]
            differ = [_differ(a, b) for a, b in zip(*entries, strict=True)]
            yield Trial(point.values, *sides, any(differ))


def _differ(left: sp.Expr, right: sp.Expr) -> bool:
    # Integrals and infinite sums are estimated, so only a clear gap counts there.
    estimated = (left - right).has(sp.Integral, sp.Sum, sp.Product)
    digits, gap = (8, 1e-4) if estimated else (60, 1e-40)
    a, b = left.evalf(digits), right.evalf(digits)
    if not (a.is_finite and b.is_finite and a.is_number and b.is_number):
        raise ValueError("A side is undefined here.")
    if (left - right).is_Rational:
        return bool(left != right)
    return bool(abs(a - b) > gap * (1 + abs(a) + abs(b)))


def _is_name(key: Any) -> bool:
    return isinstance(key, sp.Symbol | sp.MatrixSymbol)


def _name(key: Any) -> str:
    if isinstance(key, Member):
        return f"{_name(key.args[0])}[{key.args[2]}]"
    if isinstance(key, sp.Indexed):
        return f"{_name(key.base)}{list(key.indices)}"
    suffix = "(t)" if isinstance(key, UndefinedFunction) else ""
    return pretty_symbol(str(key).replace("\\", "")) + suffix


def _shown(value: Any, digits: int = 6) -> str:
    if isinstance(value, _Function):
        return sp.sstr(value.shape.expr.evalf(3), full_prec=False)
    if value.is_Matrix:
        rows = [", ".join(_shown(entry, digits) for entry in row) for row in value.tolist()]
        return f"({(', ' if value.cols == 1 else '; ').join(rows)})"
    return str(value) if value.is_Integer else sp.sstr(value.evalf(digits), full_prec=False)
