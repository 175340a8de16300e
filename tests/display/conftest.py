import shutil

import pytest


@pytest.fixture(scope="session")
def browser():
    from playwright.sync_api import sync_playwright

    chromium = shutil.which("chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=["--disable-gpu"])


@pytest.fixture
def visit(browser):
    """Open files in one fresh profile. A script error or a request to elsewhere fails the test."""
    context = browser.new_context(offline=True, viewport={"width": 1280, "height": 900})
    context.set_default_timeout(20_000)
    faults = []
    context.on("weberror", lambda error: faults.append(error.error))
    context.on("console", lambda line: line.type == "error" and faults.append(line.text))
    context.on("request", lambda r: r.url.startswith(("file:", "blob:")) or faults.append(r.url))

    def open_file(path):
        page = context.new_page()
        page.goto(path.as_uri())
        return page

    open_file.context = context
    yield open_file
    context.close()
    assert faults == []
