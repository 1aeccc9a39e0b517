"""A run with the cache must equal a run without it, whatever has happened in between."""

import os
import random
import shutil
import stat
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from unittest.mock import patch

import pytest
from msgspec.msgpack import Ext, encode

from archline import read_snapshot
from archline.api.live_project import LiveProject
from archline.graph.imports import Import, Kind, Link
from archline.languages.protocol import Facts
from archline.languages.typescript.summary import ModuleSummary
from archline.workspace import file_scan, packing, project_cache, resolver, stamps
from tests.rules.test_build import WORKSPACE
from tests.support import SHOP, archline, commit, open_workspace, state, write
from tests.test_cases import CASES

posix_only = pytest.mark.skipif(sys.platform == "win32", reason="Windows has no modes or times of change")
MANY = SHOP | {f"shop/web/page{number}.py": "from shop.orders import tax\n" for number in range(120)}


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    """Even the smallest project is kept."""
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    monkeypatch.setattr(project_cache, "FEWEST_FILES", 0)
    return tmp_path / "cache/archline/projects"


@pytest.fixture
def root(tmp_path):
    return write(tmp_path / "shop", MANY)


def known(workspace):
    """With the links as text too, since an enum or a named tuple equals its plain value."""
    return state(workspace), repr(sorted(workspace.codebase.links.items())), workspace.codebase.markers


def cold(root, **settings):
    with patch.dict(os.environ, ARCHLINE_NO_CACHE="1"):
        return known(open_workspace(root, **settings))


def work_of(root, **settings):
    """The files that a run scans, and those that it resolves. Its result is held to a cold run."""
    with (
        patch.object(file_scan, "reader_of", wraps=file_scan.reader_of) as scanned,
        patch.object(resolver, "edges_of", wraps=resolver.edges_of) as resolved,
    ):
        workspace = open_workspace(root, **settings)
    assert known(workspace) == cold(root, **settings)
    return tuple({call.args[0] for call in each.call_args_list} for each in (scanned, resolved))


def change_at_random(root, originals, chance):
    path = chance.choice(sorted(originals))
    alike = [text for other, text in originals.items() if other.rpartition(".")[2] == path.rpartition(".")[2]]
    lines = originals[path].splitlines(keepends=True)
    fewer = b"".join(line for line in lines if chance.random() < 0.7)
    content = chance.choice(
        [None, b"\0\0", originals[path], b"\n" + originals[path], fewer, chance.choice(alike)]
    )
    write(root, {path: content if (root / path).exists() else originals[path]})
    return path


@pytest.mark.parametrize("case", CASES, ids=lambda case: case.name)
def test_any_history_gives_what_a_cold_run_gives(case, tmp_path, monkeypatch):
    root, chance = shutil.copytree(case, tmp_path / "case"), random.Random(case.name)
    files = (file for file in root.rglob("*") if file.is_file() and file.name != "expected.tsv")
    originals = {file.relative_to(root).as_posix(): file.read_bytes() for file in files}
    open_workspace(root)
    assert work_of(root)[0] == set()
    for _ in range(6):
        # In a large project, a few changes leave the cache as it is.
        monkeypatch.setattr(project_cache, "_FILES_FOR_EACH_CHANGE", chance.choice([0, 100]))
        change_at_random(root, originals, chance)
        workspace = open_workspace(root, live=(is_live := chance.random() < 0.5))
        assert known(workspace) == cold(root)
        if is_live:
            workspace.refresh([change_at_random(root, originals, chance)])
            assert known(workspace) == cold(root)


@pytest.mark.parametrize("case", CASES, ids=lambda case: case.name)
def test_a_second_check_reports_what_the_first_did(case):
    """Equal links do not prove that, as a check may tell apart values that are equal."""
    first, second = (read_snapshot(case).check_report() for _ in range(2))
    assert second == first


def test_a_module_with_sources_of_two_suffixes_is_still_one_when_it_is_read_back(tmp_path):
    root = write(tmp_path / "site", WORKSPACE | {"packages/app/src/shim.js": "import 'app';\n"})
    assert [read_snapshot(root).check() for _ in range(2)] == [[], []]


def test_a_run_costs_what_has_changed(root, cache):
    assert work_of(root) == (set(MANY), set(MANY))
    written = next(cache.iterdir()).stat().st_ino
    assert work_of(root) == work_of(root, live=True) == (set(), set())
    write(root, {"shop/web/style.py": "import shop.db.rows\n"})
    assert work_of(root) == ({"shop/web/style.py"}, {"shop/web/style.py"})
    assert next(cache.iterdir()).stat().st_ino == written


def test_a_new_file_can_take_over_the_imports_of_others(root):
    write(root, {"shop/web/style.py": "from shop.db import pool\n"})
    work_of(root)
    scanned, resolved = work_of(write(root, {"shop/db/pool.py": ""}))
    assert scanned == {"shop/db/pool.py"} and "shop/web/style.py" in resolved
    assert work_of(root) == (set(), set())


@posix_only
def test_a_settled_file_is_not_read_but_a_restored_time_hides_nothing(root, monkeypatch):
    monkeypatch.setattr(stamps, "_SETTLING_NS", 20_000_000)
    time.sleep(0.05)
    work_of(root)
    with patch.object(project_cache, "read_file", wraps=project_cache.read_file) as read:
        open_workspace(root)
    assert read.call_count < len(MANY) // 10  # A time can be round by chance.
    file = root / "shop/web/page0.py"
    before = file.stat()
    file.write_text("from shop.db import session\n")
    os.utime(file, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert file.stat().st_size == before.st_size
    time.sleep(0.05)
    assert work_of(root)[0] == {"shop/web/page0.py"}


@pytest.mark.parametrize("others", [[], ["shop"], [""]])
def test_a_file_that_is_said_to_have_changed_is_read_whatever_its_stamp(root, others):
    """A network disk can give the old times for a while."""
    workspace = open_workspace(root, live=True)
    with patch("archline.workspace.workspace.stamp_of", return_value=(1, 1, 1, 1)):
        workspace.refresh([""])
        write(root, {"shop/web/page0.py": "from shop.db import session\n"})
        workspace.refresh(["shop/web/page0.py", *others])
    assert known(workspace) == cold(root)


@posix_only
def test_a_refresh_goes_by_stamps_too(root, monkeypatch):
    monkeypatch.setattr(stamps, "_SETTLING_NS", 20_000_000)
    time.sleep(0.05)
    workspace, file = open_workspace(root, live=True), root / "shop/web/page0.py"
    workspace.edit("shop/web/page1.py", "import shop.db.rows\n")
    workspace.edit("shop/web/page1.py", None)
    before = file.stat()
    file.write_text("from shop.db import session\n")
    os.utime(file, ns=(before.st_atime_ns, before.st_mtime_ns))
    time.sleep(0.05)
    with patch.object(workspace, "content", wraps=workspace.content) as read:
        workspace.refresh([""])
    assert 1 <= read.call_count < len(MANY) // 10
    assert known(workspace) == cold(root)


def test_a_file_that_can_change_within_its_tick_has_no_stamp(root):
    assert stamps.stamp_of(str(file := root / "shop/db/rows.py"), file.stat().st_ctime_ns + 10**9) is None


def test_settings_and_symbolic_links_are_followed(root):
    write(root, {"lib/inner/tool.py": "", "shop/web/style.py": "import tool, alias.rows\n"})
    work_of(root)
    assert work_of(root, source_roots=("lib/inner", ".")) == (set(), set(cold(root)[0][0]))
    work_of(root)
    if sys.platform != "win32":
        (root / "alias").symlink_to("shop/db")
        assert "shop/web/style.py" in work_of(root)[1]


def test_an_unsaved_text_is_not_taken_for_the_file(root):
    LiveProject(root.resolve(), {root.resolve() / "shop/web/style.py": "import shop.db.rows\n"})
    assert work_of(root)[0] == {"shop/web/style.py"}


def test_an_editor_takes_the_scans_and_resolves_every_file_as_it_loads(root, cache):
    work_of(root)
    written = next(cache.iterdir()).stat().st_ino
    with patch.object(file_scan, "reader_of", side_effect=AssertionError):
        workspace = LiveProject(root.resolve(), {}).workspace
    assert known(workspace) == cold(root) and next(cache.iterdir()).stat().st_ino == written
    with patch.object(resolver, "edges_of", wraps=resolver.edges_of) as resolved:
        write(root, {"shop/db/session.py": None})
        workspace.refresh(["shop/db/session.py"])
    assert {call.args[0] for call in resolved.call_args_list} == {"shop/db/rows.py"}


def test_a_crash_of_a_reader_is_not_kept(root):
    for step in ("scan", "resolve"):
        write(root, {"shop/web/style.py": f"import {step}\n", "shop/web/page0.py": f"import {step}\n"})
        with patch(f"archline.languages.python.reader.{step}", side_effect=MemoryError):
            open_workspace(root)
        assert "shop/web/style.py" in work_of(root)[1]


def test_other_code_reads_everything_again(root, monkeypatch):
    work_of(root)
    monkeypatch.setattr(project_cache, "code_stamp", lambda: "another")
    assert work_of(root)[0] == set(MANY)


def stamp_in(folder, after="pass"):
    """What a new process finds for the package `own`."""
    command = [sys.executable, "-c", f"from own.inner.stamps import *; {after}; print(code_stamp())"]
    environment = os.environ | {"PYTHONPATH": str(folder)}
    return subprocess.run(command, cwd=folder, env=environment, capture_output=True, check=True).stdout


def test_the_stamp_of_the_code_follows_its_files_and_libraries(tmp_path):
    shutil.copy(stamps.__file__, write(tmp_path, {"own/inner/reader.py": "a = 1"}) / "own/inner")
    found = [stamp_in(tmp_path), stamp_in(tmp_path)]
    for change in ({"own/inner/reader.py": "a = 22"}, {"tree_sitter-99.dist-info/METADATA": ""}):
        write(tmp_path, change)
        found.append(stamp_in(tmp_path))
    assert found[0] == found[1] and len(set(found)) == 3


def test_a_process_that_outlives_an_upgrade_does_not_store_under_the_new_stamp(tmp_path):
    shutil.copy(stamps.__file__, write(tmp_path, {"own/inner/reader.py": "a = 1"}) / "own/inner")
    upgrade = "import pathlib, time; time.sleep(0.05); pathlib.Path('own/inner/reader.py').write_text('')"
    assert stamp_in(tmp_path, after=upgrade) != stamp_in(tmp_path) == stamp_in(tmp_path)


@pytest.mark.parametrize(
    "damage", [lambda data: b"", lambda data: data[:-5], lambda data: data.replace(b"tax.py", b"tay.py")]
)
def test_a_damaged_cache_is_made_again(root, cache, damage):
    work_of(root)
    (file,) = cache.iterdir()
    file.write_bytes(damage(file.read_bytes()))
    assert work_of(root)[0] == set(MANY)
    assert work_of(root)[0] == set()


def test_a_cache_that_cannot_be_written_costs_only_time(root, tmp_path):
    write(tmp_path, {"cache": "a file where the folder should be"})
    assert work_of(root) == work_of(root) == (set(MANY), set(MANY))


def test_it_can_be_turned_off(root, cache):
    cold(root)
    assert not cache.exists()


def test_writers_at_once_leave_a_sound_cache(root, cache):
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(lambda _: known(open_workspace(root)), range(4))) == [cold(root)] * 4
    assert work_of(root) == (set(), set()) and len(list(cache.iterdir())) == 1


def test_the_projects_that_were_used_longest_ago_go_first(tmp_path, cache, monkeypatch):
    first, second, third = (write(tmp_path / name, SHOP) for name in "abc")
    work_of(first)
    monkeypatch.setattr(project_cache, "_MOST_BYTES", next(cache.iterdir()).stat().st_size * 2.5)
    work_of(second)
    for file in cache.iterdir():
        os.utime(file, (0, 0))
    work_of(first)
    work_of(third)
    assert [work_of(each)[0] for each in (first, third, second)] == [set(), set(), set(SHOP)]


@posix_only
def test_it_is_private_and_a_folder_that_is_not_is_left_alone(root, cache):
    work_of(root)
    assert stat.S_IMODE(cache.stat().st_mode) == 0o700
    assert stat.S_IMODE(next(cache.iterdir()).stat().st_mode) == 0o600
    cache.chmod(0o777)
    assert work_of(root)[0] == set(MANY)


def test_long_tuples_and_numbers_come_back_as_they_were():
    rows = tuple((str(number), (number, ("a",))) for number in range(40))
    sites = tuple(Import("a", (), Kind.RUNTIME, 0, 0, 0, 1, extra=row) for row in rows)
    for summary in (rows, ModuleSummary(rows, required=(1 << 200, -1 << 63))):
        facts = packing.unpacked_facts(packing.packed_facts(Facts(sites, summary=summary)))
        assert facts == Facts(sites, summary=summary) and type(facts.summary) is type(summary)
    resolution = "a", tuple(Link(site, "a", None) for site in sites), {}, None
    assert packing.unpacked_resolution(packing.packed_resolution(resolution)) == resolution


def test_packed_links_are_equal_to_the_same_links_in_any_form():
    site = Import("a", (), Kind.RUNTIME, 0, 0, 0, 1)
    links = Link(site, "a", "a.py"), Link(site, "a.gone", None, unresolved=True)

    def stored(links):
        return packing.unpacked_resolution(packing.packed_resolution(("m", links, {}, None)))[1]

    assert links == stored(links) == stored(stored(links)) != stored(links[:1]) != links
    assert (stored(links)[1], len(stored(links)), hash(stored(links))) == (links[1], 2, hash(links))
    assert [packing.unresolved_among(stored(each)) for each in (links, links[:1])] == [[links[1]], []]


@pytest.mark.parametrize("name", [("os", "system"), ("archline.languages.registry", "Path")])
def test_stored_bytes_can_name_only_the_values_of_a_language(name):
    summary = encode(Ext(0, encode((*name, ("",)))))
    with pytest.raises(TypeError, match="no value of a language"):
        packing.unpacked_facts(packing.PackedFacts(packed_imports=encode(()), packed_summary=summary))


CYCLES = {
    "Python": {
        "a.py": "import b\ntry:\n    from c import *\nexcept ImportError:\n    pass\nA: int = 1\n",
        "b.py": "import a\n__all__ = ['B']\ndef get():\n    return a.A\nB = get()\n",
        "c.py": "",
    },
    "TypeScript": {
        "a.ts": "import { B } from './b';\nexport const A = [B];\n",
        "b.ts": "import { A } from './a';\nfunction get() { return A.length; }\nexport const B = get();\n",
    },
}


@pytest.mark.parametrize("files", CYCLES.values(), ids=CYCLES)
def test_what_a_cycle_does_as_it_loads_is_parsed_once_for_each_text(root, cache, files):
    def check(**env):
        return archline("check", "--format", "json", cwd=root, env=env).stdout

    write(root, files | {"package.json": '{"main": "a.ts"}', "main.py": "import a\n"})
    first = check()
    (file,) = cache.with_name("parses").iterdir()
    written = file.stat().st_ino
    assert "import-fails" in first and check() == first and file.stat().st_ino == written
    write(root, {path: text.replace("= get()", "= get") for path, text in files.items()})
    assert first != check() == check(ARCHLINE_NO_CACHE="1")


def test_the_command_gives_the_same_verdicts(root, cache):
    commit(root)
    for text, status in (("", 0), ("import shop.web.style\n", 1), ("\n", 0)):
        write(root, {"shop/db/session.py": text})
        runs = [
            archline("check", "--since", "HEAD", cwd=root, env={"ARCHLINE_NO_CACHE": x}) for x in ("", "1")
        ]
        assert [(run.returncode, run.stdout) for run in runs] == [(status, runs[1].stdout)] * 2
    assert any(cache.iterdir())


def test_graph_uses_a_cache_but_starts_none(root, cache):
    first = archline("graph", root).stdout
    assert not any(cache.iterdir())
    archline("check", root)
    assert any(cache.iterdir())
    assert archline("graph", root).stdout == first
