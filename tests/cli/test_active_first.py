"""`check` and `fix` put what is in active code first."""

import pytest

from tests.changing import change, shallow_clone
from tests.support import archline, archline_json, commit, write

NAMES = ("a", "b", "c")
LOW = [f"app/low/{name}.py" for name in NAMES]
RULE = '[[rules]]\ntype = "layers"\nname = "Tiers"\nlayers = ["app.high", "app.low"]\n'
BREACHES = {
    "archline.toml": RULE,
    **{f"app/{folder}__init__.py": "" for folder in ("", "high/", "low/")},
    "app/high/page.py": "class Page: ...\n",
    **dict.fromkeys(LOW, "from app.high.page import Page\n\n\ndef show(page: Page): ...\n"),
}


def cycles(*names):
    """Each is of two files, and one step ends it."""
    files = {}
    for name in names:
        files[f"{name}/__init__.py"] = ""
        files[f"{name}/tax.py"] = f"from {name}.basket import CURRENCY\n\nRATE = CURRENCY * 2\n"
        files[f"{name}/basket.py"] = (
            f"CURRENCY = 1\n\n\ndef total():\n    from {name} import tax\n\n    return tax.RATE\n"
            "\n\nclass Basket: ...\n"
        )
    return files


@pytest.fixture
def project(tmp_path):
    return change(change(commit(write(tmp_path / "app", BREACHES)), LOW[2], times=2), LOW[1])


def paths_of(report):
    return [each["path"] for each in report["findings"]]


def test_history_changes_only_the_order_of_findings(project, tmp_path):
    plain = write(tmp_path / "plain", BREACHES)
    ranked, unranked = archline_json("check", project), archline_json("check", plain)
    assert paths_of(unranked) == LOW
    assert ranked == unranked | {"findings": unranked["findings"][::-1]}
    assert paths_of(archline_json("check", project / "app/low")) == ["c.py", "b.py", "a.py"]
    assert archline_json("check", shallow_clone(project, tmp_path / "clone", depth=3)) == unranked

    with_history, without = archline("check", project), archline("check", plain)
    assert with_history.returncode == without.returncode == 1
    assert sorted(LOW, key=with_history.stdout.index) == LOW[::-1]
    assert "changed most" in with_history.stdout and "changed most" not in without.stdout


def test_a_short_listing_keeps_the_finding_in_active_code(tmp_path):
    many = {f"app/low/m{number:02}.py": BREACHES[LOW[0]] for number in range(30)}
    text = archline("check", change(commit(write(tmp_path, BREACHES | many)), "app/low/m29.py")).stdout
    assert "app/low/m29.py" in text and "app/low/m28.py" not in text


@pytest.mark.parametrize("command", ["check", "fix"])
def test_history_is_read_only_if_there_is_something_to_rank(project, tmp_path, command):
    def is_read():
        archline(command, project, env={"XDG_CACHE_HOME": str(tmp_path / "cache")})
        return (tmp_path / "cache/archline/history").exists()

    write(project, {LOW[0]: "", LOW[1]: ""})
    assert not is_read()
    write(project, BREACHES)
    assert is_read()


def test_findings_in_active_code_are_cured_first(project):
    [step] = archline_json("fix", project, "--steps", 1)["steps"]
    assert step["action"].startswith(f"For {LOW[2]}:1,")


@pytest.mark.parametrize("active", ["north", "south"])
def test_of_equal_cycles_the_active_one_is_untangled_first(tmp_path, active):
    root = change(
        commit(write(tmp_path, cycles("north", "south", *(f"part{n}" for n in range(20))))),
        f"{active}/tax.py",
        times=2,
    )
    plan = archline_json("fix", root, "--steps", 3)
    assert [active in step["action"] for step in plan["steps"]] == [True, False, False]
    assert plan["tangled_before"] - plan["tangled_after"] == 6
