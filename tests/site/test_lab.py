"""The students' notebooks in real JupyterLab, started by `lectures lab`."""

import pytest
from playwright.sync_api import expect

from tests import lab_server

CHAPTER = "01_concentration.ipynb"

pytestmark = pytest.mark.xdist_group("lab")


@pytest.fixture(scope="module")
def lab(browser, tmp_path_factory):
    """The address of a JupyterLab that was started in an empty folder, with its own settings."""
    with lab_server.running(tmp_path_factory.mktemp("lab")) as server:
        yield f"{server['url']}{{}}?token={server['token']}&reset"


@pytest.fixture
def page(browser):
    with browser.new_page(viewport={"width": 1300, "height": 1000}) as page:
        page.set_default_timeout(180_000)
        yield page


def choose(page, menu, item):
    page.get_by_role("menuitem", name=menu, exact=True).click()
    page.get_by_text(item, exact=True).click()


def test_the_start_page_leads_to_a_handout_without_the_buttons_of_nbgrader(lab, page):
    page.goto(lab.format(""))
    page.get_by_role("link", name="Assignment 3:").click()
    page.get_by_role("heading", name="Assignment 3:").wait_for()
    page.get_by_text("YOUR CODE HERE").last.wait_for(state="attached")
    assert page.get_by_text("Validate", exact=True).count() == 0
    assert page.get_by_role("menuitem", name="Nbgrader").count() == 0


def test_a_reference_opens_the_other_chapter_at_its_theorem(lab, page):
    page.goto(lab.format("lab/tree/03_ucb_proof.ipynb"))
    page.locator("a", has_text="Lemma 2.1").first.click()
    lemma = page.locator("blockquote strong", has_text="Lemma 2.1")
    expect(lemma).to_be_in_viewport(timeout=120_000)


def test_a_slider_redraws_its_figure_which_outlives_the_kernel(lab, page):
    page.goto(lab.format(f"lab/tree/{CHAPTER}"))
    page.get_by_text("| Idle").wait_for()
    choose(page, "Run", "Run All Cells")
    handle = page.locator(".jp-Notebook .noUi-handle").first
    handle.wait_for(state="attached")
    page.get_by_text("| Idle").wait_for()
    image = page.locator(".jp-Notebook .widget-html img").first
    still = page.locator("[class^=still-] img").first
    image.evaluate("image => image.scrollIntoView({block: 'center'})")
    before = image.screenshot()
    source = image.get_attribute("src")
    handle.press("ArrowRight")
    expect(image).not_to_have_attribute("src", source, timeout=120_000)
    image.evaluate("image => image.decode()")
    assert image.screenshot() != before
    assert still.get_attribute("src") == source and still.is_hidden()
    assert page.locator(".jp-OutputArea .check").count() > 0
    assert page.locator("[data-mime-type='application/vnd.jupyter.stderr']").count() == 0

    choose(page, "Kernel", "Shut Down Kernel")
    with page.expect_response(lambda r: r.request.method == "PUT" and "/api/contents/" in r.url):
        choose(page, "File", "Save Notebook")
    page.reload()
    still.evaluate("image => image.scrollIntoView({block: 'center'})")
    expect(still).to_be_visible(timeout=120_000)
    assert still.get_attribute("src") == source
