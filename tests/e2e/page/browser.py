"""A real browser, driven by the mouse and the keyboard. A driver has `go`, `back`, `script`, `wait_for` and `act`."""

import itertools
import shutil
from contextlib import contextmanager

import pytest
from kit.chromium import FLAGS

# WebDriver's codes for the keys that have no letter.
TAB, ENTER, SHIFT, ESCAPE = "\ue004", "\ue007", "\ue008", "\ue00c"
END, LEFT, UP, RIGHT, DOWN = "\ue010", "\ue012", "\ue013", "\ue014", "\ue015"

PLACE = """
const [selector, text] = arguments;
const element = [...document.querySelectorAll(selector)].find((each) => each.innerText.includes(text));
if (!element) throw Error(`No ${selector} has "${text}"`);
element.scrollIntoView({block: 'nearest', inline: 'nearest'});
return element.getBoundingClientRect().toJSON();"""

# Only the rows in sight exist, so this scrolls through all of them.
ALL_ROWS = """
const grid = document.querySelector('.grid');
const each = (visit) => {
  for (let top = 0; top <= grid.scrollHeight; top += grid.clientHeight) {
    grid.scrollTop = top;
    grid.dispatchEvent(new Event('scroll'));
    visit();
  }
};
const closed = () => grid.querySelector('[aria-expanded=false] .twist');
if (arguments[0]) each(() => { while (closed()) closed().click(); });
const rows = [];
each(() => grid.querySelectorAll('.row').forEach((row) => {
  const name = row.querySelector('.name');
  const cells = [...row.children].slice(1).map((cell) => (cell.querySelector('span.cost > *') ?? cell).textContent);
  const place = row.querySelector('.place')?.textContent ?? '';
  rows[row.ariaRowIndex - 2] = {depth: row.ariaLevel - 1, name: name.title || name.textContent, place, cells};
}));
return rows;"""


class Browser:
    def __init__(self, driver):
        self.driver = driver
        self.visits = itertools.count()

    def open(self, path, fragment=""):
        """A new query makes the browser load the page again, without the cost of a new process."""
        self.driver.go(f"{path.as_uri()}?{next(self.visits)}{fragment}")
        self.path = path
        return self

    def reload(self):
        return self.open(self.path, self.evaluate("location.hash"))

    def follow(self, fragment):
        """As by a link to the page that is open."""
        self.driver.script("location.hash = arguments[0]", fragment)
        return self.settle()

    def back(self):
        self.driver.back()
        return self.settle()

    def evaluate(self, expression):
        return self.driver.script(f"return {expression}")

    def texts(self, selector):
        """Of the elements that show, as rendered, with a space wherever a cell or a line ends."""
        script = ("return [...document.querySelectorAll(arguments[0])].filter((each) => each.getClientRects().length)"
                  ".map((each) => each.innerText ?? each.textContent)")
        return [" ".join(text.split()) for text in self.driver.script(script, selector)]

    def text(self, selector):
        [text] = self.texts(selector)
        return text

    def place(self, selector, text=""):
        return self.driver.script(PLACE, selector, text)

    def rows(self, opened=False):
        """Of the view's long table: each one's depth, name, place and first figure of each cell."""
        return self.driver.script(ALL_ROWS, opened)

    def table(self, name):
        """The rows of a short table, by their headings."""
        script = """const table = document.querySelector(`.rows[aria-label="${arguments[0]}"]`);
            const cells = (row) => [...row.cells].map((td) => (td.querySelector('span.cost > *') ?? td).innerText);
            return table ? [...table.querySelectorAll('tr')].map(cells) : [[]];"""
        headings, *rows = self.driver.script(script, name)
        return [dict(zip(map(str.strip, headings), map(str.strip, row))) for row in rows]

    def mouse(self, *steps):
        """A step is a place to move to, "down" or "up"."""
        actions = [{"type": f"pointer{step.title()}", "button": 0} if isinstance(step, str)
                   else {"type": "pointerMove", "x": round(step[0]), "y": round(step[1]), "duration": 0}
                   for step in steps]
        self.driver.act({"type": "pointer", "id": "mouse", "parameters": {"pointerType": "mouse"}, "actions": actions})
        return self.settle()

    def click(self, selector, text="", times=1):
        box = self.place(selector, text)
        point = box["x"] + min(box["width"] / 2, 150), box["y"] + box["height"] / 2
        return self.mouse(point, *["down", "up"] * times)

    def drag(self, start, end):
        return self.mouse(start, "down", ((start[0] + end[0]) / 2, start[1]), end, "up")

    def press(self, *texts):
        actions = [{"type": f"key{way}", "value": key} for key in "".join(texts) for way in ("Down", "Up")]
        self.driver.act({"type": "key", "id": "keyboard", "actions": actions})
        return self.settle()

    def settle(self):
        """The events of the history and of scrolling come a little later."""
        self.driver.wait_for("requestAnimationFrame(() => setTimeout(arguments[0]))")
        return self

    def wait_until(self, expression):
        """The driver's own time limit ends the wait with an error."""
        self.driver.wait_for(f"const look = () => ({expression}) ? arguments[0]() : setTimeout(look, 10); look()")
        return self

    def show(self, view):
        return self.click("#tabs a", view)

    def views(self):
        return self.texts("#tabs a")


class Chromium:
    def __init__(self, selenium):
        self.selenium = selenium
        self.go, self.back = selenium.get, selenium.back
        self.script, self.wait_for = selenium.execute_script, selenium.execute_async_script

    def act(self, source):
        self.selenium.execute("actions", {"actions": [source]})

    def resize(self, width, height=850):
        self.selenium.execute_cdp_cmd("Emulation.setDeviceMetricsOverride",
                                      {"width": width, "height": height, "deviceScaleFactor": 1, "mobile": False})

    def prefer(self, scheme):
        self.selenium.execute_cdp_cmd("Emulation.setEmulatedMedia",
                                      {"features": [{"name": "prefers-color-scheme", "value": scheme}]})

    def errors(self):
        return [entry["message"] for entry in self.selenium.get_log("browser") if entry["level"] == "SEVERE"]


@contextmanager
def start_chromium():
    webdriver = pytest.importorskip("selenium.webdriver", reason="python3-selenium is not installed")
    if not shutil.which("chromium") or not shutil.which("chromedriver"):
        pytest.skip("chromium and chromedriver are not on the PATH")
    options = webdriver.ChromeOptions()
    options.binary_location = shutil.which("chromium")
    options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
    # These spare the work of old pages, of animations and of the address bar.
    for flag in [*FLAGS, "--disable-back-forward-cache", "--disable-smooth-scrolling", "--kiosk"]:
        options.add_argument(flag)
    service = webdriver.chrome.service.Service(shutil.which("chromedriver"))
    with webdriver.Chrome(service=service, options=options) as selenium:
        yield Browser(Chromium(selenium))
