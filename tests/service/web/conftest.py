"""One headless Chromium for all the pages' tests."""

import os
import shutil

import pytest
from selenium.common.exceptions import StaleElementReferenceException
from selenium.webdriver import Chrome, ChromeOptions, ChromeService
from selenium.webdriver.common.by import By
from selenium.webdriver.support.wait import WebDriverWait

QUIET = (
    "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking "
    "--disable-component-update --disable-sync --no-proxy-server --window-size=1400,900"
)
# Stripped as markup, shown as text, or neither: none of it may become an element.
MARKUP = (
    '<img src=x onerror="window.injected=1"></script><script>window.injected=1</script>'
    "<!--<script> <marquee> &lt;blink&gt; List<String>"
)


class Page:
    def __init__(self, driver, downloads):
        self.driver, self.downloads = driver, downloads

    def open(self, url):
        self.driver.get("about:blank")
        self.driver.get(url)

    def until(self, condition):
        ignored = [StaleElementReferenceException]
        return WebDriverWait(self.driver, 30, 0.02, ignored).until(lambda _: condition())

    def all(self, selector):
        """The elements that are on show now."""
        script = "return [...document.querySelectorAll(arguments[0])].filter(e => e.offsetWidth)"
        return self.driver.execute_script(script, selector)

    def one(self, selector):
        return self.until(lambda: self.all(selector))[0]

    def texts(self, selector):
        self.one(selector)
        script = "return arguments[0].map(element => element.textContent)"
        return self.driver.execute_script(script, self.all(selector))

    def shows(self, selector, text):
        self.until(lambda: any(text in found for found in self.texts(selector)))

    def click(self, text, within=""):
        path = f"//{within or 'body'}//*[self::button or self::a or self::summary or self::label]"
        path += f'[starts-with(normalize-space(), "{text}")]'
        shown = lambda: [e for e in self.driver.find_elements(By.XPATH, path) if e.is_displayed()]  # noqa: E731
        self.until(shown)[0].click()

    def upload(self, path, within=".start"):
        self.one(within).find_element(By.CSS_SELECTOR, "[type=file]").send_keys(str(path))

    def downloaded(self, name):
        self.until((self.downloads / name).exists)
        return self.downloads / name

    def groups(self):
        """The list's top-level labels and sizes, without the unclustered documents."""
        row = ".groups > ol > li > button"
        pairs = zip(self.texts(f"{row} .label"), self.texts(f"{row} .size"), strict=True)
        return [(label, int(size)) for label, size in pairs if label != "Unclustered"]

    def assert_text_stayed_text(self):
        assert self.driver.execute_script("return window.injected") is None
        assert not self.driver.find_elements(By.CSS_SELECTOR, "marquee, blink, [onerror], string")
        schemes = self.driver.execute_script("return [...document.links].map(a => a.protocol)")
        assert set(schemes) <= {"http:", "https:"}


@pytest.fixture(scope="package")
def chromium():
    browser, driver = shutil.which("chromium"), shutil.which("chromedriver")
    if not (browser and driver):
        pytest.skip("Chromium or its driver is not installed")
    options = ChromeOptions()
    options.binary_location = browser
    options.set_capability("goog:loggingPrefs", {"browser": "SEVERE"})
    as_root = hasattr(os, "geteuid") and os.geteuid() == 0
    for argument in QUIET.split() + ["--no-sandbox"] * as_root:
        options.add_argument(argument)
    with Chrome(options, ChromeService(driver)) as running:
        yield running


@pytest.fixture
def page(chromium, tmp_path):
    """A test also fails on a script's error, or on anything that the page's policy blocked."""
    behaviour = {"behavior": "allow", "downloadPath": str(tmp_path)}
    chromium.execute_cdp_cmd("Browser.setDownloadBehavior", behaviour)
    chromium.execute_cdp_cmd("Emulation.clearDeviceMetricsOverride", {})
    yield Page(chromium, tmp_path)
    assert [entry for entry in chromium.get_log("browser") if entry["source"] != "network"] == []


@pytest.fixture
def hostile():
    """Two topics, with markup and a script's address in every field that a page shows."""
    schemes = [
        "javascript:window.injected=1",
        " JaVa\tScript:window.injected=1",
        "data:text/html,x",
    ]
    texts = [
        "storm floods the harbour",
        "storm floods the old harbour",
        "storm floods a harbour inn",
    ]
    return [
        *(
            {"id": f"<i>{at}", "title": f"{text} {MARKUP}", "text": MARKUP, "url": url}
            | {"source": f"<marquee>{at}"}
            for at, (text, url) in enumerate(zip(texts, schemes, strict=True))
        ),
        {"id": "a", "title": "Violin concerto wins prize", "url": "https://music.example/a"},
        {"id": "b", "title": "Prize for a new violin concerto", "url": "https://music.example/b"},
    ]
