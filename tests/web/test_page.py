import pytest
from modules import module
from playwright.sync_api import expect


@pytest.fixture
def page(browser, client):
    """No view may raise an error, break the security policy or ask another host for anything."""
    base = str(client.base_url)
    page, faults = browser.new_page(base_url=base), []
    page.on("pageerror", lambda error: faults.append(error))
    page.on("console", lambda message: faults.append(message.text))
    page.on("request", lambda asked: asked.url.startswith(base) or faults.append(asked.url))
    expect.set_options(timeout=60_000)
    yield page
    page.close()
    assert faults == []


def test_a_suggestion_leads_to_hits_a_thread_and_back_by_keyboard(page):
    page.goto("/")
    page.get_by_role("combobox").press_sequentially("roll b")
    expect(page.get_by_role("option").first).to_contain_text("oll back")
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Enter")
    page.get_by_role("link", name="Roll back a deployment").press("Enter")
    expect(page.locator(".post")).to_contain_text(["undone", "kubectl rollout undo", "old tag"])
    expect(page.locator(".accepted .credit")).to_contain_text("Ann")
    page.go_back()
    expect(page.locator(".hits > li").first).to_contain_text("Roll back")


def test_hits_are_corrected_marked_filtered_and_paged(page):
    page.goto("/search?q=mounnt")
    expect(page.locator(".spelling strong")).to_have_text("mount")
    expect(page.locator("mark").first).to_have_text("Mount")
    page.get_by_role("navigation", name="Filter by tag").get_by_role("link").first.click()
    expect(page.get_by_role("status")).to_contain_text("25 results")
    page.get_by_role("link", name="Next").click()
    expect(page.locator(".pager")).to_contain_text("Page 2")


def test_a_link_between_indexed_posts_stays_local(page):
    page.goto("/item?id=site:4")
    page.get_by_role("link", name="this", exact=True).click()
    expect(page.get_by_role("heading", level=1)).to_have_text("Roll back a deployment")


@pytest.mark.parametrize("address", ["/item?id=site:5", "/search?q=harmless"])
def test_a_post_that_carries_a_script_runs_and_loads_nothing(page, address):
    page.goto(address)
    expect(page.locator("main")).to_contain_text("<script>document.title = 'run'</script> trap")
    assert page.title() != "run"
    assert page.locator("main :is(script, img, [onerror], [href^=javascript])").count() == 0


def test_a_family_shows_who_holds_each_version_and_the_diff(page):
    page.goto("/families")
    page.get_by_role("link", name="Box").first.click()
    expect(page.locator(".holders")).to_contain_text(["awiki", "cwiki"])
    expect(page.locator("table.diff ins")).to_have_text(["local added = 7"])


def test_pasted_code_finds_its_copies(page):
    page.goto("/paste")
    page.locator("textarea").fill(module(1, edits=2))
    page.locator("main form button").click()
    expect(page.locator(".alike li")).to_contain_text(["awiki", "bwiki", "cwiki"])


def test_repositories_are_listed_by_topic_with_their_evidence(page):
    page.goto("/repositories")
    page.get_by_role("navigation", name="Topics").get_by_role("link", name="django").click()
    page.get_by_role("link", name="shop").click()
    expect(page.locator("article .alike li").first).to_contain_text("README.md")


@pytest.mark.parametrize(
    ("address", "shown"),
    [
        ("/apis?q=add+a+book", ".answer"),
        ("/map", "canvas"),
        ("/docs", ".operation"),
        ("/item?id=shop:cart.py", "#L3"),
        ("/family?id=1", "table.diff"),
        ("/search?q=volume", ".hits"),
    ],
)
def test_a_view_fits_a_phone(page, address, shown):
    page.set_viewport_size({"width": 360, "height": 700})
    page.goto(address)
    expect(page.locator(shown).first).to_be_visible()
    assert page.locator("html").evaluate("html => html.scrollWidth") <= 360
