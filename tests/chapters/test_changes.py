"""Every chapter, as students get it, with other parameters and with its sliders moved."""

from pathlib import Path

import pytest

from lectures_lib.course.editions.notebooks import edition
from tests.chapters.running import changes, faults, run

ROOT = Path(__file__).parents[2]
CHANGES = [
    pytest.param(path.name, change, id=f"{path.stem[:2]}-{change['name']}")
    for path in sorted(ROOT.glob("chapters/*.ipynb"))
    for change in changes(path.stem[:2])
]


@pytest.fixture(scope="module")
def notebooks():
    return edition(ROOT)


@pytest.mark.parametrize(("name", "change"), CHANGES)
def test_run_all_reaches_the_end_and_the_figures_follow(notebooks, name, change):
    executed = run(notebooks[name], change["edits"])
    assert faults(executed, change["clipped"]) == []
    moved = int(executed.cells[-1].outputs[-1].text)
    written = sum(c.source.count("explorer(") for c in notebooks[name].cells if "outputs" in c)
    assert moved == written > 0
