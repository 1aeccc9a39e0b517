"""Runs the examples in the pages on rules, and holds the generated pages to their source."""

import re
import shlex

import jsonschema
import pytest
import yaml

from archline import read_snapshot
from archline.cli.main import _parser, run
from archline.report.reference_pages import generated_files, schema
from archline.settings.loading import load_settings
from archline.settings.toml_validation import parse_toml
from tests.support import REPOSITORY, SHOP, write

BLOCK = re.compile(r'(?ms)^```(\w+)(?: title="(.+?)")?\n(.*?)^```$')
PAGES = [
    "warnings.md",
    "fixing.md",
    "import-fails.md",
    "subsystems.md",
    "rules.md",
    "adopting.md",
    "ci.md",
    "rule-reference.md",
    "baseline.md",
    "other-tools.md",
    "moving.md",
]


def transcript(commands, root, capsys):
    said = ""
    for command in re.findall(r"(?m)^\$ (.+)", commands):
        program, *words = shlex.split(command)
        if program == "archline":
            assert run(words) < 2
        said += (
            f"$ {command}\n{(root / words[0]).read_text() if program == 'cat' else capsys.readouterr().out}"
        )
    return said


@pytest.mark.parametrize("page", PAGES)
def test_the_examples_run_as_shown(page, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(write(tmp_path, SHOP))
    blocks = BLOCK.findall((REPOSITORY / "docs" / page).read_text("utf-8"))
    assert blocks
    for language, path, text in blocks:
        if language == "console":
            assert transcript(text, tmp_path, capsys) == text
        elif language == "yaml":
            assert yaml.safe_load(text)
            for command in re.findall(r"run: archline (.+)", text):
                _parser(words := shlex.split(command)).parse_args(words)
        elif language == "sh":
            for command in re.findall(r"(?m)^archline ([^#\n]+)", text):
                _parser(words := shlex.split(command)).parse_args(words)
        else:
            write(tmp_path, {path: text})
        if language == "toml":
            assert read_snapshot(tmp_path).state.checker.problems() == ()
        if path == "archline.toml":
            jsonschema.validate(parse_toml(load_settings(tmp_path).own.place), schema())


@pytest.mark.parametrize(("path", "text"), generated_files().items(), ids=list(generated_files()))
def test_generated_files_are_current(path, text):
    assert (REPOSITORY / path).read_text("utf-8") == text, "run python -m archline.report.reference_pages"


@pytest.mark.parametrize(
    "settings",
    [
        {"exclud": []},
        {"disable": ["upward"]},
        {"rules": [{"name": "a", "layers": ["a"]}]},
        {"rules": [{"type": "layers", "name": "a", "layers": []}]},
        {"rules": [{"type": "forbidden", "name": "a", "from": ["a"], "layers": ["b"]}]},
    ],
)
def test_the_schema_rejects_mistakes(settings):
    jsonschema.Draft7Validator.check_schema(schema())
    assert not jsonschema.Draft7Validator(schema()).is_valid(settings)


def test_the_hook_runs_a_real_command():
    (hook,) = yaml.safe_load((REPOSITORY / ".pre-commit-hooks.yaml").read_text())
    program, *words = hook["entry"].split()
    assert (program, hook["pass_filenames"]) == ("archline", False)
    assert _parser(words).parse_args(words).run
