"""Finding a book, and the error of a command."""

from pathlib import Path

ASSIGNMENTS = "chapters/assignments"
"""The folder of the master notebooks, within a book."""


class CourseError(Exception):
    """A failure whose message is all that the user needs to see."""


def is_master(page: str, path: Path) -> bool:
    """Whether the page of this name, whose file is `path`, is an assignment's master."""
    return page.startswith(f"{ASSIGNMENTS}/") and path.suffix == ".ipynb"


def installed() -> Path:
    """The book that came with the library: in its wheel, or around it in a checkout."""
    package = Path(__file__).parents[1]
    return package.parent if (package.parent / "_toc.yml").is_file() else package / "_book"


def nearest(name: str) -> Path | None:
    """The current folder, or the closest one around it, that has a file of this name."""
    return next((f for f in [Path.cwd(), *Path.cwd().parents] if (f / name).is_file()), None)


def locate(folder: Path) -> Path:
    """The absolute path of `folder`, which must hold a book."""
    folder = folder.resolve()
    for name in ("_config.yml", "_toc.yml"):
        if not (folder / name).is_file():
            raise CourseError(f"{folder} holds no book: it has no {name}")
    return folder
