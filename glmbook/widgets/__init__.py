"""Self-checks and explorables, as HTML that one script brings to life.

Python works out every answer and every frame in advance, so the script needs no kernel.
"""

from glmbook.widgets.coding import coding
from glmbook.widgets.exercises import ask_choice, ask_formula, ask_number, ask_words, progress
from glmbook.widgets.explorables import Slider, explore
from glmbook.widgets.page import enable_widgets
from glmbook.widgets.panel import Panel

__all__ = [
    "Panel",
    "Slider",
    "ask_choice",
    "ask_formula",
    "ask_number",
    "ask_words",
    "coding",
    "enable_widgets",
    "explore",
    "progress",
]
