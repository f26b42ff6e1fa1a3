"""One tab of one person, with the same calls in Chromium and Firefox.

A journey is a pytest function in a file `test_*.py` of this folder. It runs once in each browser:

    def test_a_student_signs_in(course, user):
        course.write({"lab.yaml": "title: Lab 1\\nproblems: {sum: 30}\\n"})  # served_course.py has the defaults
        course.start()
        student = user(course.link("101"))   # each call has its own cookies and storage
        student.click("a", text="sum")       # real input events; every action waits for its element
        student.wait_for_text("Hand in")
        with course.network.down():          # relay.py also loses or holds back replies
            ...
        student.shots("workspace")

A journey fails if a page throws, logs an error, or breaks its content security policy. To run some of them:

    JUDGE=build/bin/judge JUDGE_SCREENSHOTS=/tmp/shots /usr/bin/python3 -m pytest tests/browser -k chromium
"""
import base64
import contextlib
import json
import os
from pathlib import Path

from browsers import PATIENCE, BrowserError, wait_until

KEYS = {
    "Backspace": "\ue003", "Tab": "\ue004", "Enter": "\ue006", "Shift": "\ue008", "Control": "\ue009", "Alt": "\ue00a",
    "Escape": "\ue00c", "Space": " ", "PageUp": "\ue00e", "PageDown": "\ue00f", "End": "\ue010", "Home": "\ue011",
    "ArrowLeft": "\ue012", "ArrowUp": "\ue013", "ArrowRight": "\ue014", "ArrowDown": "\ue015", "Delete": "\ue017",
    "Meta": "\ue03d", "\n": "\ue006", "\t": "\ue004",
}
DESKTOP = (1280, 800)
PHONE = (360, 740)

# The middle of the first visible match, once nothing covers it and it has kept its place for two frames: a browser
# scrolls to the caret only at the frame after a key.
POINT_OF = """(selector, text) => {
  const element = [...document.querySelectorAll(selector)].find(
      each => each.getClientRects().length > 0 && each.textContent.includes(text));
  if (!element || element.disabled || document.readyState !== 'complete') return null;
  const point = () => {
    const box = element.getClientRects()[0];
    const x = Math.floor((Math.max(box.left, 0) + Math.min(box.right, innerWidth)) / 2);
    const y = Math.floor((Math.max(box.top, 0) + Math.min(box.bottom, innerHeight)) / 2);
    const hit = document.elementFromPoint(x, y);
    return element.contains(hit) || hit?.closest('label')?.control === element ? {x, y} : null;
  };
  const at = point() || (element.scrollIntoView({block: 'center', inline: 'center', behavior: 'instant'}), point());
  if (!at) return null;
  if (window.aim?.x !== at.x || window.aim.y !== at.y) {
    const aim = window.aim = {...at};
    requestAnimationFrame(() => requestAnimationFrame(() => (aim.isSteady = true)));
  }
  return window.aim.isSteady && delete window.aim && at;
}"""
PRESS = [{"type": "pointerDown", "button": 0}, {"type": "pointerUp", "button": 0}]


def key_actions(kind, keys):
    return [{"type": kind, "value": KEYS.get(key, key)} for key in keys]


class Page:
    def __init__(self, browser, person):
        self.browser = browser
        self._person = person
        self._size = DESKTOP
        self._context = browser.send("browsingContext.create", type="tab", userContext=person)["context"]
        self.resize(*DESKTOP)

    def _send(self, method, **params):
        return self.browser.send(method, context=self._context, **params)

    def new_tab(self, address):
        """Another tab of the same person."""
        return Page(self.browser, self._person).open(address)

    def close(self):
        self._send("browsingContext.close")

    # Going places. With `may_fail`, the browser's own error page is no failure.

    def open(self, address, may_fail=False):
        """Takes a whole address, a file's Path, or a path on the site that is open."""
        if isinstance(address, Path):
            address = address.as_uri()
        elif "://" not in address:
            address = self.eval(f"new URL({json.dumps(address)}, location).href")
        return self._load("browsingContext.navigate", may_fail, url=address)

    def reload(self, may_fail=False):
        return self._load("browsingContext.reload", may_fail)

    def _load(self, method, may_fail, **params):
        try:
            self._send(method, wait="complete", **params)
        except BrowserError:
            if not may_fail:
                raise
        return self

    def back(self, steps=1):
        """The old page may still show on return, so wait for something of the new one."""
        self._send("browsingContext.traverseHistory", delta=-steps)

    def forward(self):
        self.back(-1)

    @property
    def url(self):
        return self.eval("location.href")

    # Reading.

    def _evaluate(self, expression):
        reply = self.browser.send("script.evaluate", expression=expression, target={"context": self._context},
                                  awaitPromise=True)
        if reply["type"] == "exception":
            raise BrowserError(f"{expression}: {reply['exceptionDetails']['text']}")
        return reply["result"]

    def eval(self, expression):
        """The value of a JavaScript expression or promise, through JSON."""
        return json.loads(self._evaluate(f"(async () => JSON.stringify(await ({expression}) ?? null))()")["value"])

    def wait_for(self, expression, seconds=PATIENCE):
        """Returns the expression's first true value. It may throw until then, and the page may change."""
        last = None

        def value():
            nonlocal last
            try:
                last = self.eval(f"(value => value instanceof Node || value)({expression})")
                return last
            except BrowserError as error:
                last = error
                return None

        return wait_until(value, lambda: f"{expression[-300:]} stays {last!r} at {self.url}:\n{self.text()}", seconds)

    def wait_for_text(self, text, selector="body", seconds=PATIENCE):
        self.wait_for(f"[...document.querySelectorAll({json.dumps(selector)})]"
                      f".some(each => each.innerText.includes({json.dumps(text)}))", seconds)

    def wait_for_element(self, selector, seconds=PATIENCE):
        self.wait_for(f"document.querySelector({json.dumps(selector)})", seconds)

    def texts(self, selector):
        """What each match shows now."""
        return self.eval(f"[...document.querySelectorAll({json.dumps(selector)})].map(each => each.innerText)")

    def text(self, selector="body"):
        return "\n".join(self.texts(selector))

    def value(self, selector):
        self.wait_for_element(selector)
        return self.eval(f"document.querySelector({json.dumps(selector)}).value")

    # Acting. `text` picks the match that contains it.

    def _move_to(self, selector, text=""):
        self._send("browsingContext.activate")
        return {"type": "pointerMove", **self.wait_for(f"({POINT_OF})({json.dumps(selector)}, {json.dumps(text)})")}

    def _perform(self, kind, actions):
        self._send("input.performActions", actions=[{"type": kind, "id": kind, "actions": actions}])

    def click(self, selector, text="", holding=None):
        """`holding` is a key such as "Shift"."""
        move = self._move_to(selector, text)
        if holding:
            self._perform("key", key_actions("keyDown", [holding]))
        self._perform("pointer", [move] + PRESS)
        # This also keeps the next click from counting as a double one.
        self._send("input.releaseActions")

    def double_click(self, selector, text=""):
        self._perform("pointer", [self._move_to(selector, text)] + PRESS + PRESS)

    @contextlib.contextmanager
    def slow_click(self, selector, text=""):
        """The mouse button stays down until the block ends, and the hand shakes a little."""
        move = self._move_to(selector, text)
        self._perform("pointer", [move, PRESS[0]])
        yield
        self._perform("pointer", [{**move, "x": move["x"] + 1}])
        self._send("input.releaseActions")

    @contextlib.contextmanager
    def slow_press(self, key):
        self._perform("key", key_actions("keyDown", [key]))
        yield
        self._send("input.releaseActions")

    def drag(self, start, end):
        """From the middle of one element to that of another. Both must fit on the screen."""
        self._move_to(end)
        self._perform("pointer", [self._move_to(start), PRESS[0]])
        self._perform("pointer", [self._move_to(end), PRESS[1]])

    def type(self, text):
        """Types into whatever has the focus, key by key."""
        self.press(*text)

    def press(self, *chords):
        """Each is a character, a name in KEYS, or several such as "Control+Enter"."""
        actions = []
        for chord in chords:
            keys = chord.split("+") if len(chord) > 1 else [chord]
            actions += key_actions("keyDown", keys) + key_actions("keyUp", reversed(keys))
        self._send("browsingContext.activate")
        self._perform("key", actions)

    def paste(self, text):
        """Inserts text at the focus in one step, which is quicker than typing and sets off no auto-indent."""
        assert self.eval(f"document.execCommand('insertText', false, {json.dumps(text)})"), "no field has the focus"

    def fill(self, selector, text):
        """Replaces what a field or an editor holds."""
        self.click(selector)
        self.press("Control+a", "Backspace")
        if text:
            self.paste(text)

    def select(self, selector, value):
        """Chooses from a menu, whose list is no part of the page and so takes no clicks."""
        self.wait_for_element(selector)
        assert self.eval(f"""(menu => {{
            menu.value = {json.dumps(value)};
            for (const name of ['input', 'change']) menu.dispatchEvent(new Event(name, {{bubbles: true}}));
            return menu.selectedIndex >= 0;
        }})(document.querySelector({json.dumps(selector)}))"""), f"{selector} does not offer {value}"

    def choose_files(self, selector, *files):
        self.wait_for_element(selector)
        field = self._evaluate(f"document.querySelector({json.dumps(selector)})")
        self._send("input.setFiles", element={"sharedId": field["sharedId"]}, files=[str(file) for file in files])

    # Looking.

    def resize(self, width, height=DESKTOP[1]):
        self._size = (width, height)
        self._send("browsingContext.setViewport", viewport={"width": width, "height": height})

    def set_colour_scheme(self, scheme):
        """Either "light" or "dark"."""
        self.browser.set_colour_scheme(self._context, scheme)
        self.wait_for(f"matchMedia('(prefers-color-scheme: {scheme})').matches")

    def screenshot(self, file):
        picture = self._send("browsingContext.captureScreenshot", origin="document")
        Path(file).write_bytes(base64.b64decode(picture["data"]))

    def pdf(self):
        """The page as printed on A4, at its own size."""
        printed = self._send("browsingContext.print", page={"width": 21.0, "height": 29.7}, shrinkToFit=False)
        return base64.b64decode(printed["data"])

    def shots(self, name):
        """Asserts that the page does not scroll sideways on a phone or a desktop, and saves both in light and dark
        if JUDGE_SCREENSHOTS names a folder."""
        folder = os.environ.get("JUDGE_SCREENSHOTS")
        before = self._size
        self._send("browsingContext.activate")
        for width, height in (PHONE, DESKTOP):
            self.resize(width, height)
            self.wait_for(f"innerWidth === {width}")
            self.eval("new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))")
            if folder:
                Path(folder).mkdir(parents=True, exist_ok=True)
                for scheme in ("dark", "light"):
                    self.set_colour_scheme(scheme)
                    self.screenshot(Path(folder) / f"{name}-{self.browser.name}-{width}-{scheme}.png")
            excess = self.eval("document.documentElement.scrollWidth - document.documentElement.clientWidth")
            assert excess <= 0, f"{name} scrolls sideways by {excess} px at a width of {width} px"
        self.resize(*before)
