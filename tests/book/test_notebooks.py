"""Rules for the notebooks that running them does not enforce."""

import ast
import re
from pathlib import Path

import nbformat
import pytest
import yaml
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

ROOT = Path(__file__).parents[2]
NOTEBOOKS = sorted((ROOT / "chapters").glob("*.ipynb"))
DECIMAL = re.compile(r"(?<![\d.])\d+\.\d+")
each_notebook = pytest.mark.parametrize("file", NOTEBOOKS, ids=lambda file: file.stem)


def cells(file, kind):
    return [cell for cell in nbformat.read(file, 4).cells if cell.cell_type == kind]


def stale_decimals(notebook):
    """Decimals in prose, captions and reasons that are neither an input nor an output."""
    typed, known = [], []
    for cell in notebook.cells:
        if cell.cell_type == "markdown":
            typed.append(cell.source)
            continue
        nodes = list(ast.walk(ast.parse(cell.source)))
        calls = [node for node in nodes if isinstance(node, ast.Call)]
        checked = [call.args[-1] for call in calls if ast.unparse(call.func) == "expect"]
        specs = [node.format_spec for node in nodes if getattr(node, "format_spec", None)]
        for node in set(nodes) - {part for spec in specs for part in spec.values}:
            if isinstance(node, ast.Constant) and isinstance(node.value, float):
                known.append(ast.get_source_segment(cell.source, node))
            elif isinstance(node, ast.Constant) and isinstance(node.value, str):
                (known if node in checked else typed).append(node.value)
        # Only tables and printed text count: a caption or a reason would vouch for itself.
        for output in cell.outputs:
            known.append(output.get("text") or output.get("data", {}).get("text/markdown", ""))
    return set(DECIMAL.findall(" ".join(typed))) - set(DECIMAL.findall(" ".join(known)))


@each_notebook
def test_every_decimal_in_the_text_is_an_input_or_an_output(file):
    assert stale_decimals(nbformat.read(file, 4)) == set()


def test_a_stale_decimal_is_caught():
    printed = new_output("stream", text="0.25")
    notebook = new_notebook(
        cells=[
            new_code_cell('rate = 0.1  # not 0.2\nshow(ax, "It is 0.3.")', outputs=[printed]),
            new_markdown_cell("With $0.1$ we get 0.25, 0.2 and 0.251."),
        ]
    )
    assert stale_decimals(notebook) == {"0.2", "0.3", "0.251"}


def test_every_notebook_is_in_the_table_of_contents():
    listed = re.findall(
        r"'(?:file|root)': '(.*?)'", str(yaml.safe_load((ROOT / "_toc.yml").read_text()))
    )
    assert listed == [f"chapters/{file.stem}" for file in NOTEBOOKS]


@each_notebook
def test_nbval_compares_every_cell(file):
    for count, cell in enumerate(cells(file, "code"), 1):
        assert cell.execution_count == count, "Run `make refresh`."
        assert not re.search(
            "nbval|raises-exception|skip-execution", f"{cell.source} {cell.metadata}".lower()
        )


@each_notebook
def test_markdown_needs_no_extension_in_jupyterlab(file):
    for cell in cells(file, "markdown"):
        assert not re.search(r"```\{|:::|\{\w+\}`", cell.source)


@each_notebook
def test_plotting_code_is_folded_away(file):
    for cell in cells(file, "code"):
        if "canvas(" in cell.source:
            assert "hide-input" in cell.metadata.tags
            assert cell.metadata.jupyter.source_hidden


@each_notebook
def test_a_notebook_is_small(file):
    assert file.stat().st_size < 1_500_000


@each_notebook
def test_answers_are_out_of_sight(file):
    for cell in cells(file, "code"):
        if re.search(r"\b(ask_\w+|coding)\(", cell.source):
            assert "remove-input" in cell.metadata.tags
            assert cell.metadata.jupyter.source_hidden
            assert cell.source.startswith("#"), "JupyterLab shows a folded cell's first line."


def test_exercise_ids_are_unique_and_never_change():
    sources = "".join(cell.source for file in NOTEBOOKS for cell in cells(file, "code"))
    ids = re.findall(r'\bask_\w+\(\s*"(.*?)"', sources)
    assert sorted(ids) == (ROOT / "tests" / "book" / "exercise_ids.txt").read_text().split()
