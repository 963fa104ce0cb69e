import shutil

import pytest
from playwright.sync_api import Error, sync_playwright

from report.pages import play, report, sloppy

_SYSTEM_BROWSERS = ("chromium", "chromium-browser", "google-chrome")


# Not for the session: Playwright keeps an event loop running, which would break other tests' own.
@pytest.fixture(scope="module")
def browser():
    installed = next(filter(None, map(shutil.which, _SYSTEM_BROWSERS)), None)
    with sync_playwright() as playwright:
        try:
            chromium = playwright.chromium.launch(executable_path=installed)
        except Error as error:
            pytest.fail(f"These tests need Chromium; `make browser` installs it.\n{error}", False)
        yield chromium


@pytest.fixture
def visit(browser):
    """Opens a page with the network off. Any console message, dialog or request fails the test."""
    trouble, contexts = [], []

    def open_page(file, **options):
        contexts.append(browser.new_context(offline=True, **options))
        page = contexts[-1].new_page()
        page.on("console", lambda message: trouble.append(message.text))
        page.on("pageerror", trouble.append)
        page.on("dialog", lambda dialog: (trouble.append(dialog.message), dialog.dismiss()))
        page.on("request", lambda sent: sent.url == file.as_uri() or trouble.append(sent.url))
        page.goto(file.as_uri())
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert not trouble


def _one_run(tmp_path_factory, game, episodes):
    folder = tmp_path_factory.mktemp(game) / "run"
    prices = {"input_price": 1, "output_price": 4}
    return report(play(folder, game, sloppy(50), episodes=episodes, concurrency=64, **prices))


@pytest.fixture(scope="session")
def holdem(tmp_path_factory):
    return _one_run(tmp_path_factory, "holdem", 6)


@pytest.fixture(scope="session")
def count(tmp_path_factory):
    return _one_run(
        tmp_path_factory, "count", 8
    )  # not a multiple of six, so the tables' weights differ


@pytest.fixture(scope="session")
def poker(tmp_path_factory):
    return _one_run(tmp_path_factory, "poker", 42)
