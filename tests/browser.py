"""Headless browsers for tests, and the way in which tests find programs that may not be installed."""

import os
import shutil
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect, sync_playwright

# Long, because a wait ends as soon as its condition holds, and the machine may be busy.
PATIENCE_SECONDS = int(os.environ.get("ARCHLINE_PATIENCE_SECONDS", 120))
expect.set_options(timeout=PATIENCE_SECONDS * 1000)


def missing(reason):
    """Skip the test, or fail it where the editors are required."""
    if os.environ.get("ARCHLINE_REQUIRE_EDITORS") == "1":
        pytest.fail(reason, pytrace=False)
    pytest.skip(reason)


def find_program(variable, *names):
    """The program that the environment variable names, or else the first of the names on the PATH."""
    for name in [os.environ[variable]] if os.environ.get(variable) else names:
        if found := shutil.which(name):
            return found
    return missing(f"{variable} names no program. `. .ci/editors` installs it and sets the variable.")


def chromium():
    """A Playwright browser that reaches only this machine. One thread can have one open at a time."""
    names = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")
    program = find_program("ARCHLINE_CHROMIUM", *names)
    offline = [
        "--disable-background-networking",
        "--disable-component-update",
        "--disable-quic",
        "--disable-sync",
        "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    ]
    return _launched("chromium", executable_path=program, args=["--disable-gpu", *offline])


def firefox():
    """The same, but an ordinary Firefox that is driven by WebDriver BiDi. It looks up no host."""
    program = find_program("ARCHLINE_FIREFOX", "firefox-esr", "firefox")
    settings = {
        "network.dns.disabled": True,
        # Or each tab starts two processes.
        "dom.ipc.keepProcessesAlive.file": 1,
        "dom.ipc.keepProcessesAlive.web": 1,
        "dom.ipc.processCount": 1,
        "dom.ipc.processPrelaunch.enabled": False,
        "fission.autostart": False,
    }
    return _launched("firefox", channel="moz-firefox", executable_path=program, firefox_user_prefs=settings)


@contextmanager
def _launched(kind, **options):
    with sync_playwright() as playwright:
        browser = playwright[kind].launch(**options)
        try:
            yield browser
        finally:
            browser.close()


def new_page(browser, width=1280, height=800, **options):
    """A page with a profile of its own. The options are those of Playwright's `new_page`."""
    page = browser.new_page(viewport={"width": width, "height": height}, **options)
    page.set_default_timeout(PATIENCE_SECONDS * 1000)
    return page
