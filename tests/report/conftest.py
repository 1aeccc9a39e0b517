import pytest

from archline import open_project
from archline.report.map.page import page_html
from archline.report.map.plan_data import plan_data
from tests.browser import chromium, firefox, new_page
from tests.report.browsing import EDITOR, settle
from tests.report.maps import BROKEN, DECLARED, TANGLED, data_of, plugins
from tests.support import write


@pytest.fixture(scope="module", params=[chromium, pytest.param(firefox, marks=pytest.mark.slow)])
def browser(request):
    with request.param() as running:
        yield running


@pytest.fixture(scope="session")
def data(tmp_path_factory):
    projects = {"clean": DECLARED, "broken": BROKEN, "tangled": TANGLED, "large": plugins(150)}
    return {name: data_of(write(tmp_path_factory.mktemp(name), files)) for name, files in projects.items()}


@pytest.fixture(scope="session")
def plan(tmp_path_factory):
    return plan_data(open_project(write(tmp_path_factory.mktemp("planned"), TANGLED)).fix())


@pytest.fixture
def show(browser, tmp_path):
    """Opens a page. Any error, breach of its policy, dialog or further request fails the test."""
    pages, mishaps = [], []

    def opened(map_data, address="", in_editor=False, **options):
        url = (write(tmp_path, {"map.html": page_html(map_data)}) / "map.html").as_uri()
        page = new_page(browser, **options)
        pages.append(page)
        for event in ("pageerror", "console"):
            page.on(event, lambda mishap: mishaps.append(str(mishap)))
        page.on("dialog", lambda dialog: (mishaps.append(dialog.message), dialog.dismiss()))
        page.on("request", lambda request: request.url.startswith(url) or mishaps.append(request.url))
        if in_editor:
            page.add_init_script(EDITOR)
        page.goto(f"{url}#{address}" if address else url)
        settle(page)
        page.mishaps = mishaps
        return page

    yield opened
    for page in pages:
        page.close()
    assert not mishaps
