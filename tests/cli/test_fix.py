import subprocess
import sys

import pytest

from tests.support import archline, archline_json, commit, git, write

# `orders` and `customers` share only a rate, and `report` takes a name through its own package.
SHOP = """
    === shop/__init__.py
    === shop/orders.py
    from shop.customers import discount

    TAX_RATE = 2


    def total(price):
        taxed = price * TAX_RATE
        return taxed - discount()
    === shop/customers.py
    def discount():
        from shop.orders import TAX_RATE

        return TAX_RATE
    === shop/pages/__init__.py
    from shop.pages.layout import frame
    from shop.pages.report import report
    === shop/pages/layout.py
    def frame(text):
        return f"[{text}]"
    === shop/pages/report.py
    from shop.pages import frame


    def report():
        return frame("sold")
"""
RUN = (
    "from shop.orders import TAX_RATE, total; from shop.customers import discount; "
    "from shop.pages import report; print(total(5), report())"
)
TRADE = {
    "trade/__init__.py": "",
    "trade/order.py": "from trade.customer import Customer\n\n\nclass Order:\n    buyer = Customer\n",
    "trade/customer.py": "class Customer:\n    pass\n",
}
FAILING = "from trade.order import Order\n\n\nclass Customer:\n    def last(self) -> Order: ...\n"


@pytest.fixture
def shop(tmp_path):
    return commit(write(tmp_path, SHOP))


def output_of(root, code):
    done = subprocess.run([sys.executable, "-Bc", code], cwd=root, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


def changed(root):
    return sorted(line.split()[-1] for line in git(root, "status", "--porcelain").splitlines())


def test_a_plan_says_what_each_step_gains_and_writes_nothing(shop):
    done = archline("fix", cwd=shop)
    assert done.returncode == 0 and not changed(shop)
    assert {line[4:] for line in done.stdout.splitlines() if line[2:3] == "."} == {
        "In shop/pages/report.py, import from the definitions and not through shop/pages/__init__.py: "
        "2 files leave their cycle.",
        "Move TAX_RATE from shop/orders.py to constants.py: 2 files leave their cycle.",
    }
    assert "Files in cycles: 4 before, and 0 after." in done.stdout


def test_applied_steps_leave_working_code_and_its_public_names(shop):
    before = output_of(shop, RUN)
    assert archline("fix", "--apply", cwd=shop).returncode == 0
    assert output_of(shop, RUN) == before
    assert archline("fix", cwd=shop).stdout == "Nothing to fix.\n"


def test_one_step_can_be_shown_and_applied_alone(shop):
    [step] = [each for each in archline_json("fix", cwd=shop)["steps"] if "TAX_RATE" in each["title"]]
    shown = archline("fix", "--only", step["number"], "--diff", cwd=shop).stdout
    assert "+TAX_RATE = 2" in shown and "report.py" not in shown
    assert archline("fix", "--only", step["number"], "--apply", cwd=shop).returncode == 0
    assert changed(shop) == ["shop/constants.py", "shop/customers.py", "shop/orders.py"]


def test_the_number_of_steps_is_a_limit(shop):
    plan = archline_json("fix", "--steps", 1, cwd=shop)
    assert (len(plan["steps"]), plan["tangled_before"], plan["tangled_after"]) == (1, 4, 2)


def test_a_folder_limits_the_plan_and_starts_its_paths(shop):
    [step] = archline_json("fix", "shop/pages", cwd=shop)["steps"]
    assert step["change"]["edited"] == ["report.py"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--only", "3"], "there is no step 3: the plan has 2"),
        (["--only", "one"], "'one' is not a list of steps"),
        (["--steps", "0"], "a plan needs at least 1 step"),
        (["--output", "missing/plan.txt"], "missing"),
    ],
)
def test_bad_options_change_nothing(shop, options, message):
    done = archline("fix", "--apply", *options, cwd=shop)
    assert done.returncode == 2 and message in done.stderr and not changed(shop)


def test_an_import_that_fails_is_cured_first(shop):
    write(shop, TRADE | {"trade/customer.py": FAILING})
    [step] = archline_json("fix", "--steps", 1, "--apply", cwd=shop)["steps"]
    assert [finding["code"] for finding in step["change"]["ended_findings"]] == ["import-fails"]
    output_of(shop, "import trade.order")
    output_of(shop, "import trade.customer")


def test_since_a_revision_old_tangles_are_left_alone(shop):
    commit(write(shop, TRADE))
    assert archline_json("fix", "--since", "HEAD", cwd=shop)["steps"] == []
    write(shop, {"trade/customer.py": FAILING})
    assert archline("fix", "--since", "HEAD", "--apply", cwd=shop).returncode == 0
    assert changed(shop) == ["trade/customer.py"]
    assert archline("check", "--since", "HEAD", cwd=shop).returncode == 0


def test_other_languages_are_pointed_to_cuts(tmp_path):
    files = {"A.java": "class A { B b; }", "B.java": "class B { A a; }"}
    done = archline("fix", "--apply", cwd=write(tmp_path, files))
    assert done.returncode == 0
    assert (
        done.stdout == "Archline cannot rewrite Java. `archline cuts` lists the imports to remove by hand.\n"
    )


def test_a_plan_does_not_depend_on_the_hash_seed(shop):
    plans = {
        archline("fix", "--diff", cwd=shop, env={"PYTHONHASHSEED": seed, "ARCHLINE_NO_CACHE": "1"}).stdout
        for seed in "123"
    }
    assert len(plans) == 1
