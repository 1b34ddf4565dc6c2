import os
import shutil

import pytest
from playwright.sync_api import sync_playwright

from tests.browser.driving import new_page, skip_outside_ci

NAMES = (os.environ.get("RPGKIT_CHROMIUM", ""), "chromium", "chromium-browser", "google-chrome")


@pytest.fixture(scope="package")
def browser():
    path = next(filter(None, map(shutil.which, NAMES)), None)
    if not path:
        skip_outside_ci("Chromium is not on PATH. Install it, or set RPGKIT_CHROMIUM.")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


@pytest.fixture
def page(browser):
    page = new_page(browser)
    yield page
    page.context.close()
