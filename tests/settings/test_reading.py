"""Finding the settings, and naming each mistake in them with its line."""

import subprocess
import sys
import tomllib
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from archline import read_snapshot
from archline.errors import ArchlineError
from archline.settings.loaded import Location
from archline.settings.loading import MOST_CHARACTERS, load_settings
from archline.settings.toml_validation import locate
from tests.support import SHOP, archline, write

RULE = '[[rules]]\nname = "R"\n'
LINTER = "[importlinter]\nroot_package = shop\n[importlinter:contract:a]\nname = A\n"
CONTRACT = LINTER + "type = layers\nlayers =\n  shop.web\n  shop.db\n"
TACH = '[[modules]]\npath = "shop.db"\n'


def test_the_search_goes_up_to_the_repository_and_no_further(tmp_path):
    files = {"archline.toml": "bad", "repo/.git": "", "repo/a/pyproject.toml": "[project]\nname = 'archline'"}
    folder = write(tmp_path, files) / "repo/a"
    loaded = load_settings(folder)
    assert (loaded.root, loaded.project_folder, loaded.own.place) == (folder.parent, "a", None)
    assert folder.parent / ".importlinter" in loaded.files
    assert load_settings(write(folder.parent, {"archline.baseline": ""}) / "a").project_folder == ""
    write(folder.parent, {"pyproject.toml": "[tool.archline]\nexclude = ['x']"})
    assert (load_settings(folder).root, load_settings(folder).settings.exclude) == (folder.parent, ("x",))


def test_a_buffer_stands_in_for_the_disk(tmp_path):
    buffers = {write(tmp_path, {"archline.toml": "bad"}) / "archline.toml": "disable = ['import-cycle']"}
    assert load_settings(tmp_path, buffers.get).settings.disable == ("import-cycle",)


def test_the_tools_settings_join_ours_unless_turned_off(tmp_path):
    tach = 'exclude = ["old"]\nsource_roots = ["./lib/"]\n' + TACH
    write(tmp_path, {"setup.cfg": "[metadata]", ".importlinter": CONTRACT, "tach.toml": tach})
    loaded = load_settings(write(tmp_path, {"archline.toml": "exclude = ['new']"}))
    assert [each.rule.name for each in loaded.rules] == ["A", "tach"]
    assert (loaded.settings.exclude, loaded.settings.source_roots) == (("new", "old"), ("lib",))
    assert load_settings(write(tmp_path, {"archline.toml": "other-tools = []"})).rules == []


@pytest.mark.parametrize(
    ("name", "text"),
    [
        (".importlinter", CONTRACT),
        ("tach.toml", TACH),
        ("archline.toml", RULE + "type = 'private'\nwithin = ['a']\n"),
    ],
)
def test_a_file_saved_on_windows_reads_the_same(tmp_path, name, text):
    clean = load_settings(write(tmp_path, {name: text}))
    assert clean.rules
    assert load_settings(write(tmp_path, {name: "\ufeff" + text.replace("\n", "\r\n")})) == clean


def test_without_settings_no_reader_is_imported(tmp_path):
    script = "import sys, pathlib, archline.settings.loading as r; r.load_settings(pathlib.Path())"
    script += "; print(*sys.modules)"
    done = subprocess.run(
        [sys.executable, "-c", script], cwd=tmp_path, capture_output=True, text=True, check=True
    )
    assert {"tomllib", "configparser", "archline.settings.toml_validation"}.isdisjoint(done.stdout.split())


@pytest.mark.parametrize(
    ("name", "text", "line", "reason"),
    [
        ("archline.toml", "\nexclud = []", 2, "Unknown key 'exclud'. Did you mean 'exclude'?"),
        ("archline.toml", "source_roots = []", 1, "Did you mean 'source-roots'?"),
        ("archline.toml", "zzz = 1", 1, "The keys are exclude, source-roots"),
        ("archline.toml", "exclude = 'a'", 1, "Expected a list, but found a string in 'exclude'."),
        ("archline.toml", "exclude = [\n'a',\n2]", 3, "Expected a string, but found a whole number"),
        ("archline.toml", "a = 1\nb = [", 2, "Invalid TOML"),
        ("archline.toml", "a = " + "[" * 5000, 1, "nested too deeply"),
        ("archline.toml", "\n" + "a." * 500_000 + "a = 1", 2, "nested too deeply"),
        ("archline.toml", "a = {" + "'a'." * 400_000 + "a = 1}", 1, "nested too deeply"),
        ("archline.toml", "exclude = []\n[tool.archline]", 2, "Unknown key 'tool'"),
        ("archline.toml", "[inference]\ndisable = []", 2, "Move it up"),
        ("archline.toml", RULE + "type = 'layers'\nlayers = ['a']\nexempt = ['b']", 5, "does nothing"),
        ("archline.toml", RULE + "type = 'dependencies'\nmodules = [{paths = ['<root>']}]", 4, "unclaimed"),
        (".importlinter", CONTRACT + "a" + " " * 1_000_000 + "b", 9, "are indented"),
        ("archline.toml", "#" * (MOST_CHARACTERS + 1), None, "at most 2,000,000 characters"),
        ("archline.toml", b"# caf\xe9", None, "not UTF-8"),
        ("archline.toml", "[inference]\nmethod = 'tre'", 2, "'method' cannot be 'tre'. Did you mean 'tree'?"),
        ("archline.toml", RULE + "type = 'layer'", 3, "Did you mean 'layers'?"),
        ("archline.toml", "\n" + RULE + "type = 'layers'", 2, "The key 'layers' is missing."),
        ("archline.toml", RULE + "type = 'layers'\nlayers = []", 4, "'layers' cannot be empty."),
        ("archline.toml", RULE + "type = 'layers'\nlayers = [\n{nam = 'a'}]", 5, "Did you mean 'name'?"),
        ("archline.toml", RULE + "type = 'layers'\nlayers = ['a | b : c']", 4, "mixes '|' and ':'"),
        ("archline.toml", RULE + "type = 'layers'\nlayers = ['a', 'a']", 4, "listed twice"),
        ("archline.toml", RULE + "type = 'private'\nwithin = ['../a']", 4, "leaves the folder"),
        ("archline.toml", RULE + "type = 'private'\nwithin = ['a\\b']", 4, "backslash"),
        (
            "archline.toml",
            RULE + "type = 'private'\nwithin = ['a']\nignore = ['a > b']",
            5,
            "importer -> imported",
        ),
        ("archline.toml", RULE + "type = 'forbidden'\nfrom = ['a']", 1, "forbids nothing"),
        ("archline.toml", (RULE + "type = 'private'\nwithin = ['a']\n") * 2, 6, "already named 'R'"),
        (
            "pyproject.toml",
            "[tool.x]\nkind = 1\n[[tool.archline.rules]]\ntype = 'private'\nkind = 1",
            5,
            "'kinds'?",
        ),
        (".importlinter", LINTER + "type = layer", 5, "Did you mean 'layers'?"),
        (
            ".importlinter",
            LINTER + "type = layers\nlayer = a",
            3,
            "'layers' is missing. Is it misspelt as 'layer'?",
        ),
        (".importlinter", CONTRACT + "exhaustiv = true", 9, "Did you mean 'exhaustive'?"),
        (".importlinter", CONTRACT + "exhaustive = yes", 9, "should be false or true"),
        (".importlinter", CONTRACT + "containers = a*", 9, "a whole part"),
        (".importlinter", CONTRACT + "shop.util", 9, "are indented"),
        (".importlinter", CONTRACT.replace("= A", "="), 4, "'name' cannot be empty."),
        (".importlinter", CONTRACT + "name = B", 9, "given twice"),
        ("tach.toml", TACH + "depend_on = []", 3, "Did you mean 'depends_on'?"),
        ("tach.toml", "layers = ['core']\n" + TACH + "layer = 'cor'", 4, "Did you mean 'core'?"),
        ("tach.toml", "[[interfaces]]\nexpose = ['(']", 2, "no regular expression"),
        ("tach.toml", "[[modules]]\npath = '" + "{a,b}" * 30 + "'", 2, "more than 256 patterns"),
    ],
    ids=lambda value: str(value)[-24:],
)
def test_a_mistake_is_named_with_its_line(tmp_path, name, text, line, reason):
    with pytest.raises(ArchlineError) as caught:
        load_settings(write(tmp_path, {name: text}))
    assert reason in caught.value.reason
    assert (caught.value.path, caught.value.line) == (str(tmp_path / name), line)


def test_what_is_not_supported_is_named(tmp_path):
    custom = "[importlinter]\nroot_package = shop\ncontract_types = mine: a.B\n"
    custom += "[importlinter:contract:a]\nname = A\ntype = mine"
    tach = "include_string_imports = true\n" + TACH.replace("db", "*")
    tach += "[[interfaces]]\nexpose = ['.*']\ndata_types = 'primitive'"
    findings = read_snapshot(write(tmp_path, {**SHOP, ".importlinter": custom, "tach.toml": tach})).check()
    assert [(each.span.path, each.span.line + 1, each.severity) for each in findings] == [
        (".importlinter", 6, "hint"),
        ("tach.toml", 1, "hint"),
        ("tach.toml", 6, "hint"),
    ]
    assert findings[0].message.startswith("The contract 'A' is not checked")


def test_only_the_first_of_countless_unknown_options_are_named(tmp_path):
    options = "".join(f"option{number} = 1\n" for number in range(50_000))
    loaded = load_settings(write(tmp_path, {".importlinter": CONTRACT.replace("\n", "\n" + options, 1)}))
    assert [notice.place.line for notice in loaded.by_folder[0].notices] == list(range(2, 52))


def test_keys_are_located_in_every_form_of_toml():
    text = '''a = """
    [[r]] # "
    """
    b.c = 1.5 # [
    [[r]]
    [[r.m]]
    x = [[1], {y = 'z', "w" = [
      2, 3 ]}]
    [[ r ]]
    [[r.m]]
    [[r.m]]
    x = 1979-05-27 07:32:00
    '''
    assert tomllib.loads(text)
    lines = {("b", "c"): 4, ("r", 0, "m", 0, "x", 1, "w", 1): 8, ("r", 1): 9, ("r", 1, "m", 1, "x"): 12}
    assert {keys: locate(Location(Path(), text), keys).line for keys in lines} == lines


SAMPLES = {
    ".importlinter": CONTRACT + "ignore_imports = shop.db.* -> shop.web\ncontainers = shop.*\n",
    "tach.toml": "layers = ['a']\nsource_roots = ['*']\n"
    + TACH
    + "depends_on = [{ path = 'a.**' }]\nlayer = 'a'\n",
    "archline.toml": RULE
    + "type = 'layers'\nlayers = ['(a) | b/*', { name = 'c', modules = ['=c'] }]\n[subsystems]\na = ['b']\n",
    "pyproject.toml": "[tool.importlinter]\nroot_package = 'a'\n"
    "contracts = [{ name = 'a', type = 'acyclic_siblings', ancestors = ['a'] }]\n",
}
PIECES = st.sampled_from([*"[]{}()=,.'\"\n #*|:/\\%\0", "", "->", "1", "true", "**", "[]", "{}"])


@pytest.mark.parametrize("name", SAMPLES)
@given(edits=st.lists(st.tuples(st.floats(0, 1), st.integers(0, 5), PIECES), min_size=1, max_size=2))
def test_damaged_settings_are_read_or_refused(name, edits):
    text, folder = SAMPLES[name], Path(__file__).parent
    for share, length, piece in edits:
        at = int(share * len(text))
        text = text[:at] + piece + text[at + length :]
    try:
        assert load_settings(folder, {folder / name: text}.get).files
    except ArchlineError as error:
        assert error.path == str(folder / name)
        assert 1 <= error.line <= text.count("\n") + 1


@pytest.mark.parametrize(
    ("table", "is_ours"),
    [
        *[
            (each, True)
            for each in ("tool.archlin", "tool.Archline", "tools.archline", "tool.archlien.rules")
        ],
        *[(each, False) for each in ("tool.archiver", "tool.autopep8")],
    ],
)
def test_a_misspelt_table_of_ours_is_told_of(tmp_path, table, is_ours):
    has_rule = table.endswith(".rules")
    text = f"[[{table}]]\ntype = 'layers'\nname = 'L'\nlayers = ['a', 'b']\n" if has_rule else f"[{table}]\n"
    done = archline("check", write(tmp_path, {"pyproject.toml": text, "a.py": ""}))
    assert ("The table is named 'tool.archline'" in done.stdout) == is_ours
    assert done.returncode == (2 if has_rule else 0)
