"""A real browser for tests: `from tests.browser import browser`, and use it as a fixture."""

import shutil

import pytest

LAPTOP, PHONE = {"width": 1280, "height": 800}, {"width": 375, "height": 667}
A4 = {"width": 680, "height": 1009}  # what margins of 15 mm leave, at 96 pixels to the inch


@pytest.fixture(scope="module")
def browser():
    """Chromium, driven by Playwright. Open a file with `page.goto(path.as_uri())`."""
    driver = pytest.importorskip("playwright.sync_api", reason="needs Playwright")
    program = shutil.which("chromium")
    if program is None:
        pytest.skip("needs a browser: there is no `chromium` on the PATH")
    with driver.sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)
