"""Browsers for the tests of both pages, and ways to read them. See tools/browsers.sh."""

import os
import shutil
from contextlib import closing, contextmanager
from urllib.parse import urlsplit

import pytest

BROWSER = os.environ.get("BROWSER_UNDER_TEST", "chromium")
PROGRAM = {"chromium": "chromium", "firefox": "firefox-esr", "webkit": "WebKitWebDriver"}[BROWSER]
PATIENCE = 90_000  # ms; Python takes long to load on a busy machine

# Polls come sooner, and a replay has no pauses.
HURRY = """{
  const wait = setTimeout;
  setTimeout = (task, ms) => wait(task, ms == 800 ? 250 : ms < 2000 ? 0 : ms);
}"""

# Where each piece is on the screen, as [seat or null, column, height], by the nearest space.
PIECES = """() => {
  const middle = (node) => {
    const box = node.getBoundingClientRect();
    return [box.x + box.width / 2, box.y + box.height / 2];
  };
  const spaces = [...document.querySelectorAll(".route")].flatMap((route) =>
    [...route.querySelectorAll("circle")].map((circle, below) =>
      ({ at: middle(circle), column: Number(route.textContent), height: below + 1 })));
  return [...document.querySelectorAll("#pieces > :not(.off)")].map((piece) => {
    const [x, y] = middle(piece);
    const distance = ({ at }) => Math.hypot(at[0] - x, at[1] - y);
    const { column, height } = spaces.reduce((a, b) => (distance(a) < distance(b) ? a : b));
    return [piece.dataset.seat ? Number(piece.dataset.seat) : null, column, height];
  });
}"""

# What is out of sight, covered, cut short or too small to tap. A long name may end in dots.
MISFITS = """() => {
  const parts = "#turn :is(button, a, h2, .die), nav button, #invite button, #players b, .summit";
  const shown = [...document.querySelectorAll(parts)].filter((node) => node.checkVisibility());
  const misfits = shown.filter((node) => {
    if (node.closest("#review")) return false; // it scrolls
    const mayScroll = innerWidth > innerHeight && node.matches("#players b");
    if (mayScroll) node.scrollIntoView({ block: "center" });
    const { left, right, top, bottom, width, height } = node.getBoundingClientRect();
    const middle = document.elementFromPoint(left + width / 2, top + height / 2);
    document.querySelector("aside").scrollTop = 0;
    return left < 0 || top < 0 || right > innerWidth || bottom > innerHeight
      || !(node.closest("svg") ?? node).contains(middle)
      || (node.scrollWidth > node.clientWidth + 1 && !node.matches("#players b"))
      || (node.matches("button") && Math.min(width, height) < 28);
  });
  const wide = document.documentElement.scrollWidth > innerWidth;
  return [...misfits.map((node) => node.outerHTML), ...(wide ? ["the page scrolls sideways"] : [])];
}"""

# How many changes the page undergoes while it polls three times.
CHANGES = """async () => {
  let changes = 0;
  const observer = new MutationObserver((records) => (changes += records.length));
  observer.observe(document.body, { subtree: true, childList: true, characterData: true });
  const send = fetch;
  await new Promise((resolve) => {
    let polls = 0;
    fetch = (...request) => (++polls > 3 && resolve(), send(...request));
  });
  return changes;
}"""

TAP = """async ([selector, clientX, detail]) => {
  while (!document.querySelector(selector)) await new Promise((done) => setTimeout(done, 10));
  const node = document.querySelector(selector);
  node.dispatchEvent(new PointerEvent("pointerdown", { clientX, clientY: 500 }));
  node.dispatchEvent(new MouseEvent("click", { clientX, clientY: 500, detail }));
}"""

# Keeps in `shownFor` how many ms each headline first stood.
TIME_HEADLINES = """() => {
  let [text, since] = ["", 0];
  window.shownFor = {};
  new MutationObserver(() => {
    shownFor[text] ??= performance.now() - since;
    [text, since] = [headline.textContent, performance.now()];
  }).observe(headline, { childList: true });
}"""

FAIL_NEXT_POST = """(failure) => {
  const send = fetch;
  fetch = async (address, options) => {
    if (options.method !== "POST") return send(address, options);
    fetch = send;
    if (failure === "502") return new Response("Bad gateway", { status: 502 });
    if (failure === "lost answer") await send(address, options);
    throw new TypeError("Failed to fetch");
  };
}"""


@contextmanager
def browser():
    """CHROMIUM or FIREFOX may name another program than Debian's."""
    if not (path := shutil.which(os.environ.get(BROWSER.upper(), PROGRAM))):
        pytest.skip(f"needs {PROGRAM} on PATH, or named by {BROWSER.upper()}")
    if BROWSER != "chromium":
        import webdriver_pages

        with closing(webdriver_pages.Browser(BROWSER, path)) as launched:
            yield launched
        return
    playwright = pytest.importorskip("playwright.sync_api")
    playwright.expect.set_options(timeout=PATIENCE)
    with playwright.sync_playwright() as driver:
        launched = driver.chromium.launch(executable_path=path)
        yield launched
        launched.close()


def new_profile(browser, viewport=None):
    """By default a phone. It has no animations, so that it draws soonest."""
    viewport = viewport or {"width": 360, "height": 640}
    if BROWSER != "chromium":
        return browser.new_context(viewport)
    profile = browser.new_context(viewport=viewport, reduced_motion="reduce")
    profile.set_default_timeout(PATIENCE)
    return profile


def expect(locator):
    if BROWSER == "chromium":
        from playwright import sync_api

        return sync_api.expect(locator)
    import webdriver_pages

    return webdriver_pages.Expectation(locator)


def game_id(page):
    return urlsplit(page.evaluate("location.href")).fragment


def button(page, name):
    return page.get_by_role("button", name=name)


def wait_to_play(page):
    page.wait_for_selector("#controls :is(button:enabled, a)")


def check_board(page, state):
    pieces = {(None, *marker) for marker in state.markers.items()}
    pieces |= {(seat, *token) for seat, own in enumerate(state.banked) for token in own.items()}
    assert set(map(tuple, page.evaluate(PIECES))) == pieces
