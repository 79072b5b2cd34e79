"""As much of Playwright's interface as the page tests use, for Firefox and WebKitGTK.

Playwright cannot drive Debian's builds of these, so this goes through Selenium. WebDriver runs no
script before a page's own: init scripts run, and errors are heard, from when the page has loaded.
"""

import json
import os
import re
import shutil
import tempfile
import time
from pathlib import Path

from selenium import webdriver
from selenium.common import exceptions
from selenium.webdriver.common.keys import Keys

TIMEOUT = 150  # seconds; Python takes long to load on a busy machine
NAMED_KEYS = {"Enter": Keys.RETURN, "Space": " ", "Tab": Keys.TAB, "Control": Keys.CONTROL}
NOT_YET = (
    exceptions.ElementClickInterceptedException,
    exceptions.ElementNotInteractableException,
    exceptions.StaleElementReferenceException,
    AssertionError,
)
LISTEN = """window.pageErrors = [];
addEventListener("error", (event) => pageErrors.push(event.message));
addEventListener("unhandledrejection", (event) => pageErrors.push(String(event.reason)));"""
EVALUATE = """const [source, ...args] = arguments, done = args.pop();
(async () => {
  const value = window.eval(source);
  const result = await (typeof value === "function" ? value(...args) : value);
  return JSON.stringify({ value: result });
})().then(done, (error) => done(JSON.stringify({ error: String(error) })));"""
SHOWN = "(node) => node.checkVisibility() && node.getBoundingClientRect().height > 0"
FIND = (
    f"const shown = {SHOWN};"
    + """
const roles = { button: "button", link: "a[href]", textbox: "input", alert: "[role=alert]" };
const has = (text, part) => text.replace(/\\s+/g, " ").toLowerCase().includes(part.toLowerCase());
const labelOf = (node) => node.ariaLabel ?? node.labels?.[0]?.textContent;
const within = (roots, css) => roots.flatMap((root) => [...root.querySelectorAll(css)]);
const ways = {
  css: (roots, css) => within(roots, css.replaceAll(":visible", ""))
    .filter((node) => !css.includes(":visible") || shown(node)),
  role: (roots, role, name) => within(roots, roles[role])
    .filter((node) => node.checkVisibility() && has(labelOf(node) ?? node.textContent, name)),
  label: (roots, text) => within(roots, "*").filter((node) => has(labelOf(node) ?? "", text)),
  text: (roots, text) => within(roots, "body *").filter((node) =>
    has(node.textContent, text) && ![...node.children].some((c) => has(c.textContent, text))),
  nth: (roots, index) => roots.slice(index).slice(0, 1),
};
return arguments[0].reduce((roots, [way, ...details]) => ways[way](roots, ...details), [document]);
"""
)


def patiently(attempt):
    deadline = time.monotonic() + TIMEOUT
    while True:
        try:
            return attempt()
        except NOT_YET:
            if time.monotonic() > deadline:
                raise
        time.sleep(0.05)


def wait_until(read, is_right=bool):
    def attempt():
        assert is_right(found := read()), f"still {found!r}"

    patiently(attempt)


def firefox(path, folder):
    options = webdriver.FirefoxOptions()
    options.binary_location, options.enable_bidi = path, True
    options.add_argument("--headless")
    options.set_preference("ui.prefersReducedMotion", 1)
    geckodriver = shutil.which("geckodriver")
    assert geckodriver, "Firefox needs geckodriver on PATH"  # or Selenium would download one
    service = webdriver.FirefoxService(geckodriver, service_args=["--profile-root", folder])
    return webdriver.Firefox(options=options, service=service)


def webkit(path, folder):
    options = webdriver.WebKitGTKOptions()
    options.binary_location = str(next(Path("/usr/lib").glob("*/webkit2gtk-*/MiniBrowser")))
    options.add_argument("--automation")
    # With the usual toolbar, the window cannot be as narrow as a phone.
    (settings := Path(folder, "gtk-3.0")).mkdir()
    (settings / "gtk.css").write_text("* { min-width: 0; padding: 0; margin: 0; border: 0 }")
    (settings / "settings.ini").write_text("[Settings]\ngtk-enable-animations=0\n")
    service = webdriver.WebKitGTKService(path, env=os.environ | {"XDG_CONFIG_HOME": folder})
    return webdriver.WebKitGTK(options=options, service=service)


class Session:
    """A running browser. Its first window stays open, to keep it alive."""

    def __init__(self, launch, path):
        self.settings = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        self.driver = launch(path, self.settings.name)
        self.driver.set_script_timeout(TIMEOUT)
        self.first = self.current = self.driver.current_window_handle

    def at(self, window):
        if self.current != window:
            self.driver.switch_to.window(window)
            self.current = window
        return self.driver

    def close(self):
        self.driver.quit()
        self.settings.cleanup()


class Browser:
    """One Firefox keeps many contexts apart. In WebKit, each needs a browser of its own."""

    def __init__(self, name, path):
        self.path = path
        self.shared = Session(firefox, path) if name == "firefox" else None

    def new_context(self, viewport):
        if self.shared:
            return Context(self.shared, viewport, self.shared.driver.browser.create_user_context())
        return Context(Session(webkit, self.path), viewport, None)

    def close(self):
        if self.shared:
            self.shared.close()


class Context:
    def __init__(self, session, viewport, user):
        self.session, self.viewport, self.user = session, viewport, user
        self.scripts, self.pages = [LISTEN], []

    def add_init_script(self, script):
        self.scripts.append(script)

    def new_page(self):
        driver = self.session.at(self.session.first)
        if self.user:
            window = driver.browsing_context.create(type="window", user_context=self.user)
        else:
            driver.switch_to.new_window("window")
            window = self.session.current = driver.current_window_handle
        self.pages.append(page := Page(self, window))
        page.set_viewport_size(self.viewport)
        return page

    def close(self):
        try:
            for page in self.pages[:]:
                page.close()
        finally:
            if not self.user:
                self.session.close()


class Finder:
    """What pages and locators share. `steps` lead from the document to some elements."""

    def locator(self, css):
        return Locator(self.page, [*self.steps, ["css", css]])

    def get_by_role(self, role, name=""):
        return Locator(self.page, [*self.steps, ["role", role, name]])

    def get_by_label(self, text):
        return Locator(self.page, [*self.steps, ["label", text]])

    def get_by_text(self, text):
        return Locator(self.page, [*self.steps, ["text", text]])


class Page(Finder):
    def __init__(self, context, window):
        self.context, self.window = context, window
        self.page, self.steps, self.listeners = self, [], []
        self.keyboard = Keyboard(self)

    @property
    def driver(self):
        return self.context.session.at(self.window)

    def on(self, event, listener):
        assert event == "pageerror"
        self.listeners.append(listener)

    def report_errors(self):
        for error in self.evaluate("window.pageErrors?.splice(0) ?? []"):
            for listener in self.listeners:
                listener(error)

    def goto(self, address):
        self._navigate(lambda: self.driver.get(address))

    def reload(self):
        self._navigate(lambda: self.driver.refresh())

    def _navigate(self, go):
        def prepare():
            if not self.evaluate("'pageErrors' in window"):
                self.evaluate("\n".join([*self.context.scripts, ";0"]))

        self.report_errors()
        go()
        patiently(prepare)  # the page may be reloading itself

    def close(self):
        self.report_errors()
        self.driver.close()
        self.context.pages.remove(self)
        self.context.session.at(self.context.session.first)

    def set_viewport_size(self, size):
        wanted = [size["width"], size["height"]]
        if isinstance(self.driver, webdriver.Firefox):
            return self.driver.browsing_context.set_viewport(context=self.window, viewport=size)

        def attempt():
            inner, outer = self.evaluate("[innerWidth, innerHeight]"), self.driver.get_window_size()
            if inner != wanted:
                more = [goal - now for goal, now in zip(wanted, inner, strict=True)]
                self.driver.set_window_size(outer["width"] + more[0], outer["height"] + more[1])
            assert inner == wanted, f"the window's inside is {inner}, not {wanted}"

        patiently(attempt)

    def evaluate(self, source, *arguments):
        text = self.driver.execute_async_script(EVALUATE, source, *arguments)
        assert text, "the page has gone elsewhere meanwhile"
        answer = json.loads(text)
        if "error" in answer:
            raise exceptions.JavascriptException(answer["error"])
        return answer.get("value")

    def wait_for_function(self, source):
        wait_until(lambda: self.evaluate(source))

    def wait_for_selector(self, css):
        wait_until(self.locator(f"{css}:visible").count)

    def inner_text(self, css):
        return self.locator(css).first.inner_text()

    def dispatch_event(self, css, kind):
        self.locator(css).first.dispatch_event(kind)

    def eval_on_selector_all(self, css, source):
        return self.locator(css).evaluate_all(source)


class Keyboard:
    def __init__(self, page):
        self.page = page

    def _send(self, down=(), up=()):
        actions = webdriver.ActionChains(self.page.driver)
        for key in down:
            actions.key_down(NAMED_KEYS.get(key, key))
        for key in up:
            actions.key_up(NAMED_KEYS.get(key, key))
        actions.perform()

    def down(self, key):
        self._send(down=[key])

    def up(self, key):
        self._send(up=[key])

    def press(self, chord):
        self._send(keys := chord.split("+"), reversed(keys))


class Locator(Finder):
    def __init__(self, page, steps):
        self.page, self.steps = page, steps

    def _found(self):
        return self.page.driver.execute_script(FIND, self.steps)

    def _only(self):
        found = self._found()
        assert len(found) == 1, f"{self.steps} finds {len(found)} elements"
        return found[0]

    def nth(self, index):
        return Locator(self.page, [*self.steps, ["nth", index]])

    @property
    def first(self):
        return self.nth(0)

    @property
    def last(self):
        return self.nth(-1)

    def all(self):
        return [self.nth(index) for index in range(self.count())]

    def count(self):
        return self.evaluate_all("all => all.length")

    def evaluate_all(self, source):
        return self.page.evaluate(
            f"(steps) => ({source})((function () {{ {FIND} }})(steps))", self.steps
        )

    def evaluate(self, source, *arguments):
        return patiently(lambda: self.page.evaluate(source, self._only(), *arguments))

    def all_inner_texts(self):
        return self.evaluate_all("all => all.map((node) => node.innerText.trim())")

    def all_text_contents(self):
        return self.evaluate_all("all => all.map((node) => node.textContent)")

    def inner_text(self):
        return self.evaluate("(node) => node.innerText.trim()")

    def input_value(self):
        return self.evaluate("(node) => node.value")

    def get_attribute(self, name):
        return self.evaluate("(node, name) => node.getAttribute(name)", name)

    def bounding_box(self):
        return self.evaluate("(node) => node.getBoundingClientRect()")

    def click(self):
        def attempt():
            node = self._only()
            assert node.is_enabled()
            node.click()

        patiently(attempt)

    def dispatch_event(self, kind):
        send = "(node, kind) => node.dispatchEvent(new MouseEvent(kind, { bubbles: true }))"
        self.evaluate(send, kind)

    def fill(self, text):
        self.evaluate("(node) => { node.focus(); node.select() }")
        command = "insertText" if text else "delete"
        self.page.evaluate("(how, text) => document.execCommand(how, false, text)", command, text)

    def press(self, chord):
        self.evaluate("(node) => node.focus()")
        self.page.keyboard.press(chord)

    def select_option(self, value=None, label=None):
        choose = """(menu, value, label) => {
          menu.value = value ?? [...menu.options].find((option) => option.label === label).value;
          menu.dispatchEvent(new Event("change", { bubbles: true }));
        }"""
        self.evaluate(choose, value, label)


class Expectation:
    def __init__(self, locator):
        self.locator = locator

    def _text(self, wanted, is_whole, is_there=True, use_inner_text=False):
        def is_right(texts):
            if len(texts) != 1:
                return False
            if isinstance(wanted, re.Pattern):
                return bool(wanted.search(texts[0])) == is_there
            text = " ".join(texts[0].split())
            return (text == wanted if is_whole else wanted in text) == is_there

        read = self.locator.all_inner_texts if use_inner_text else self.locator.all_text_contents
        wait_until(read, is_right)

    def _state(self, test, *wanted):
        wait_until(
            lambda: self.locator.evaluate_all(f"all => all.map({test})"), wanted.__contains__
        )

    def to_have_text(self, wanted, **options):
        self._text(wanted, True, **options)

    def to_contain_text(self, wanted, **options):
        self._text(wanted, False, **options)

    def not_to_contain_text(self, wanted, **options):
        self._text(wanted, False, False, **options)

    def to_have_value(self, wanted):
        self._state("(node) => node.value", [wanted])

    def to_have_count(self, wanted):
        wait_until(self.locator.count, lambda count: count == wanted)

    def to_be_visible(self):
        self._state(SHOWN, [True])

    def to_be_hidden(self):
        self._state(SHOWN, [False], [])

    def to_be_focused(self):
        self._state("(node) => node === document.activeElement", [True])

    def to_be_in_viewport(self):
        test = """(node) => {
          const box = node.getBoundingClientRect();
          return box.bottom > 0 && box.top < innerHeight && box.right > 0 && box.left < innerWidth;
        }"""
        self._state(test, [True])
