"""The Sphinx extension that turns the notebooks' outputs into the site."""

from pathlib import Path
from typing import Any

from docutils import nodes
from sphinx.application import Sphinx

import glmbook
import glmlib

_STATIC = Path(__file__).parent / "static"


def describe_images(app: Sphinx, page: nodes.document) -> None:
    """Use a figure's plain-text form as its alt text, which MyST-NB would discard."""
    for image in page.findall(nodes.image):
        for form in image.parent.parent.children:
            if isinstance(form, nodes.container) and form.get("mime_type") == "text/plain":
                image["alt"] = form.astext()


def depend_on_code(app: Sphinx, page: nodes.document) -> None:
    """Run a chapter again when either package changes, and not only when the chapter does."""
    for package in (glmbook, glmlib):
        for pattern in ("*.py", "*.csv"):
            for file in Path(package.__path__[0]).rglob(pattern):
                app.env.note_dependency(str(file))


def switch_off(app: Sphinx, extension: str) -> None:
    """Jupyter Book has no setting for leaving out one of its default extensions."""
    for listeners in list(app.events.listeners.values()):
        for listener in list(listeners):
            if getattr(listener.handler, "__module__", "").startswith(extension):
                app.disconnect(listener.id)


def setup(app: Sphinx) -> dict[str, Any]:
    switch_off(app, "sphinx_thebe")  # it declares a constant twice: a script error on every page
    app.connect("doctree-read", describe_images)
    app.connect("doctree-read", depend_on_code)
    app.connect("builder-inited", lambda app: app.config.html_static_path.append(str(_STATIC)))
    app.add_css_file("book.css")
    return {"parallel_read_safe": True}
