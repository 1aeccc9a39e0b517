"""How the extension sets its server up, and keeps it running."""

import os
import re
import shutil
import signal
import socket

import pytest
from playwright.sync_api import expect

from tests.browser import PATIENCE_SECONDS
from tests.editors.machine import programs, recording_server, script, started
from tests.editors.vscode import ROWS, UPWARD, code_server, configure, environments, window


@pytest.mark.slow
def test_a_crashed_server_is_replaced_and_one_that_keeps_crashing_is_reported(start, shop, tmp_path):
    server = recording_server(tmp_path / "server")
    configure(shop, serverPath=str(server))
    code = start()
    expect(code.lenses).to_have_count(3)
    os.kill(started(server)[0], signal.SIGKILL)
    code.insert_line(3, UPWARD)
    expect(code.warnings).to_have_count(1)
    assert len(started(server)) == 2

    script(server, "echo 'Hanging' >&2", "while read -r line; do :; done")
    code.run("Archline: Restart Server")
    code.run("Archline: Show Log")
    expect(code.log).to_contain_text("Hanging")
    script(server, "echo 'Out of cheese' >&2", "exit 3")
    code.run("Archline: Restart Server")
    expect(code.notices).to_have_text([re.compile("keeps crashing.*Out of cheese")])
    recording_server(server)
    code.page.get_by_role("button", name="Try Again").click()
    expect(code.lenses).to_have_count(3)
    expect(code.warnings).to_have_count(1)

    configure(shop, serverPath=str(server), lenses=["layer"], disable=["upward-import"])
    expect(code.lenses).to_have_count(1)
    expect(code.warnings).to_have_count(0)
    assert len(started(server)) == 3

    configure(shop, serverPath="missing/server")
    expect(code.notices).to_contain_text(["no such program"])


@pytest.mark.slow
def test_a_damaged_environment_is_set_up_afresh(start, home):
    code = start()
    expect(code.lenses).to_have_count(3)
    [environment] = environments(home)
    [library] = environment.glob("lib/*/site-packages/pygls")
    shutil.rmtree(library)
    code.run("Archline: Restart Server")
    expect(code.notices).to_contain_text(["No module named 'pygls'"])
    code.page.get_by_role("button", name="Try Again").click()
    expect(code.lenses).to_have_count(3)


@pytest.mark.slow
def test_a_bare_python_will_do_and_an_untrusted_workspace_runs_nothing(browser, vsix, shop, tmp_path):
    named = [
        recording_server(shop / name)
        for name in ("named", ".venv/bin/archline-server", "bin/archline-server", "bin/uv", "bin/git")
    ]
    configure(shop, serverPath="./named")
    home, tools = tmp_path / "home", programs(tmp_path / "bin")
    with (
        code_server(home, vsix, [tools, shop / "bin"], trusting=False) as address,
        window(browser, address, shop, ROWS) as code,
    ):
        expect(code.notices).to_contain_text(["It needs uv, or Python 3.11"])
        assert environments(home) == []

        programs(tools, "python3")
        code.page.get_by_role("button", name="Try Again").click()
        expect(code.notices).to_contain_text(["Setting up Archline's server"])
        expect(code.notices.filter(has_text="Setting up")).to_have_count(
            0, timeout=5 * PATIENCE_SECONDS * 1000
        )
        expect(code.lenses).to_have_count(3)
        assert len(environments(home)) == 1
        assert not any(map(started, named))

        code.run("Workspaces: Manage Workspace Trust")
        code.page.get_by_role("button", name="Trust", exact=False).filter(
            has_text=re.compile("^Trust")
        ).first.click()
        code.run("Archline: Show Log")
        expect(code.log).to_contain_text("my shop/named")


@pytest.mark.slow
def test_offline_the_set_up_says_what_is_wrong(browser, vsix, shop, tmp_path):
    with socket.socket() as refusing:
        refusing.bind(("127.0.0.1", 0))  # It never listens.
        index = f"http://127.0.0.1:{refusing.getsockname()[1]}"
        variables = {"PIP_INDEX_URL": index, "PIP_EXTRA_INDEX_URL": "", "PIP_CONFIG_FILE": os.devnull}
        home, tools = tmp_path / "home", programs(tmp_path / "bin", "python3")
        with (
            code_server(home, vsix, [tools], variables=variables) as address,
            window(browser, address, shop, ROWS) as code,
        ):
            expect(code.notices).to_contain_text(["index cannot be reached"])
            assert environments(home) == []
