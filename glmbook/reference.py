"""A reference page made from docstrings, so that it can't go out of date."""

import inspect
from dataclasses import fields, is_dataclass
from typing import Any

from IPython.display import Markdown


def reference(*things: Any) -> Markdown:
    """Each class or function with its docstring, and a class's documented public members."""
    return Markdown("\n\n".join(map(_entry, things)))


def _entry(thing: Any) -> str:
    is_error = isinstance(thing, type) and issubclass(thing, Exception)
    heading = thing.__name__ + ("" if is_error else _parameters(thing))
    lines = [f"```python\n{heading}\n```", "", inspect.getdoc(thing) or "", ""]
    if isinstance(thing, type) and is_dataclass(thing) and hasattr(thing, "fit"):
        settings = {setting.name for setting in fields(thing)}
        members = [m for m in inspect.getmembers(thing) if m[0][0] != "_" and m[0] not in settings]
        for name, member in sorted(members, key=lambda m: (not callable(m[1]), m[0] != "fit")):
            if text := inspect.getdoc(member):
                call = _parameters(member) if callable(member) else ""
                lines.append(f"- `{name}{call}`: {' '.join(text.split())}")
    return "\n".join(lines)


def _parameters(function: Any) -> str:
    parameters = inspect.signature(function).parameters.values()
    bare = (each.replace(annotation=each.empty) for each in parameters if each.name != "self")
    return f"({', '.join(map(str, bare))})"
