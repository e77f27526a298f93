from pathlib import Path

import msgspec
import numpy as np
import pytest
from matplotlib.image import imread
from playwright.sync_api import expect
from scipy.spatial.distance import cdist

import ilk.clusters
from ilk import NotFoundError, UsageError
from ilk.clusters.page import map_page
from ilk.clusters.results import Cluster, Map

HOSTILE = "</script><img src=x onerror=document.title='run'> $\\frac$"
POINTS = Map(
    "concepts",
    "optics",
    [Cluster(0, "<b>rain</b>", 2)],
    ids=["wiki:a", "wiki:b", "wiki:c"],
    titles=[HOSTILE, "Forecast", "Stray"],
    urls=["javascript:alert(1)", "https://wiki.example/b", ""],
    x=[0.1, 0.5, 0.9],
    y=[0.1, 0.5, 0.9],
    cluster=[0, 0, 0.5],
)


@pytest.mark.parametrize("features", ["concepts", "sketch"])
def test_the_map_keeps_clusters_together_and_copies_apart(subjects, features):
    points = subjects.map(features)
    labels = {hit.id: hit.cluster for hit in subjects.cluster(features)}
    assert dict(zip(points.ids, points.cluster, strict=True)) == labels
    assert [cluster.size for cluster in points.clusters] == [12, 12, 12]
    places = np.array([points.x, points.y]).T
    assert len(np.unique(places, axis=0)) == 36
    nearest = cdist(places, places).argsort(axis=1)[:, 1]
    assert [points.cluster[other] for other in nearest] == points.cluster


@pytest.mark.parametrize(
    ("picture", "algorithm"), [("map", ""), ("reachability", "optics"), ("elbow", "kmeans")]
)
def test_each_picture_is_drawn_in_colour(subjects, tmp_path, picture, algorithm):
    subjects.plot(tmp_path / "picture.png", algorithm=algorithm, picture=picture)
    assert (np.ptp(imread(tmp_path / "picture.png")[..., :3], axis=2) > 0.3).sum() > 1000


def test_noise_can_be_left_off_the_map(subjects, tmp_path):
    def inked(noise):
        subjects.plot(tmp_path / "map.png", "tfidf", eps=1e-6, min_samples=4, noise=noise)
        return (imread(tmp_path / "map.png")[100:, :, 0] < 1).sum()

    assert inked(True) > inked(False) == 0


def test_a_picture_that_cannot_be_drawn_is_refused(subjects, tmp_path):
    with pytest.raises(UsageError, match="needs --algorithm optics"):
        subjects.plot(tmp_path / "plot.png", picture="reachability")
    with pytest.raises(NotFoundError, match="no folder"):
        subjects.plot(tmp_path / "absent" / "map.html")
    with pytest.raises(NotFoundError, match="nothing to draw"):
        subjects.plot(tmp_path / "map.html", language="go")


@pytest.fixture
def page(browser, tmp_path):
    """The map of POINTS, offline. Addresses that it opens are collected in `opened`."""
    (tmp_path / "map.html").write_bytes(map_page(POINTS, noise=True))
    page, errors = browser.new_page(offline=True, has_touch=True), []
    page.on("pageerror", lambda error: errors.append(error))
    page.on("console", lambda message: errors.append(message.text))
    page.add_init_script("window.opened = []; window.open = (url) => opened.push(url)")
    page.goto((tmp_path / "map.html").as_uri())
    yield page
    page.close()
    assert errors == []


def middle_of(page):
    box = page.locator("canvas").bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def test_a_point_shows_its_title_and_opens_by_mouse_or_finger(page):
    x, y = middle_of(page)
    page.touchscreen.tap(x, y)
    expect(page.locator(".ilk-map-tip")).to_have_text("Forecastwiki:bCluster 0: <b>rain</b>")
    assert page.evaluate("opened") == []
    page.touchscreen.tap(x, y)
    page.mouse.click(x, y)
    assert page.evaluate("opened") == ["https://wiki.example/b"] * 2


def test_zooming_keeps_what_is_under_the_pointer_and_dragging_opens_nothing(page):
    x, y = middle_of(page)
    page.mouse.move(x, y)
    page.mouse.down()
    page.mouse.move(x + 100, y)
    page.mouse.up()
    page.mouse.wheel(0, -800)
    page.mouse.move(x, y)
    expect(page.locator(".ilk-map-tip")).to_be_hidden()
    page.mouse.move(x + 100, y)
    expect(page.locator(".ilk-map-tip")).to_contain_text("Forecast")
    assert page.evaluate("opened") == []


def test_search_and_the_noise_switch_narrow_the_list(page):
    listed = page.locator(".ilk-map-list button span")
    page.get_by_role("searchbox").fill("STRAY")
    expect(listed).to_have_text(["Stray"])
    page.get_by_label("Show noise").uncheck()
    expect(listed).to_have_count(0)


def test_the_modules_run_as_served_files_under_a_strict_policy(browser):
    static = Path(ilk.clusters.__file__).with_name("static")
    page, policy = browser.new_page(), {"Content-Security-Policy": "default-src 'self'"}
    page.route("**/*.js", lambda to: to.fulfill(path=static / to.request.url.split("/")[-1]))
    page.route("**/", lambda to: to.fulfill(content_type="text/html", headers=policy, body="<p>"))
    page.goto("http://ilk.test/")
    start = "async (data) => { (await import('./map.js')).mount(document.body, data) }"
    page.evaluate(start, msgspec.to_builtins(POINTS))
    page.get_by_role("button", name="rain").click()
    page.locator("canvas").press("p")
    expect(page.locator(".ilk-map-tip")).to_contain_text("Forecast")


def test_the_keyboard_reaches_items_and_hostile_text_stays_text(page):
    page.get_by_role("button", name="rain").press("Enter")
    expect(page.locator(".ilk-map-list button span")).to_have_text([HOSTILE, "Forecast"])
    for key in ("n", "Enter", "n", "Enter"):
        page.locator("canvas").press(key)
    assert page.evaluate("opened") == ["https://wiki.example/b"]
    assert (page.title(), page.locator("img, b").count()) == ("ilk map", 0)
