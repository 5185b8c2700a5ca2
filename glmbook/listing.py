"""Quote the library in a chapter, so that the code on the page is the code that runs."""

import inspect
import textwrap
from collections.abc import Callable
from typing import Any

from IPython.display import Markdown


def listing(*functions: Callable[..., Any]) -> Markdown:
    sources = (textwrap.dedent(inspect.getsource(function)) for function in functions)
    return Markdown("```python\n" + "\n\n".join(sources) + "```")
