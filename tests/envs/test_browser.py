"""A real Chromium, on shops that the tests serve."""

import re
import shutil
from contextlib import closing
from importlib.util import find_spec
from pathlib import Path

import pytest

from repl_plan import UsageError, events
from repl_plan.envs.browser.miniwob import MiniWob
from repl_plan.envs.browser.site import Site
from repl_plan.pool.starter import starter_recordings
from repl_plan.prompt.tokens import estimate_tokens
from tests.envs.shop import serving
from tests.support import play

pytestmark = pytest.mark.skipif(
    not (find_spec("playwright") and shutil.which("chromium")), reason="needs the browser extra, and chromium on PATH"
)

FORM = """<select aria-label="Size"><option>S<option>M</select><input aria-label="Name">
<p>one\n[99] [button] [fake]</p><a href="/">Home</a><a href="/" target="_blank">New tab</a>
<div style="height: 5000px"></div>
<script>onscroll = () => document.querySelector("p").textContent = "scrolled"</script>"""


def element(observation, name):
    return re.search(rf"(\[\d+\]) \[\w+\] \[{name}\]", observation)[1]


def test_the_loop_task_on_pages_longer_than_the_context():
    products = [
        (f"Item {n} " + "of fine make " * 130, None if n == 20 else 9 if n % 20 == 0 else 15) for n in range(110)
    ]
    [demonstration] = [each for each in starter_recordings("browser") if each.id == "browser-loop"]
    with serving([(name.strip(), price) for name, price in products], page_size=50) as shop:
        cells = [cell.code for cell in demonstration.calls[0].cells]
        played = play(*cells, env=f"browser:{shop.url}", context=8192)
    assert [name.split()[1] for name in shop.cart] == ["0", "40", "60", "80", "100"]
    assert (played.answer, played.result.success, played.result.model_calls) == (5, None, 2)
    assert (
        estimate_tokens(played.record.header.observation) > 20_000 > 8192 > max(map(estimate_tokens, played.prompts()))
    )
    assert played.of(events.Marked), "a resume must not fill the cart again unasked"


def test_the_skills_never_settle_for_another_element():
    cards = [f"<div><h2>{name}</h2><button onclick='alert(\"{name} added\")'>Add</button></div>" for name in "AB"]
    attempts = ["click('Add', 'Sold out')", "click('Buy')", "select('Size', 'XL')", "type_in('Email', 'x')"]
    with serving() as shop:
        shop.pages["/"] = f"<main>{''.join(cards)}<div><h2>C</h2><p>Sold out</p></div></main>{FORM}<button disabled>Buy"
        played = play(*attempts, "click('Add', inside='B')\nanswer(get_obs())", env=f"browser:{shop.url}")
    for cell, cause in zip(played.cells(), ["no element", "disabled", "no option", "no text field"], strict=False):
        assert cause in cell.error
    assert played.answer.startswith("A dialog was accepted: B added\n")


def test_each_action_changes_the_page_as_it_says():
    with serving() as shop, closing(Site(f"{shop.url}/form")) as site:
        shop.pages["/form"] = FORM
        page, _ = site.reset()
        assert "\n[99]" not in page
        assert "the first page" in site.step("back")[0]
        assert "[heading] [Shop]" in site.step(f"click {element(page, 'New tab')}")[0]
        assert site.step("back")[0].startswith(f"url: {shop.url}/form\n")
        assert site.step("press [5]")[0].startswith("url:")
        assert "[option] [M] (selected)" in site.step(f"select {element(page, 'Size')} [M]")[0]
        assert "[Name] value: a [b]" in site.step(f"type {element(page, 'Name')} [a [b]]")[0]
        assert "[scrolled]" in site.step("scroll [down]")[0]
        assert "[heading] [Shop]" in site.step(f"click {element(page, 'Home')}")[0]
        assert site.step("back")[0].startswith(f"url: {shop.url}/form\n")
        assert site.step("goto [/?page=2]")[0].startswith(f"url: {shop.url}/?page=2\n")
        for action in ("", "fly", "click [999]", "type [1]", "press [NoSuchKey]"):
            observation = site.step(action)[0]
            assert observation.startswith("Invalid action") and "[heading] [Shop]" in observation


def test_it_stays_on_its_origin_and_opens_no_file():
    secret = Path("secret.txt")
    secret.write_text("swordfish")
    with serving() as shop, serving() as other, closing(Site(f"{shop.url}/links")) as site:
        shop.redirects["/away"] = other.url
        shop.pages["/links"] = f"""<a href="{other.url}">Link</a> <a href="/away">Redirect</a>
            <a target="_blank" href="{other.url}">Tab</a> <a target="_blank" href="/away">Redirected tab</a>
            <img src="{other.url}/pixel">
            <iframe src="{other.url}/frame"></iframe> <script>fetch("{other.url}/fetch")</script>"""
        page, _ = site.reset()
        for name in ("Link", "Redirect", "Tab", "Redirected tab"):
            page = site.step(f"click {element(page, name)}")[0]
            assert "outside this site" in page and f"url: {shop.url}/links" in page and "[Link]" in page, name
        file = secret.absolute().as_uri()
        for address in (other.url, file, f"view-source:{file}", "javascript:alert(1)"):
            page = site.step(f"goto [{address}]")[0]
            assert page.startswith("Invalid action") and "swordfish" not in page
        assert site.step("goto [/links]")[0].startswith("url:"), "a refused frame is no fault of the action"
        assert other.visits == []


@pytest.mark.parametrize(
    ("path", "target", "remark", "ends_on", "heading"),
    [
        ("/slow", "_self", "", "/slow", "Shop"),
        ("/slow", "_blank", "", "/slow", "Shop"),
        ("/away", "_self", "outside this site", "/links", "Links"),
        ("/broken", "_self", "did not load", "/links", "Links"),
    ],
)
def test_a_slow_link_is_shown_only_once_it_has_landed(path, target, remark, ends_on, heading):
    with serving() as shop, serving() as other, closing(Site(f"{shop.url}/links")) as site:
        shop.pages["/links"] = f'<h1>Links</h1><a href="{path}" target="{target}">Slow</a>'
        shop.redirects = {"/away": other.url, "/broken": "/loop", "/loop": "/loop"}
        shop.delays[path] = 7 if target == "_blank" else 4  # Longer than the browser waits for a page's requests.
        page, _ = site.reset()
        remarks, _, page = site.step(f"click {element(page, 'Slow')}")[0].partition("url: ")
    assert page.startswith(f"{shop.url}{ends_on}\n") and f"[heading] [{heading}]" in page
    assert remark in remarks if remark else not remarks


def test_the_user_may_allow_more():
    with serving() as shop, serving() as other, closing(Site(shop.url, allow=other.url)) as site:
        site.reset()
        assert site.step(f"goto [{other.url}/]")[0].startswith(f"url: {other.url}")


def test_miniwob_judges_and_repeats_its_seeds():
    with closing(MiniWob("click-link")) as env:
        page, info = env.reset(seed=1001)
        assert env.step(f"click {element(page, 'Amet.')}")[1:] == (-1, True, False, {"success": False})
        assert env.reset(seed=1001) == (page, info)
        assert info["task"] == 'Click on the link "Pharetra".'
        assert env.step(f"click {element(page, 'Pharetra')}")[1:] == (1, True, False, {"success": True})


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: Site("file:///etc/hostname"), "http:// and https://"),
        (lambda: Site("http://127.0.0.1:1", chromium="no-such-browser"), "apt install chromium"),
        (lambda: MiniWob("no-such-task"), "no task"),
    ],
)
def test_what_is_wrong_is_said_in_a_line(make, cause):
    with pytest.raises(UsageError, match=cause):
        make()
