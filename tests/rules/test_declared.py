"""Each kind of declared rule, on tiny projects."""

import pytest

from archline import read_snapshot
from tests.rules.projects import check, found
from tests.support import SHOP, commit, write

LAYERS = '[[rules]]\ntype = "layers"\nname = "Core"\nlayers = ["shop.web", "shop.orders", "shop.db"]\n'


def rule(kind, body):
    return {"archline.toml": f'[[rules]]\ntype = "{kind}"\nname = "R"\n{body}\n'}


@pytest.fixture
def shop(tmp_path):
    return write(tmp_path, {**SHOP, "archline.toml": LAYERS})


def test_a_violation_names_its_ends_its_rule_and_the_reason(shop):
    files = {
        "archline.toml": LAYERS + 'reason = "Storage stands alone"',
        "shop/db/session.py": "\nif True:\n    import shop.web.style  # expect: layer-violation\n",
    }
    (finding,) = check(shop, files)
    assert finding.message == (
        "shop.db may not import shop.web, which is a higher layer. Rule 'Core': Storage stands alone."
    )
    assert (finding.severity, finding.contract, finding.target) == ("error", "Core", "shop/web/style.py")
    assert (finding.span.column, finding.span.end_column) == (4, 25)


def test_an_import_gives_one_finding_for_each_rule_and_no_inferred_one(shop):
    ban = rule("forbidden", 'from = ["shop.db"]\nto = ["shop/web"]\n[inference]\nfindings = "all"')
    line = "import shop.web.pages  # expect: layer-violation, expect: forbidden-import\n"
    check(shop, {"archline.toml": LAYERS + ban["archline.toml"], "shop/db/session.py": line})


def test_a_chain_sits_on_its_first_link_and_shows_every_step(shop):
    files = {
        "shop/db/session.py": "import shop.text  # expect: layer-violation\n",
        "shop/text.py": "\nimport shop.colours\n",
        "shop/colours.py": "import shop.web.style\n",
    }
    (finding,) = check(shop, files)
    assert [(step.span.path, step.span.line, step.target) for step in finding.chain] == [
        ("shop/db/session.py", 0, "shop/text.py"),
        ("shop/text.py", 1, "shop/colours.py"),
        ("shop/colours.py", 0, "shop/web/style.py"),
    ]
    assert found(write(shop, {"archline.toml": LAYERS + "indirect = false"})) == []


@pytest.mark.parametrize("new", ["shop/db/session.py", "shop/text.py", "shop/colours.py"])
def test_a_chain_sits_on_its_new_link(shop, new):
    links = {
        "shop/db/session.py": "import shop.text\n",
        "shop/text.py": "import shop.colours\n",
        "shop/colours.py": "import shop.web.style\n",
    }
    commit(write(shop, {**links, new: ""}))
    assert found(write(shop, links), since="HEAD") == [f"{new}:1 layer-violation"]


def test_kinds_and_tests_can_be_left_out(shop):
    files = {
        "archline.toml": LAYERS + 'kinds = ["runtime"]\ntests = false',
        "shop/db/session.py": "def f():\n    import shop.web\nimport shop.web  # expect: layer-violation",
        "shop/db/test_rows.py": "import shop.web.style\n",
    }
    check(shop, files)


def test_layers_of_paths_hold_in_other_languages(tmp_path):
    body = 'containers = ["packages/*"]\nlayers = ["app", "(ui) | (net)", "core"]\nexhaustive = true'
    write(tmp_path, rule("layers", body))
    check(
        tmp_path,
        """
        === packages/site/app.ts
        import "./ui/[id]";
        === packages/site/ui/[id].ts
        import "../net"; // expect: layer-violation
        import "../core";
        === packages/site/net/index.ts
        // archline: ignore[layer-violation] Agreed.
        import {
          start,
        } from "../app";
        === packages/site/core.ts
        import "../../packages/site/app"; /* archline: ignore */
        === packages/driver/app.h
        === packages/driver/core.h
        === packages/driver/core.c
        #include "core.h"
        #include "app.h" // expect: layer-violation
        === packages/driver/extra/new.c
        // expect: layer-violation
        """,
    )


def test_java_packages_and_external_packages(tmp_path):
    body = 'from = ["com.acme.domain", "web/"]\nto = ["com.acme.ui"]\n'
    body += 'external = ["java.sql", "@aws-sdk/*", "lodash", "node:fs", "rxjs/internal"]'
    write(tmp_path, rule("forbidden", body))
    check(
        tmp_path,
        """
        === src/main/java/com/acme/domain/Order.java
        package com.acme.domain;
        import com.acme.ui.Page; // expect: forbidden-import
        import java.sql.Connection; // expect: forbidden-import
        import java.util.List;
        class Order { Page page; Connection connection; List<Page> pages; }
        === src/main/java/com/acme/ui/Page.java
        package com.acme.ui;
        public class Page {}
        === web/main.ts
        import "@aws-sdk/client-s3"; // expect: forbidden-import
        import "lodash/fp"; // expect: forbidden-import
        import "node:fs/promises"; // expect: forbidden-import
        import "fs"; // expect: forbidden-import
        import "rxjs/internal/util"; // expect: forbidden-import
        import "rxjs";
        import "lodash-es";
        import "lodash.merge";
        """,
    )


def test_file_names_match_with_their_suffix(tmp_path):
    write(tmp_path, rule("protected", 'modules = ["src/*.server.ts"]\nimporters = ["main.ts"]'))
    files = {
        "main.ts": 'import "./src/db.server";',
        "src/db.server.ts": "",
        "src/db.ts": "",
        "src/page.ts": 'import "./db";\nimport "./db.server"; // expect: protected-import',
    }
    check(tmp_path, files)


def test_exhaustive_layers_without_containers_spare_tests_and_the_exempt(shop):
    files = {
        "archline.toml": LAYERS + 'exhaustive = true\nexempt = ["shop.version"]',
        "shop/version.py": "",
        "shop/tests/test_a.py": "",
        "shop/mail/__init__.py": "# expect: layer-violation",
        "shop/mail/a.py": "",
    }
    assert check(shop, files)[0].message.startswith("shop.mail is in no layer.")


def test_a_sibling_cycle_is_cut_lightly_or_at_its_new_edge(shop):
    write(shop, rule("acyclic", 'within = ["shop"]'))
    (finding,) = check(shop, {"shop/db/session.py": "import shop.orders.tax  # expect: sibling-cycle"})
    assert "The cycle is shop.db -> shop.orders -> shop.db." in finding.message
    commit(write(shop, {"shop/orders/basket.py": "", "shop/orders/tax.py": ""}))
    assert found(write(shop, {"shop/orders/tax.py": "import shop.db"}), "HEAD") == [
        "shop/orders/tax.py:1 sibling-cycle"
    ]


def test_lists_of_dependencies_are_held_to_the_imports_and_to_each_other(shop):
    settings = """exact = true
    acyclic = true
    [[rules.modules]]
    paths = ["shop.web"]
    depends-on = []
    deprecated = ["shop.orders"]  # expect: invalid-config
    [[rules.modules]]
    paths = ["shop.orders"]
    visible-to = []
    depends-on = ["shop.db"]
    [[rules.modules]]
    paths = ["shop.db"]
    depends-on = [
        "shop.web",  # expect: invalid-config, expect: invalid-config
    ]
    """
    pages = {"shop/web/pages.py": "import shop.orders  # expect: undeclared-dependency"}
    findings = check(shop, rule("dependencies", settings) | pages)
    assert [(each.severity, each.message) for each in findings] == [
        ("hint", "shop.web imports shop.orders, a deprecated dependency. Rule 'R'."),
        ("error", "shop.web lists shop.orders, which is not visible to it."),
        ("error", "The lists of shop.db, shop.orders, shop.web form a cycle."),
        ("warning", "shop.db lists shop.web, but no import needs that."),
    ]


def test_a_new_private_name_on_an_old_edge_is_new(shop):
    body = 'modules = [{ paths = ["shop.*"] }]\ninterfaces = [{ modules = ["shop.db"], expose = ["none"] }]'
    commit(write(shop, rule("dependencies", body)))
    taken = "from shop.db.rows import Row\nfrom shop.db.rows import secret  # expect: protected-import"
    check(shop, {"shop/orders/tax.py": taken}, since="HEAD")


@pytest.mark.parametrize(
    ("pattern", "suggestion"), [("shop.wbe", "shop.web"), ("web", "shop.web"), ("shop/ordres", "shop/orders")]
)
def test_a_pattern_that_matches_nothing_is_placed_and_corrected(shop, pattern, suggestion):
    body = f'# {pattern}\nmodules = [\n  "shop.db",\n  "(gone)",\n  "{pattern}",  # expect: invalid-config\n]'
    (finding,) = check(shop, rule("independent", body))
    assert finding.message == f"In the rule 'R', '{pattern}' matches no file. Did you mean '{suggestion}'?"
    assert (finding.severity, finding.span.column, finding.span.end_column) == ("error", 3, 3 + len(pattern))


def test_stale_exceptions_and_unknown_codes_are_placed(shop):
    settings = 'disable = ["import-cycles"]  # expect: invalid-config\n' + LAYERS
    settings += (
        'ignore = [\n"(shop.db -> shop.orders)",\n"shop.db -> shop.web",  # expect: unused-ignore\n]\n'
    )
    settings += '[subsystems]\nShop = ["shop.gone"]  # expect: invalid-config\n'
    settings += '[special]\nlibraries = [\n"shop/db/*",\n"shop/db/row.py",  # expect: invalid-config\n]'
    assert "Did you mean 'import-cycle'?" in check(shop, {"archline.toml": settings})[0].message


def test_declared_layers_and_subsystems_go_to_the_nearest_pattern(shop):
    layers = 'layers = [{ name = "top", modules = ["shop"] }, "shop.db"]\n'
    subsystems = '[subsystems]\nData = ["shop/db/rows.py"]\nRest = ["shop.db"]'
    checker = read_snapshot(write(shop, rule("layers", layers + subsystems))).state.checker
    assert checker.declared_layers()["shop/web/pages.py"] == ("top", 2, 2)
    assert checker.declared_layers()["shop/db/rows.py"] == ("shop.db", 1, 2)
    assert checker.declared_subsystems() == {
        "shop/db/rows.py": "Data",
        "shop/db/session.py": "Rest",
        "shop/db/__init__.py": "Rest",
    }


def test_beside_rules_only_new_imports_earn_inferred_findings(shop):
    commit(write(shop, rule("private", 'within = ["shop"]')))
    write(shop, {"shop/db/session.py": "import shop.web.style\n"})
    assert found(shop) == []
    assert found(shop, since="HEAD") == ["shop/db/session.py:1 upward-import"]


def test_an_import_that_the_layers_allow_is_not_called_upward(shop):
    layers = 'layers = ["shop.db : shop.orders : shop.web", "shop.text"]'
    commit(write(shop, rule("layers", layers) | {"shop/text.py": ""}))
    assert found(write(shop, {"shop/db/session.py": "import shop.web.style\n"}), since="HEAD") == []


def test_import_linter_sees_only_statements_in_its_own_packages(tmp_path):
    check(
        tmp_path,
        """
        === setup.cfg
        [importlinter]
        root_packages =
            acme.shop
        [importlinter:contract:1]
        name = Ban
        type = forbidden
        source_modules = acme.shop.db
        forbidden_modules =
            acme.shop.web
            tools
        === src/acme/shop/__init__.py
        === src/acme/shop/web.py
        === src/acme/shop/db/__init__.py
        import importlib
        importlib.import_module("acme.shop.web")
        import bridge
        import tools  # expect: forbidden-import
        === src/acme/shop/db/scripts/seed.py
        import acme.shop.web
        === src/bridge.py
        import acme.shop.web
        === src/tools.py
        """,
    )


def test_a_missing_root_package_is_named_first(shop):
    contract = (
        "[importlinter]\nroot_package = shops\n[importlinter:1]\nname = A\ntype = layers\nlayers = shops.db"
    )
    first, _ = read_snapshot(write(shop, {".importlinter": contract})).state.checker.problems()
    assert (first.span.line, first.message) == (
        1,
        "The root package 'shops' has no files here. Did you mean 'shop'?",
    )


def test_an_interface_that_repeats_a_repeat_is_still_checked(shop):
    body = 'modules = [{ paths = ["shop.*"] }]\n'
    body += 'interfaces = [{ modules = ["shop.db"], expose = ["rows.Row", "(.*)*(.*)*x"] }]'
    write(shop, rule("dependencies", body))
    check(shop, {"shop/orders/tax.py": f"from shop.db.rows import {'long' * 20}  # expect: protected-import"})
