"""Each refusal names its cause, the column or row, and a way out."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal
from scipy import sparse

from glmlib import (
    GDA,
    GLM,
    ConvergenceError,
    InvalidDataError,
    NoMLEError,
    RankDeficientError,
    SoftmaxRegression,
)

x = np.array([0.3, -1.2, 0.8, 2.0, -0.4, 1.1, -0.9, 0.1])
other = np.array([1.0, 0.2, -0.5, 0.7, -1.3, 0.4, 0.9, -0.6])
treated = np.repeat([0, 1], [5, 3])
labels, counts = np.array([0, 1, 1, 0, 0, 1, 1, 1]), np.array([2, 1, 0, 3, 4, 0, 0, 0])
logistic, poisson = GLM("bernoulli"), GLM("poisson")


def frame(**columns):
    return pd.DataFrame(columns)


def with_entry(values, entry):
    return [*values[:3], entry, *values[4:]]


NO_MLE = [
    (
        logistic,
        frame(x=x, z=other),
        x > 0.2,
        r'threshold on "x" separates.*its coefficient.*l2 > 0',
    ),
    (GLM("bernoulli", "probit"), x + 1.7e9, x > 0.2, "threshold on column 0"),
    (GLM("bernoulli", solver="gradient"), x, x > 0.2, "threshold on column 0"),
    (GLM("bernoulli", fit_intercept=False), x, x > 0, "threshold on column 0"),
    (logistic, frame(x=x, z=other), x > other, r'formula in "x" and "z".*one of the columns'),
    (logistic, frame(x=x, treated=treated), labels, 'y is 1 in all 3 rows where "treated" is 1'),
    (logistic, np.arange(8) == 2, labels, "y is 1 in the only row where column 0 is 1"),
    (logistic, [1, 2, 2, 3], [0, 0, 1, 1], "threshold on column 0"),
    (poisson, frame(x=x, treated=treated), counts, 'y is 0 in all 3 rows where "treated" is 1'),
    (GLM("poisson", l2=1), x, np.zeros(8), "y is 0 in every row.*Add rows"),
    (GLM("binomial"), x, np.ones(8), "y is 1 in every row"),
    (logistic, x, ["no"] * 8, 'y is "no" in every row.*Add rows'),
    (SoftmaxRegression(), x, np.where(x > 1, 2, labels), "threshold on column 0"),
    (GDA(), x, np.ones(8), "in every row"),
]
RANK_DEFICIENT = [
    (GLM(), frame(a=x, z=other, b=2 * x + 1), counts, r'"b" can be computed from "a" by.*Drop "b"'),
    (logistic, np.c_[x, other, x - other], labels, "column 2 can be.*column 0 and column 1"),
    (poisson, frame(t=x + 1.7e9, u=(x + 1.7e9) / 1000), counts, '"u" can be computed from "t"'),
    (GLM(), frame(x=x, c=np.full(8, 0.1)), counts, '"c" is constant'),
    (GLM(), frame(x=x, c=0.3 + (x > 0) * 5e-17), counts, '"c" is constant'),
    (GLM(fit_intercept=False), np.c_[x, 0 * x], counts, "column 1 is zero in every row"),
    (GLM(), np.eye(3), [1, 2, 3], "3 row.*4 coefficients.*l2 > 0"),
    (SoftmaxRegression(), np.c_[x, -x], np.arange(8) % 3, "column 1 can be computed"),
    (GDA(), frame(x=x, c=labels * 0.1), labels, 'Within each class, "c" is constant.*Drop "c".$'),
    (GDA(), np.eye(4)[:, :3], [0, 0, 1, 1], "at least 5 rows, not 4"),
    (GDA(False), np.c_[x, other], np.arange(8) < 2, "class True.*3 rows, not 2.*shared_covariance"),
]
INVALID = [
    (GLM(), frame(z=other, x=with_entry(x, np.nan)), counts, r'"x" is missing \(NaN\) in row 3'),
    (GLM(), with_entry(x, np.inf), counts, "column 0 is infinite in row 3"),
    (GLM(), with_entry(x, None), counts, "column 0 is missing"),
    (GLM(), frame(x=pd.array(with_entry(counts, None), "Int64"), z=other), x, '"x" is missing'),
    (GLM(), np.ma.masked_greater(x, 1.5), counts, "masked in row 3"),
    (GLM(), with_entry(x, "n/a"), counts, "column 0 holds 'n/a' in row 3"),
    (GLM(), frame(x=x, city=list("abcdefgh")), counts, "\"city\" holds 'a' in row 0"),
    (GLM(), frame(x=x, day=pd.date_range("2020-01-01", periods=8)), counts, '"day" holds'),
    (GLM(), x + 1j, counts, "not a real number"),
    (GLM(), [[1, 2], [3]], [1, 2], "differ in length"),
    (GLM(), sparse.csr_array(np.eye(8)), counts, "toarray"),
    (GLM(), np.ones((8, 2, 2)), counts, r"shape \(8, 2, 2\)"),
    (GLM(), frame(x=x, z=other).set_axis(["a", "a"], axis=1), counts, '2 columns called "a"'),
    (GLM(), [], [], "no rows"),
    (GLM(), x, counts[:7], r"8 rows, but y has shape \(7,\)"),
    (GLM(), x, np.c_[counts, counts], r"y has shape \(8, 2\)"),
    (GLM(), x, with_entry(counts, np.nan), "y is missing.*row 3"),
    (poisson, x, with_entry(counts, -1), "y is -1 in row 3.*a count.*another family"),
    (poisson, x, with_entry(counts, 0.5), "y is 0.5 in row 3.*offset"),
    (GLM("gamma"), x, counts, "y is 0 in row 2.*positive"),
    (GLM("binomial"), x, counts / 4, "y is 0.5 in row 0.*number of trials"),
    (logistic, x, with_entry(labels, 2), "3 values.*2 in row 3, and 0 and 1 elsewhere"),
    (logistic, x, with_entry(labels * 1.0, np.nan), "y is missing.*row 3"),
    (logistic, x, with_entry(list("abababab"), None), "y is missing in row 3"),
    (logistic, x, with_entry(list("abababab"), np.nan), "y is missing in row 3"),
    (logistic, x, pd.array(with_entry(list("abababab"), None), "string"), "missing in row 3"),
    (logistic, np.arange(12), np.arange(12), "1, 2, 3, 4, 5, 6, 7 and 4 more elsewhere"),
    (GLM(), x, with_entry(counts, "many"), "y holds 'many' in row 3"),
    (GLM("binomial"), x, with_entry(labels, 2), "y is 2 in row 3"),
    (logistic, x, with_entry(list("abababab"), 1), "mixes text and numbers"),
    (SoftmaxRegression(), np.arange(300), np.arange(300) / 7, "looks like a measurement"),
    (GDA(), np.empty((8, 0)), labels, "no columns"),
]
NOT_CONVERGED = [
    (GLM("poisson", "identity"), np.arange(6), [0, 0, 0, 2, 5, 9], "identity link.*edge"),
    (GLM("bernoulli", "log"), np.arange(6), [0, 1, 0, 1, 1, 1], "log link.*another link"),
    (GLM("gaussian", "log"), treated, [1, 2, 3, 2, 1, -1, -2, 1], "at infinity"),
    (GLM("gamma", "identity", fit_intercept=False), x, counts + 1, "No coefficients"),
]
CASES = [
    (error, *case)
    for error, cases in [
        (NoMLEError, NO_MLE),
        (RankDeficientError, RANK_DEFICIENT),
        (InvalidDataError, INVALID),
        (ConvergenceError, NOT_CONVERGED),
    ]
    for case in cases
]


@pytest.mark.parametrize(("error", "model", "X", "y", "message"), CASES, ids=[c[-1] for c in CASES])
def test_a_refusal(error, model, X, y, message):
    with pytest.raises(error, match=message):
        model.fit(X, y)
    assert not hasattr(model, "n_features_in_")


@pytest.mark.parametrize(
    ("extra", "message"),
    [
        ({"sample_weight": with_entry(counts / 8, -2)}, "sample_weight is -2 in row 3"),
        ({"sample_weight": np.zeros(8)}, "Every sample_weight is 0"),
        ({"sample_weight": with_entry(counts, np.nan)}, "sample_weight is missing .* in row 3"),
        ({"sample_weight": [1]}, r"sample_weight has shape \(1,\)"),
        (
            {"sample_weight": counts, "offset": with_entry(x, -np.inf)},
            "offset is infinite in row 3",
        ),
    ],
)
def test_bad_weights_and_offsets(extra, message):
    with pytest.raises(InvalidDataError, match=message):
        GLM().fit(x, other, **extra)


@pytest.mark.parametrize(
    ("model", "message"),
    [
        (GLM("normal"), "no family 'normal'.*'gaussian', 'bernoulli'"),
        (GLM(link="logistic"), "no link"),
        (GLM(solver="sgd"), "no solver"),
        (GLM(l2=-1), "l2 must be a number, at least 0, not -1"),
        (SoftmaxRegression(l2=np.nan), "l2 must be"),
        (SoftmaxRegression(solver=None), "no solver"),
        (SoftmaxRegression(label_smoothing=1), "at least 0 and below 1"),
    ],
)
def test_a_bad_setting(model, message):
    with pytest.raises(ValueError, match=message):
        model.fit(x, labels)


def test_separation_among_many_rows(random):
    X = random.normal(size=(5000, 3))
    with pytest.raises(NoMLEError, match="column 0 and column 2 separates"):
        logistic.fit(X, X[:, 0] > X[:, 2])


@pytest.mark.parametrize("model", [SoftmaxRegression(), logistic, GLM("bernoulli", "probit")])
@pytest.mark.parametrize("rate", [0.5, 0.01])
@pytest.mark.parametrize("label", [0, 1])
def test_a_separated_group_among_many_rows_is_not_taken_for_a_peak(model, rate, label, random):
    X, y = random.normal(size=(15_000, 4)), (random.random(15_000) < rate) ^ label
    X[:, 0] = random.random(15_000) < 0.001
    y[X[:, 0] == 1] = 1 - label
    with pytest.raises(NoMLEError, match="column 0 is 1"):
        model.fit(X, y)


def test_rows_of_weight_zero_do_not_count_as_overlap():
    with pytest.raises(NoMLEError):
        logistic.fit([1, 2, 3, 4], [0, 1, 0, 1], sample_weight=[1, 0, 1, 1])


def test_a_penalty_or_smoothing_fits_separated_data():
    for model in (GLM("bernoulli", l2=1e-3), SoftmaxRegression(1), SoftmaxRegression(0, 0.1)):
        assert_array_equal(model.fit(x, x > 0.5).predict_proba(x).argmax(axis=1), x > 0.5)


def test_an_ordinary_fit_runs_no_linear_programme(monkeypatch):
    monkeypatch.delattr("scipy.optimize.linprog")
    assert GLM("bernoulli").fit(np.c_[x, x + 1e-5 * other], np.arange(8) % 2).deviance_ > 0


@pytest.mark.parametrize(("model", "width"), [(GLM(), 10_000), (SoftmaxRegression(), 5000)])
def test_newtons_method_refuses_too_many_parameters(model, width):
    with pytest.raises(ValueError, match=r'10,00[12] parameters.*solver="gradient"'):
        model.fit(np.zeros((3, width)), [0, 1, 2])


def test_a_failed_fit_changes_nothing():
    model = GLM("bernoulli").fit(x, labels)
    before, X, y = repr(model.summary()), np.c_[x, other], (x > 0) * 1.0
    X.flags.writeable = y.flags.writeable = False
    with pytest.raises(NoMLEError):
        model.fit(X, y)
    assert repr(model.summary()) == before


@pytest.mark.parametrize(
    ("X", "message"),
    [
        (frame(a=x, c=x), '"b" is missing and "c" is new'),
        (frame(a=x, b=x, c=x), '"c" is new'),
        ([1, 2], r"1 column.*fitted to 2.*\[\[1, 2\]\]"),
        (frame(b=[1, np.nan], a=[1, 2]), '"b" is missing .* in row 1'),
        ([[0, 0], [-1e3, 0]], "Row 1 is so far.*no valid gamma mean"),
    ],
)
def test_the_wrong_rows_at_predict(X, message):
    model = GLM("gamma", "identity").fit(frame(a=x, b=other), 5 + x)
    with pytest.raises(InvalidDataError, match=message):
        model.predict(X)


@pytest.mark.parametrize("model", [GLM(), SoftmaxRegression(), GDA()], ids=repr)
def test_predicting_before_fitting(model):
    with pytest.raises(AttributeError, match="Call fit first"):
        model.predict(x)
