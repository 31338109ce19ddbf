"""The students' edition."""

from pathlib import Path

import nbformat
from nbformat import NotebookNode

from lectures_lib.course.editions.first_cell import first_cell


def edition(book: Path) -> dict[str, NotebookNode]:
    """Every notebook of the edition, by its path within it."""
    from lectures_lib.course.public_pages import without_solutions
    from lectures_lib.course.teaching.master import Master

    made = {p.name: without_solutions(nbformat.read(p, 4)) for p in book.glob("chapters/*.ipynb")}
    for path in book.glob("chapters/assignments/*.ipynb"):
        made[f"assignments/{path.name}"] = Master(path).handout
    for notebook in made.values():
        notebook.cells.insert(1, nbformat.v4.new_code_cell(first_cell("Install it.")))
    return made
