import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from archline.graph.imports import Role
from tests.languages.histories import assert_updates_equal_cold_runs, histories
from tests.support import archline_json, commit, open_workspace, write


def project(items="", properties="", sdk=' Sdk="Microsoft.NET.Sdk"'):
    return (
        f"<Project{sdk}><PropertyGroup>{properties}</PropertyGroup><ItemGroup>{items}</ItemGroup></Project>"
    )


def refers(name, more=""):
    return f'<ProjectReference Include="..\\{name}\\{name}.csproj" {more}/>'


CLOCK = "namespace Shop; public class Clock {}"
TWO_CLOCKS = {
    "App/Main.cs": "using Shop; class Main : Clock {}",
    **{f"{name}/Clock.cs": CLOCK for name in ("Core", "Old")},
    **{f"{name}/{name}.csproj": project() for name in ("App", "Core", "Old")},
}

# What is added to `TWO_CLOCKS`, and the files that App/Main.cs then uses.
BUILDS = {
    "a reference": ({"App/App.csproj": project(refers("Old"))}, "Old/Clock.cs"),
    "one in another case": ({"App/App.csproj": project(refers("OLD"))}, "Old/Clock.cs"),
    "a reference of a reference": (
        {"App/App.csproj": project(refers("Mid")), "Mid/Mid.csproj": project(refers("Old"))},
        "Old/Clock.cs",
    ),
    "a package that the workspace builds": (
        {"App/App.csproj": project('<PackageReference Include="Old"/>')},
        "Old/Clock.cs",
    ),
    "a package that it does not": ({"App/App.csproj": project('<PackageReference Include="Shop"/>')}, ""),
    "shared settings, in a chain": (
        {
            "Directory.Build.props": project(properties="<Top>$(MSBuildThisFileDirectory)</Top>"),
            "App/Directory.Build.props": """<Project><Import Project="$([MSBuild]::GetPathOfFileAbove(
                'Directory.Build.props', '$(MSBuildThisFileDirectory)../'))"/></Project>""".replace("\n", ""),
            "Directory.Build.targets": project(
                """<ProjectReference Include="$(Top)Old/Old.csproj"/>
                <ProjectReference Include="$(Top)Core/Core.csproj" Condition="'$(Top)' == ''"/>"""
            ),
        },
        "Old/Clock.cs",
    ),
    "a linked file": ({"App/App.csproj": project('<Compile Include="../Old/*.cs"/>')}, "Old/Clock.cs"),
    "a shared project": (
        {
            "App/App.csproj": '<Project Sdk="S"><Import Project="../Bits/Bits.projitems"/></Project>',
            "Bits/Bits.projitems": project('<Compile Include="$(MSBuildThisFileDirectory)C.cs"/>', sdk=""),
            "Bits/C.cs": CLOCK,
        },
        "Bits/C.cs",
    ),
    "a removed file": (
        {"App/App.csproj": project('<Compile Remove="Attic\\**"/>' + refers("Old")), "App/Attic/C.cs": CLOCK},
        "Old/Clock.cs",
    ),
    "variants for platforms": (
        {
            "App/App.csproj": project("""<Compile Remove="C.*.cs" Condition="'$(OS)' == 'Unix'"/>"""),
            **{f"App/C.{name}.cs": CLOCK for name in ("Mac", "Win")},
        },
        "App/C.Mac.cs App/C.Win.cs",
    ),
    "a project that lists its files": (
        {
            "App/App.csproj": project('<Compile Include="Main.cs;B.cs"/>', sdk=' xmlns="urn:msbuild"'),
            **{f"App/{name}.cs": CLOCK for name in "AB"},
        },
        "App/B.cs",
    ),
    "a build's output": ({"App/App.csproj": project(refers("Old")), "App/obj/C.cs": CLOCK}, "Old/Clock.cs"),
    "an internal type": (
        {"App/App.csproj": project(refers("Old")), "Old/Clock.cs": "namespace Shop; class Clock {}"},
        "",
    ),
    "an internal type of a friend": (
        {
            "App/App.csproj": project(refers("Old")),
            "Old/Clock.cs": '[assembly: InternalsVisibleTo("App")] namespace Shop; class Clock {}',
        },
        "Old/Clock.cs",
    ),
}
GLOBAL_USINGS = {
    "in code": ({"App/Usings.cs": "global using Shop;"}, "Clock c;"),
    "of an alias": ({"App/Usings.cs": "global using Timer = global::Shop.Clock;"}, "Timer t;"),
    "as an item": ({"Directory.Build.props": project('<Using Include="Shop"/>')}, "Clock c;"),
    "as a static item": (
        {"Directory.Build.props": project('<Using Include="Shop.Clock" Static="True"/>')},
        "int n = Now();",
    ),
}


@pytest.mark.parametrize("case", BUILDS)
def test_the_build_decides_between_types_of_one_name(tmp_path, case):
    files, used = BUILDS[case]
    workspace = open_workspace(write(tmp_path, TWO_CLOCKS | files))
    assert sorted(workspace.codebase.edges["App/Main.cs"]) == used.split()
    assert not workspace.complaints()


@pytest.mark.parametrize("case", GLOBAL_USINGS)
def test_a_global_using_holds_in_its_project(tmp_path, case):
    files, member = GLOBAL_USINGS[case]
    user = {"App/App.csproj": project(refers("Core")), "App/Main.cs": f"class Main {{ {member} }}"}
    clock = {"Core/Clock.cs": "namespace Shop; public class Clock { public static int Now() => 0; }"}
    other = {"Old/Old.csproj": project(refers("App") + '<Using Remove="Shop;Shop.Clock"/>')}
    other["Old/Clock.cs"] = f"class Other {{ {member} }}"
    edges = open_workspace(write(tmp_path, TWO_CLOCKS | user | clock | other | files)).codebase.edges
    assert (list(edges["App/Main.cs"]), list(edges["Old/Clock.cs"])) == (["Core/Clock.cs"], [])


@pytest.mark.parametrize(
    ("sdk", "used"), [("Microsoft.NET.Sdk.Web", ["Setup.cs"]), ("Microsoft.NET.Sdk", [])]
)
def test_the_sdk_s_implicit_usings_give_extensions(tmp_path, sdk, used):
    files = {
        "App.csproj": project(properties="<ImplicitUsings>enable</ImplicitUsings>", sdk=f' Sdk="{sdk}"'),
        "Setup.cs": """namespace Microsoft.Extensions.DependencyInjection;
            static class Setup { public static void AddShop(this IServiceCollection all) {} }""",
        "Program.cs": "WebApplication.CreateBuilder(args).Services.AddShop();",
    }
    assert list(open_workspace(write(tmp_path, files)).codebase.edges["Program.cs"]) == used


def test_roles(tmp_path):
    expected = {
        "App/Main.cs": Role.SOURCE,
        "App/Form.Designer.cs": Role.GENERATED,
        "App/obj/Debug/Info.cs": Role.AUXILIARY,
        "App/Migrations/First.cs": Role.AUXILIARY,
        "App.UnitTests/Fakes.cs": Role.TEST,
        "Checks/Fakes.cs": Role.TEST,
    }
    files = dict.fromkeys(expected, "") | {
        "App/App.csproj": project(),
        "App.UnitTests/App.UnitTests.csproj": project(),
        "Checks/Checks.csproj": project('<PackageReference Include="Microsoft.NET.Test.Sdk"/>'),
    }
    assert open_workspace(write(tmp_path, files)).codebase.roles == expected


def test_faults_in_a_project_file_are_reported(tmp_path):
    files = {"Core/Core.csproj": "<Project>\n<ItemGroup>", "App/App.csproj": project("\n\n" + refers("Gone"))}
    files["Old/Old.csproj"] = ""
    workspace = open_workspace(write(tmp_path, TWO_CLOCKS | files))
    assert [(each.path, each.line) for each in workspace.complaints()] == [
        ("App/App.csproj", 3),
        ("Core/Core.csproj", 2),
        ("Old/Old.csproj", 1),
    ]
    assert workspace.codebase.edges["App/Main.cs"]


SHOP = {
    "Web/Web.csproj": project(refers("Core")),
    "Web/Page.cs": "using Shop.Core;\nnamespace Shop.Web;\npublic class Page : Cart {}",
    "Core/Core.csproj": project(),
    "Core/Cart.cs": "namespace Shop.Core;\npublic class Cart { Tax tax; }",
    "Core/Tax.cs": "namespace Shop.Core;\npublic class Tax { Cart cart; }",
}
REACHES_UP = "using Shop.Web;{}\nnamespace Shop.Core;\npublic class Tax : Page {{}}"


@pytest.mark.parametrize(
    ("change", "expected"),
    [
        ({}, []),
        ({"Core/Tax.cs": REACHES_UP.format("")}, [("undeclared-dependency", "Core/Tax.cs")]),
        ({"Core/Tax.cs": REACHES_UP.format(" // archline: ignore[undeclared-dependency] soon")}, []),
        ({"Web/Web.csproj": project()}, [("undeclared-dependency", "Web/Page.cs")]),
        ({"Web/Web.csproj": project('<Compile Include="../Core/**/*.cs"/>')}, []),
        (
            {"Web/Web.csproj": project('<Compile Include="../Version.cs"/>'), "Version.cs": ""},
            [("undeclared-dependency", "Web/Page.cs")],
        ),
        ({"Core/Tax.cs": None}, [("broken-import", "Core/Cart.cs")]),
        ({"Core/Tax.cs": None, "Core/Cart.cs": None}, [("broken-import", "Web/Page.cs")]),
        ({"Core/Tax.cs": None, "Core/Duty.cs": SHOP["Core/Tax.cs"]}, []),
    ],
)
def test_findings_of_a_change(tmp_path, change, expected):
    write(commit(write(tmp_path, SHOP)), change)
    findings = archline_json("check", tmp_path, "--since", "HEAD")["findings"]
    assert [(each["code"], each["path"]) for each in findings] == expected


@pytest.mark.parametrize(
    ("prefix", "properties"),
    [
        ("Microsoft.Shop", "<RootNamespace>Microsoft.Shop.$(MSBuildProjectName)</RootNamespace>"),
        ("Acme.Shop", ""),
    ],
)
@pytest.mark.parametrize(
    ("change", "expected"),
    [
        ({"Core/Tax.cs": REACHES_UP.format("")}, ("undeclared-dependency", "Core/Tax.cs")),
        ({"Core/Tax.cs": None}, ("broken-import", "Core/Cart.cs")),
    ],
)
def test_a_namespace_that_starts_as_a_library_s_is_still_the_project_s(
    tmp_path, prefix, properties, change, expected
):
    def renamed(files):
        return {path: text and text.replace("Shop.", f"{prefix}.") for path, text in files.items()}

    shared = project('<PackageReference Include="Acme.Logging"/>', properties)
    write(commit(write(tmp_path, renamed(SHOP) | {"Directory.Build.props": shared})), renamed(change))
    findings = archline_json("check", tmp_path, "--since", "HEAD")["findings"]
    assert [(each["code"], each["path"]) for each in findings] == [expected]


@pytest.mark.parametrize(
    ("namespace", "version", "reference", "is_broken"),
    [
        ("Shop.Utils", "Shop", "Dapper", True),  # Only the samples use that release.
        ("Shop.Mail", "Shop.Mail", "Dapper", True),
        ("Shop.Mail", "Shop", "Shop", True),  # The project fits the namespace better.
        ("Shop.Utils", "Shop", "Shop", False),
        ("Shop.Mail.Rates", "Dapper", "Shop.Mail.Rates", False),
        ("Rates", "Rates", "Dapper", False),  # A file that is not read may refer to it.
    ],
)
def test_a_package_does_not_stand_in_just_because_the_project_is_named_after_it(
    tmp_path, namespace, version, reference, is_broken
):
    files = {
        "Directory.Packages.props": project(f'<PackageVersion Include="{version}" Version="1.0"/>'),
        "Shop.Mail/Shop.Mail.csproj": project(f'<PackageReference Include="{reference}"/>'),
        "Shop.Mail/Letter.cs": f"namespace {namespace};\npublic class Letter {{ Stamp stamp; }}",
        "Shop.Mail/Stamp.cs": f"namespace {namespace};\npublic class Stamp {{}}",
    }
    write(commit(write(tmp_path, files)), {"Shop.Mail/Stamp.cs": None})
    findings = archline_json("check", tmp_path, "--since", "HEAD")["findings"]
    expected = [("broken-import", "Shop.Mail/Letter.cs")] if is_broken else []
    assert [(each["code"], each["path"]) for each in findings] == expected


@pytest.mark.parametrize(
    ("item", "is_broken"), [(refers("Shop.Mail"), True), ('<PackageReference Include="Shop.Mail"/>', False)]
)
def test_a_deleted_project_is_replaced_by_its_release_only_where_that_is_asked_for(tmp_path, item, is_broken):
    mail = {"Shop.Mail/Shop.Mail.csproj": project(), "Shop.Mail/A.cs": "namespace Shop.Mail; public class A;"}
    files = {
        "Directory.Packages.props": project('<PackageVersion Include="Shop.Mail" Version="1.0"/>'),
        "Web/Web.csproj": project(refers("Shop.Mail")),
        "Web/Page.cs": "using Shop.Mail;\nnamespace Shop.Web;\npublic class Page : A {}",
    }
    write(commit(write(tmp_path, files | mail)), dict.fromkeys(mail) | {"Web/Web.csproj": project(item)})
    findings = archline_json("check", tmp_path, "--since", "HEAD")["findings"]
    assert [each["path"] for each in findings if each["code"] == "broken-import"] == [
        "Web/Page.cs"
    ] * is_broken


@pytest.mark.parametrize(("item", "codes"), [("", []), (refers("Shop.Core"), ["broken-import"])])
def test_a_sample_that_is_built_against_a_release_does_not_need_the_source(tmp_path, item, codes):
    files = {
        "Shop.Core/Shop.Core.csproj": project(),
        "Shop.Core/Cart.cs": "namespace Shop; public class Cart;",
        "Shop.Core/Till.cs": "namespace Shop; public class Till;",
        "Demo/Demo.csproj": project('<PackageReference Include="Shop.Core"/>' + item),
        "Demo/Page.cs": "using Shop;\nclass Page : Cart {}",
    }
    write(commit(write(tmp_path, files)), {"Shop.Core/Cart.cs": None})
    assert [each["code"] for each in archline_json("check", tmp_path, "--since", "HEAD")["findings"]] == codes


def test_rules_know_namespaces_and_libraries(tmp_path):
    rule = '[[rules]]\ntype = "forbidden"\nname = "Pure"\nfrom = ["Shop.Web"]\nto = ["Shop.Core.Cart"]\n'
    files = {
        "archline.toml": rule + 'external = ["System.Data", "Dapper"]',
        "Web/Rows.cs": "using Dapper;\nnamespace Shop.Web;\nclass Rows : System.Data.DataTable {}",
    }
    findings = archline_json("check", write(tmp_path, SHOP | files))["findings"]
    places = [(each["path"], each["line"]) for each in findings]
    assert sorted(places) == [("Web/Page.cs", 1), ("Web/Rows.cs", 1), ("Web/Rows.cs", 3)]


def text_for(path):
    if not path.endswith(".cs"):
        items = ["", refers("A"), refers("B"), '<Using Include="N"/>', '<Compile Include="../A/X.cs"/>']
        return st.sampled_from([*map(project, items), "<"])
    return st.tuples(
        st.sampled_from(["", "using N;", "global using M;", "using static N.X;", "using N."]),
        st.sampled_from(["", "namespace N;", "namespace N.M;", "namespace M;"]),
        st.sampled_from(["public partial class X : Y", "public class Y : X", "class Z"]),
        st.sampled_from(
            ["{ public X x; int n = x.F(); }", "{ public static int F(this X x) => y; }", "{ Y("]
        ),
    ).map("\n".join)


PATHS = ["A/A.csproj", "B/B.csproj", "Directory.Build.props", "A/X.cs", "A/Y.cs", "B/X.cs", "B/Z.cs", "Y.cs"]


@settings(max_examples=40)
@given(histories(PATHS, text_for))
def test_updates_equal_cold_runs(history):
    assert_updates_equal_cold_runs(history)
