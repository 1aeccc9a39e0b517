"""A language client that drives the real server over its pipes. The benchmarks use it too."""

import json
import os
import subprocess
import threading
import time
from contextlib import suppress
from itertools import count
from pathlib import Path

from pygls.uris import to_fs_path

from tests.support import SCRIPTS

# The very first start of a large project compiles kernels.
PATIENCE = float(os.environ.get("ARCHLINE_PATIENCE_SECONDS", 120))
CAPABILITIES = {
    "window": {"workDoneProgress": True},
    "workspace": {"codeLens": {"refreshSupport": True}, "workspaceFolders": True},
    "textDocument": {
        "hover": {"contentFormat": ["markdown"]},
        "publishDiagnostics": {"relatedInformation": True, "codeDescriptionSupport": True},
        "codeAction": {"codeActionLiteralSupport": {"codeActionKind": {"valueSet": ["quickfix"]}}},
    },
}


class Editor:
    def __init__(
        self, root, *more_roots, command=None, cwd=None, env=None, quiet=False, initialize=True, **start
    ):
        self.root = root
        self.process = subprocess.Popen(
            command or [SCRIPTS / "archline-server", "--stdio"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL if quiet else None,
            cwd=cwd or root,
            env=os.environ | (env or {}),
        )
        self.received = []  # Every request and notification from the server.
        self.published = {}
        self._replies, self._numbers = {}, count(1)
        self._news, self._sending = threading.Condition(), threading.Lock()
        threading.Thread(target=self._listen, daemon=True).start()
        if initialize:
            self.initialize(*more_roots, **start)

    def initialize(self, *more_roots, capabilities=CAPABILITIES, **start):
        folders = [{"uri": each.as_uri(), "name": each.name} for each in (self.root, *more_roots)]
        start = {"processId": None, "rootUri": self.root.as_uri(), "workspaceFolders": folders} | start
        self.server = self.ask("initialize", capabilities=capabilities, **start)
        self.tell("initialized")

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.wait()

    def send(self, body, length=None):
        body = body if isinstance(body, bytes) else json.dumps({"jsonrpc": "2.0"} | body).encode()
        with self._sending:
            self.process.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (length or len(body), body))
            self.process.stdin.flush()

    def tell(self, method, **params):
        self.send({"method": method, "params": params})

    def reply_to(self, method, params):
        number = next(self._numbers)
        self.send({"id": number, "method": method, "params": params})
        return self.reply(number)

    def reply(self, number):
        return self.until(lambda: self._replies.pop(number, None))

    def ask(self, method, **params):
        reply = self.reply_to(method, params or None)
        assert "error" not in reply, reply
        return reply["result"]

    def until(self, condition, seconds=PATIENCE):
        """Gives the first true result. It tries after each message, and the condition must send none."""
        with self._news:
            result = self._news.wait_for(condition, seconds)
        assert result, f"waited {seconds} s; the diagnostics are {self.published}"
        return result

    def eventually(self, question, expected=True, seconds=PATIENCE):
        """For a question that asks the server."""
        deadline = time.monotonic() + seconds
        while (answer := question()) != expected and time.monotonic() < deadline:
            with self._news:
                self._news.wait(0.02)
        assert answer == expected

    def uri(self, path):
        return (self.root / path).as_uri()

    def open(self, path, text=None):
        text = (self.root / path).read_bytes().decode() if text is None else text
        document = {"uri": self.uri(path), "languageId": "", "version": 0, "text": text}
        self.tell("textDocument/didOpen", textDocument=document)
        return text

    def change(self, path, text, start=None, end=None):
        change = {"text": text} | ({"range": span(start, end or start)} if start else {})
        document = {"uri": self.uri(path), "version": next(self._numbers)}
        self.tell("textDocument/didChange", textDocument=document, contentChanges=[change])

    def close(self, path):
        self.tell("textDocument/didClose", textDocument={"uri": self.uri(path)})

    def lenses(self, path):
        found = self.ask("textDocument/codeLens", textDocument={"uri": self.uri(path)})
        return [lens["command"]["title"] for lens in found]

    def ready(self, path):
        self.eventually(lambda: len(self.lenses(path)), 3)

    def hover(self, path, line, character):
        position = {"line": line, "character": character}
        found = self.ask("textDocument/hover", textDocument={"uri": self.uri(path)}, position=position)
        return found and found["contents"]["value"]

    def diagnostics(self, path):
        return self.published.get(self.root / path, [])

    def warnings(self, path):
        """The line and the code of each error and warning."""
        return [
            (d["range"]["start"]["line"], d.get("code")) for d in self.diagnostics(path) if d["severity"] <= 2
        ]

    def expect(self, path, *warnings):
        self.until(lambda: self.warnings(path) == list(warnings))

    def sent(self, method):
        return [message.get("params") for message in self.received if message["method"] == method]

    def _listen(self):
        while header := self.process.stdout.readline():
            while self.process.stdout.readline().strip():
                pass
            message = json.loads(self.process.stdout.read(int(header.split(b":")[1])))
            with self._news:
                if "method" not in message:
                    self._replies[message["id"]] = message
                else:
                    self.received.append(message)
                if message.get("method") == "textDocument/publishDiagnostics":
                    self.published[Path(to_fs_path(message["params"]["uri"]))] = message["params"][
                        "diagnostics"
                    ]
                self._news.notify_all()
            if "method" in message and "id" in message:
                threading.Thread(target=self._answer, args=(message["id"],), daemon=True).start()

    def _answer(self, number):
        # A test may close the server's input, or end the server, at any moment.
        with suppress(OSError, ValueError):
            self.send({"id": number, "result": None})


def span(start, end):
    return {name: {"line": at[0], "character": at[1]} for name, at in (("start", start), ("end", end))}
