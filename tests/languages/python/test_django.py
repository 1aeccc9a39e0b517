"""The edges that Django code makes with strings."""

import pytest

from tests.rules.projects import check, found
from tests.support import commit, edges, open_workspace, write

DB = "from django.db import models\n"
SITE = "sites/models/places.py"
APPS = {
    "manage.py": "",
    "sites/__init__.py": "",
    "sites/models/__init__.py": "from .places import *\nfrom sites.extra import Region\n",
    SITE: f"{DB}class Site(models.Model): ...\n",
    "sites/extra.py": f"{DB}class Region(models.Model): ...\n",
    "sites/forms.py": "class Region(Form): ...\nclass Zone(Form): ...\n",
    "apps/billing/apps.py": "class Billing(AppConfig):\n    name = 'apps.billing'\n    label = 'pay'\n",
    "apps/billing/models.py": f"{DB}class Bill(models.Model): ...\n",
    "plugins/fees.py": f"{DB}class Fee(models.Model):\n    class Meta:\n        app_label = 'pay'\n",
    "racks/__init__.py": "",
    "racks/models/__init__.py": "",
    "racks/models/slots.py": f"{DB}class Slot(models.Model): ...\n",
}
RACKS = "racks/models/racks.py"


def named(root, code, path=RACKS, others=()):
    """Where the strings lead. A gap is given by its name."""
    write(root, APPS | {path: f"{DB}class Rack(models.Model):\n    a = {code}\n"} | dict(others))
    links = open_workspace(root).codebase.links[path][1:]
    return [link.target or f"gap: {link.module}" for link in links]


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("models.ForeignKey('sites.Site', models.CASCADE, 'racks')", [SITE]),
        ("TreeForeignKey(\n  help_text=_('a, b'),  # to='pay.Bill'\n  to=\"sites.site\",\n)", [SITE]),
        ("models.OneToOneField('sites.Region')", ["sites/extra.py"]),
        (
            "models.ManyToManyField('pay.Bill', through='Slot')",
            ["apps/billing/models.py", "racks/models/slots.py"],
        ),
        ("models.ForeignKey('pay.Fee')", ["plugins/fees.py"]),
        ("apps.get_model('sites', 'Site'), apps.get_model('sites.Site')", [SITE, SITE]),
        ("apps.get_model(model_name='Site', app_label='sites')", [SITE]),
        ("models.ForeignKey('sites.Site', on_delete=", [SITE]),
        ("models.ForeignKey('pay.Lost'), models.ForeignKey('Lost')", ["gap: pay.Lost", "gap: Lost"]),
        ("models.ForeignKey('billing.Bill'), models.ForeignKey('auth.User')", []),
        ("models.ForeignKey('sites.Zone'), models.ForeignKey('self'), models.ForeignKey('Rack')", []),
        ("models.ForeignKey(u'sites.Site'), models.ForeignKey(PLACE)\nPLACE = 'sites.Site'", [SITE, SITE]),
        ("Key('sites.Site')\nfrom .slots import ForeignKey as Key", [SITE, "racks/models/slots.py"]),
        ("models.ForeignKey(f'{app}.Site')", ["gap: a computed name"]),
        ("GenericForeignKey('Kind', 'id'), GenericArrayForeignKey('path')", []),
        ("'models.ForeignKey(\"sites.Site\")', zoo.get_model('resnet', 'small')", []),
    ],
)
def test_a_model_s_name_leads_to_its_class(tmp_path, code, expected):
    assert named(tmp_path, code) == expected


@pytest.mark.parametrize(
    ("argument", "settings", "expected"),
    [
        ("settings.AUTH_USER_MODEL", "AUTH_USER_MODEL = 'sites.Site'  # Ours.", [SITE]),
        ("to=get_user_model()", "AUTH_USER_MODEL = 'sites.Site'", [SITE]),
        ("settings.SHOP_BILL_MODEL", "SHOP_BILL_MODEL = 'pay.Bill'", ["apps/billing/models.py"]),
        ("settings.AUTH_USER_MODEL", "AUTH_USER_MODEL = 'pay.Lost'", ["gap: settings.AUTH_USER_MODEL"]),
        ("settings.AUTH_USER_MODEL", "DEBUG = True", []),
        (
            "settings.AUTH_USER_MODEL",
            "class Base(Configuration):\n    AUTH_USER_MODEL = 'sites.Site'",
            [SITE],
        ),
        ("User)\nUser = get_user_model(", "AUTH_USER_MODEL = 'sites.Site'", [SITE]),
        ("User)\nUser = settings.AUTH_USER_MODEL\nf(", "AUTH_USER_MODEL = 'sites.Site'", [SITE]),
        ("User)\nUser = get_user_model()\nUser = other(", "AUTH_USER_MODEL = 'sites.Site'", []),
    ],
)
def test_a_setting_may_name_the_model(tmp_path, argument, settings, expected):
    assert (
        named(tmp_path, f"models.ForeignKey({argument})", others={"home/settings.py": settings}) == expected
    )


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("from django.urls import include as mount\nmount(r'a.urls')", "a/urls.py"),
        ("from django import urls\nurls.include(arg='a.urls')", "a/urls.py"),
        ("from django.urls import include\nURLS = 'a.urls'\ninclude(URLS)", "a/urls.py"),
        ("from django.urls import include\ninclude(app + '.urls')", None),
    ],
)
def test_other_ways_to_write_include(tmp_path, code, expected):
    workspace = open_workspace(write(tmp_path, {"a/__init__.py": "", "a/urls.py": "", "urls.py": code}))
    (_, link) = workspace.codebase.links["urls.py"]
    assert (link.target, link.unresolved) == (expected, expected is None)


def test_a_label_may_be_set_in_the_app_s_own_file(tmp_path):
    others = {"sites/__init__.py": "class Places(AppConfig):\n    label = 'places'\n"}
    assert named(tmp_path, "models.ForeignKey('places.Site')", others=others) == [SITE]


def test_a_migration_names_models_that_may_be_gone(tmp_path):
    code = "models.ForeignKey(to='pay.Lost')\nclass Migration(migrations.Migration): ..."
    assert named(tmp_path, code, "racks/migrations/0001_initial.py") == []


def test_of_two_apps_with_one_label_the_nearer_is_meant(tmp_path):
    others = {"demo/sites/models.py": APPS[SITE]}
    assert named(tmp_path, "models.ForeignKey('sites.Site')", "demo/racks/models.py", others) == [*others]


def model(name, other):
    return f"{DB}class {name}(models.Model):\n    a = models.ForeignKey('{other}')\n"


def test_relations_make_no_cycle_and_a_lost_model_is_a_broken_import(tmp_path):
    commit(write(tmp_path, APPS | {RACKS: "from sites.models import Site\n" + model("Rack", "pay.Bill")}))
    assert not check(tmp_path, {SITE: model("Site", "racks.Rack")}, "HEAD")
    assert (SITE, RACKS, "type") in edges(tmp_path)
    assert found(write(tmp_path, {"apps/billing/models.py": DB}), "HEAD") == [f"{RACKS}:4 broken-import"]


def test_include_imports_its_module_where_it_stands(tmp_path):
    text = """from django.urls import include
urlpatterns = [include("a.urls"), include(router.urls), include(f"{app}.urls"), include("a.lost")]
def more():
    return include(("b.urls", "b"), namespace="b"), other.include("a.urls")
"""
    files = {f"{app}/{name}.py": "" for app in "ab" for name in ("__init__", "urls")}
    links = open_workspace(write(tmp_path, files | {"urls.py": text})).codebase.links["urls.py"][1:]
    assert [(link.target, link.unresolved, link.site.kind.label) for link in links] == [
        ("a/urls.py", False, "runtime"),
        (None, True, "runtime"),
        (None, True, "runtime"),
        ("b/urls.py", False, "deferred"),
    ]


def test_mounting_an_app_that_builds_on_the_site_is_no_upward_import(tmp_path):
    files = {f"{top}/{name}.py": "" for top in ("home", "shop") for name in ("__init__", "urls", "base")}
    commit(write(tmp_path, files | {f"shop/v{n}.py": "import home.base\n" for n in range(5)}))
    assert not check(
        tmp_path, {"home/urls.py": "from django.urls import include\ninclude('shop.urls')"}, "HEAD"
    )
    write(tmp_path, {"home/urls.py": "import shop.v1\n"})
    assert "upward-import" in str(found(tmp_path, "HEAD"))
