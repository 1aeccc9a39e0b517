"""The extension repeats a few lists of the server's, since it needs them before the server runs."""

import json

from archline import VERSION
from archline.languages.registry import SUFFIXES
from archline.rules.codes import CODES
from archline.settings.keys import Settings
from archline.settings.loading import BASELINE_NAME, SETTINGS_NAMES
from tests.support import REPOSITORY


def read(name):
    return json.loads((REPOSITORY / "vscode-extension" / name).read_text())


def test_the_extension_sends_every_source_and_settings_file():
    files = read("src/files.json")
    assert {f".{suffix}" for suffix in files["suffixes"]} == set(SUFFIXES)
    assert set(files["settings"]) == {*SETTINGS_NAMES, BASELINE_NAME}


def test_the_extension_offers_every_lens_and_finding():
    manifest = read("package.json")
    options = manifest["contributes"]["configuration"]["properties"]
    assert manifest["version"] == VERSION
    assert options["archline.lenses"]["items"]["enum"] == list(Settings().lenses)
    assert set(options["archline.disable"]["items"]["enum"]) == set(CODES)


def test_the_lock_file_names_no_registry():
    assert [
        name for name, entry in read("package-lock.json")["packages"].items() if "resolved" in entry
    ] == []
