import shutil
from contextlib import ExitStack

import pytest
from playwright.sync_api import Error, sync_playwright

from report.pages import DESKTOP, play, report, sloppy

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


@pytest.fixture(scope="module")
def shared_tab(browser):
    """A new tab takes longer than most tests, so those that set no options share one."""
    return browser.new_page(offline=True)


@pytest.fixture
def visit(browser, shared_tab):
    """Opens a page with the network off. Any console message, dialog or request fails the test."""
    trouble = []

    def open_page(file, viewport=DESKTOP, color_scheme="light", **options):
        page = (
            tidy.enter_context(browser.new_page(offline=True, **options)) if options else shared_tab
        )
        page.goto("about:blank")
        page.set_viewport_size(viewport)
        page.emulate_media(color_scheme=color_scheme)
        listeners = {
            "console": lambda message: trouble.append(message.text),
            "pageerror": lambda error: trouble.append(error),
            "dialog": lambda dialog: (trouble.append(dialog.message), dialog.dismiss()),
            "request": lambda sent: sent.url == file.as_uri() or trouble.append(sent.url),
        }
        for event, listener in listeners.items():
            page.on(event, listener)
            tidy.callback(page.remove_listener, event, listener)
        page.goto(file.as_uri())
        return page

    with ExitStack() as tidy:
        yield open_page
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


@pytest.fixture(scope="session")
def endgame(tmp_path_factory):
    return _one_run(tmp_path_factory, "endgame", 60)
