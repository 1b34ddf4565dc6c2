import os
import shutil

import pytest
from playwright.sync_api import sync_playwright

from tests.browser.driving import new_page

NAMES = (os.environ.get("RPGKIT_CHROMIUM", ""), "chromium", "chromium-browser", "google-chrome")


@pytest.fixture(scope="package")
def browser():
    path = next(filter(None, map(shutil.which, NAMES)), None)
    if not path:
        reason = "Chromium is not on PATH. Install it, or set RPGKIT_CHROMIUM."
        pytest.fail(reason) if os.environ.get("CI") else pytest.skip(reason)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


@pytest.fixture
def page(browser):
    page = new_page(browser)
    yield page
    page.context.close()
