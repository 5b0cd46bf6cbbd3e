"""Real Chromium, driven by the mouse and the keyboard."""

import shutil
from contextlib import contextmanager

import pytest
from kit.chromium import FLAGS

webdriver = pytest.importorskip("selenium.webdriver", reason="python3-selenium is not installed")


class Browser:
    def __init__(self, driver):
        self.driver = driver

    def open(self, path, fragment=""):
        self.driver.get("about:blank")
        self.driver.get(path.as_uri() + fragment)
        return self

    def all(self, selector):
        return self.driver.find_elements("css selector", selector)

    def texts(self, selector):
        """As rendered, with a space wherever a cell or a line ends."""
        script = "return [...document.querySelectorAll(arguments[0])].map((each) => each.innerText)"
        return [" ".join(text.split()) for text in self.driver.execute_script(script, selector)]

    def text(self, selector):
        [text] = self.texts(selector)
        return text

    def find(self, selector, text=""):
        return next(each for each, shown in zip(self.all(selector), self.texts(selector)) if text in shown)

    def act(self):
        return webdriver.ActionChains(self.driver, duration=0)

    def click(self, selector, text=""):
        self.find(selector, text).click()
        return self.settle()

    def press(self, *keys):
        self.act().send_keys(*keys).perform()
        return self.settle()

    def settle(self):
        """A link's `hashchange` and a scroll's event come a little later."""
        self.driver.execute_async_script("requestAnimationFrame(() => setTimeout(arguments[0]))")
        return self

    def evaluate(self, expression):
        return self.driver.execute_script(f"return {expression}")

    def errors(self):
        return [entry["message"] for entry in self.driver.get_log("browser") if entry["level"] == "SEVERE"]


@contextmanager
def start_browser():
    if not shutil.which("chromium") or not shutil.which("chromedriver"):
        pytest.skip("chromium and chromedriver are not on the PATH")
    options = webdriver.ChromeOptions()
    options.binary_location = shutil.which("chromium")
    options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
    for flag in FLAGS:
        options.add_argument(flag)
    service = webdriver.chrome.service.Service(shutil.which("chromedriver"))
    with webdriver.Chrome(service=service, options=options) as driver:
        yield Browser(driver)
