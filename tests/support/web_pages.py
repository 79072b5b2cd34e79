"""Browsers for the web example's tests, and ways to read its page."""

import os
import shutil
from urllib.parse import urlsplit

CHROMIUM = shutil.which(os.environ.get("CHROMIUM", "chromium"))
FIREFOX = os.environ.get("FIREFOX")  # only on request, as Playwright cannot drive every release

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


def launch(driver, name):
    if name == "chromium":
        return driver.chromium.launch(executable_path=CHROMIUM)
    # This channel drives an ordinary Firefox, through WebDriver BiDi.
    still = {"ui.prefersReducedMotion": 1}
    return driver.firefox.launch(
        channel="moz-firefox", executable_path=shutil.which(FIREFOX), firefox_user_prefs=still
    )


def new_profile(browser):
    """A phone with no animations, which draws soonest. Firefox is told so at its launch."""
    still = {"reduced_motion": "reduce"} if browser.browser_type.name == "chromium" else {}
    return browser.new_context(viewport={"width": 360, "height": 640}, **still)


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
