import numpy as np
import pytest

from glmbook.figures import BLUE
from glmbook.widgets import Panel, Slider, ask_number, ask_words, coding, explore


def double(v):
    return 2 * v


TASK = coding("t", "", lambda v: v + v, [{"v": [1.0, 2.0]}, {"v": [800.0, 3.0]}], "", double)


@pytest.mark.parametrize(
    ("attempt", "report"),
    [
        (lambda v: None, "returns nothing yet"),
        (lambda v: -2 * v, "The sign is flipped"),
        (lambda v: v, "Every entry is 0.5 times"),
        (lambda v: v + 1, "first differ at index 1"),
        (lambda v: 2 * v[:, None], "shape (2, 1), where the answer has shape (2,)"),
        (lambda v: v[5], "raised IndexError"),
        (lambda v: "two", "not an array of numbers"),
        (lambda v: 2 * np.log(np.exp(v)), "v = [800, 3]\nit returned [inf, 6]"),
    ],
)
def test_the_checker_says_where_and_how_a_function_differs(attempt, report):
    assert report in TASK.verdict(attempt)


def test_an_attempt_cannot_spoil_the_inputs(capsys):
    TASK.check(lambda v: v.fill(0))
    TASK.check(double)
    assert capsys.readouterr().out.endswith("Right, on all 2 inputs.\n")


def test_a_solution_must_pass_its_own_check():
    with pytest.raises(ValueError, match="fails its own check"):
        coding("t", "", lambda v: 3 * v, [{"v": [1.0]}], "", double)


def test_a_mistake_must_differ_from_the_answer():
    with pytest.raises(ValueError, match="a different value"):
        ask_number("a", "?", 1, "", "", mistakes=[(1.001, "")])


def test_an_authors_sentence_stays_text():
    assert "<b>" not in ask_words("a", "<b>", "<b>", "<b>").html


def test_a_line_is_cut_at_the_edge_without_changing_its_slope():
    panel = Panel("", "", (0, 1), (0, 1))
    panel.line([0, 1e6], [0, 5e5], BLUE)
    assert panel.marks[0].path == "M0 2000l2001-1000"


def test_a_frame_is_stored_once_for_a_slider_that_does_not_move_it():
    def draw(panel, moving, idle):
        panel.dots(moving, 0, BLUE)

    sliders = [Slider("", 0, 1, 0.5, start=0), Slider("", 0, 9, 1, start=0)]
    widget = explore(draw, sliders, [Panel("", "", (0, 1), (0, 1))], "", "")
    assert widget.html.count("M1000 2000") == 1


def test_every_frame_must_have_the_same_marks():
    def draw(panel, value):
        if value:
            panel.dots(0, 0, BLUE)

    with pytest.raises(ValueError, match="other marks"):
        explore(draw, [Slider("", 0, 1, 1, start=0)], [Panel("", "", (0, 1), (0, 1))], "", "")
