"""Finding a book, and the error of a command."""

from pathlib import Path

ASSIGNMENTS = "chapters/assignments"
"""The folder of the master notebooks, within a book."""


class CourseError(Exception):
    """A failure whose message is all that the user needs to see."""


def installed() -> Path:
    """The book that came with the library: in its wheel, or around it in a checkout."""
    package = Path(__file__).parents[1]
    return package.parent if (package.parent / "_toc.yml").is_file() else package / "_book"


def here_or_installed(folder: Path | None) -> Path:
    """The book in `folder`. With none named: the one in this folder, or else the installed one."""
    if folder is None and not Path("_toc.yml").is_file():
        return installed()
    return locate(folder or Path())


def locate(folder: Path) -> Path:
    """The absolute path of `folder`, which must hold a book."""
    folder = folder.resolve()
    for name in ("_config.yml", "_toc.yml"):
        if not (folder / name).is_file():
            raise CourseError(f"{folder} holds no book: it has no {name}")
    return folder
