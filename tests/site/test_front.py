from playwright.sync_api import expect


def test_the_root_leads_to_the_front_page(browser, origin):
    with browser.new_page() as page:
        page.goto(origin)
        expect(page.locator("article h1")).to_contain_text("Exploration in Bandits")


def test_search_finds_a_chapter(browser, origin):
    with browser.new_page() as page:
        page.goto(f"{origin}search.html?q=Pinsker")
        expect(page.locator("#search-results")).to_contain_text("Concentration", timeout=30_000)
