"""The prover alone, without the numerical check that `derive` puts behind it."""

import sympy as sp
from hypothesis import assume, given
from hypothesis import strategies as st

from glmbook import evaluate
from glmbook.notation import dot, gradient, index, scalars, size, total, vector, vectors
from glmbook.proof.normal_form import Total, is_zero, normal_form
from glmbook.proof.unfold import unfold
from glmbook.proof.words import Word

n, d = size("n"), size("d")
i, j = index("i", n), index("j", n)
x, y, theta, u = vectors("x", d), scalars("y"), vector("theta", d), vector("u", d)
t, sigma = sp.Symbol("t", real=True), sp.Symbol("sigma", positive=True)
POINT = {
    n: 3, i: 2, j: 1, t: -0.625, sigma: 1.375, theta: [0.375, -0.75], u: [0.875, 0.25],
    y: [0.75, -1.25, 0.5], x: [[1, 0.5], [-0.25, 0.75], [0.625, -1.5]],
}  # fmt: skip

LEAVES = [t, sigma, y[i], y[j], dot(theta, x[i]), dot(x[j], theta), sp.Integer(2), sp.Integer(-3)]
OPERATIONS = [
    lambda a, b: a + b,
    lambda a, b: a - b,
    lambda a, b: a * b,
    lambda a, b: a / (1 + b**2),
    lambda a, b: sp.log(sigma * sp.exp(a) + b**2),
    lambda a, b: sp.log(a**2 * sigma) * b,
    lambda a, b: sp.sqrt(a**2) + b,
    lambda a, b: sigma**a * b,
    lambda a, b: total(a, i) * b,
    lambda a, b: total(a * b, j),
    lambda a, b: total(sp.KroneckerDelta(i, j) * a, i) - b,
    lambda a, b: dot(u, gradient(a * b, theta)),
]
expressions = st.recursive(
    st.sampled_from(LEAVES),
    lambda parts: st.builds(lambda f, a, b: f(a, b), st.sampled_from(OPERATIONS), parts, parts),
    max_leaves=5,
)


def ordinary(expr):
    """Turn the prover's own objects back into ones that can be evaluated."""
    expr = expr.replace(Total, lambda body, k, low, high, _: sp.Sum(body, (k, low, high)))
    return expr.replace(Word, lambda row, column: dot(row.T, column))


@given(expressions)
def test_rewriting_never_changes_a_value(expr):
    assume(not expr.has(sp.zoo, sp.nan))
    try:
        before = evaluate(expr, POINT)
    except TypeError:  # the logarithm of 0
        assume(False)
    assume(abs(before) < 1e100)
    after = evaluate(ordinary(normal_form(unfold(expr, {}))), POINT)
    assert abs(after - before) <= 1e-12 * (1 + abs(before))


def test_nested_sums_keep_their_indices_apart():
    crossed, straight = total(total(y[i] * sp.exp(y[i] - y[j]) ** y[j], i), j), total(y[i], i) * n
    assert not is_zero(unfold(crossed - straight, {}), {})
    assert is_zero(unfold(total(total(y[i], i), j) - straight, {}), {})
