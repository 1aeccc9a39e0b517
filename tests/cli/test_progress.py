import os
import subprocess
import sys
from contextlib import suppress

import pytest

from archline.structure.kernels import can_compile
from tests.support import write

pty, termios = map(pytest.importorskip, ("pty", "termios"))

# With no patience, the line is drawn however fast the machine is.
COMMAND = "from archline.cli import loading, main; loading._PATIENCE = 0; loading._TICK = 0.02; main.main()"


def on_a_terminal(*words, cache):
    """The result, and what the terminal is sent."""
    ours, theirs = pty.openpty()
    termios.tcsetwinsize(theirs, (24, 80))
    environment = os.environ | {"XDG_CACHE_HOME": str(cache)}
    command = [sys.executable, "-c", COMMAND, *map(str, words)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=theirs, env=environment) as process:
        os.close(theirs)
        sent = b""
        with open(ours, "rb", buffering=0) as terminal, suppress(OSError):
            while chunk := terminal.read(4096):
                sent += chunk
        return process.stdout.read().decode(), sent.decode()


@pytest.mark.skipif(not can_compile(), reason="numba has no wheel for this platform")
def test_only_the_first_run_says_that_it_compiles_and_the_line_is_wiped(tmp_path):
    graph = write(tmp_path, {"g.mdg": "a b\nb c\n"}) / "g.mdg"
    words = "cluster", graph, "--method", "hill-climb", "--seconds", 0.1
    result, first = on_a_terminal(*words, cache=tmp_path)
    _, second = on_a_terminal(*words, cache=tmp_path)
    assert result.startswith("3 files in ")
    assert "\rCompiling, for this first run" in first
    assert "\rClustering " in second
    assert "Compiling" not in second
    assert second.endswith("   \r")
