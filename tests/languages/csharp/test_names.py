import pytest

from archline.languages.csharp.scanner import scan
from archline.languages.protocol import Unreadable
from tests.support import open_workspace, write

LIBRARY = {
    "Shop": """namespace Lib;
        public class Shop : Base {
            public Till Till { get; set; }
            public List<Till> Tills;
            public Dictionary<string, Till> ByName;
            public Till this[int number] => null;
            public Task<Till> OpenAsync(int wait = 0) => null;
            public static Shop Find(params string[] names) => null;
            public class Shelf {}
        }""",
    "Base": "namespace Lib; public class Base { protected Till spare; protected void Lock() {} }",
    "Till": "namespace Lib; public class Till { public int Total; public void Ring() {} }",
    "Box": "namespace Lib; public class Box {}",
    "Box1": "namespace Lib; public class Box<T> { public static int Size; }",
    "Box2": "namespace Lib; public class Box<T, U> {}",
    "Audit": "namespace Lib; public class Audit {}",
    "AuditAttribute": "namespace Lib; public class AuditAttribute : System.Attribute {}",
    "Secure": "namespace Lib; public class Secure : System.Attribute {}",
    "Colour": "namespace Lib; public enum Colour { Red }",
    "Sale": "namespace Lib; public record Sale(Till Till, int Sum);",
    "User": "namespace Lib; public class User { public int Id; public static User Guest; }",
    "Rung": "namespace Lib; public delegate void Rung(Till till);",
    "Local": "namespace Lib; file class Local {}",
    "Texts": """namespace Lib;
        public static class Texts {
            public static string Shout(this string text) => text;
            public static bool Contains(this IEnumerable<string> all, string one, int mode) => true;
        }""",
    "Tills": """namespace Lib;
        public static class Tills {
            public static void Shout(this Till till) {}
            public static int Takings(this IEnumerable<Till> tills) => 0;
            extension(Sale sale) { public bool IsLarge => true; }
        }""",
    "Deep": "namespace App { namespace Inner.Most { public class Deep {} } }",
    "Outer": "namespace App; public class Outer {}",
    "RivalOuter": "namespace Rival; public class Outer {} public class Inner {}",
    "Start": "System.Console.WriteLine();",
    "Twins": "class Bare {} namespace Left { class Twin {} } namespace Right { class Twin {} }",
    "Hindi": "public class दुकान {}",
    "Root": "public class Root {}",
}

# The text of Main.cs, and the files that it uses.
WHOLE_FILES = {
    "an unused using": ("using Lib; class Main {}", ""),
    "the class of top-level statements": ("class Main : Factory<Program> {}", "Start"),
    "the first of two namespaces in a file": ("class Main : Left.Twin {}", "Twins"),
    "the second": ("class Main : Right.Twin {}", "Twins"),
    "neither": ("class Main : Left.Bare { Twin twin; }", ""),
    "no using": ("class Main { Shop shop; Root root; }", "Root"),
    "an enclosing namespace first": ("using Rival; namespace App.Web; class Main : Outer {}", "Outer"),
    "an inner using first": ("namespace App.Web { using Rival; class Main : Outer {} }", "RivalOuter"),
    "a relative using": ("namespace App { using Inner.Most; class Main : Deep {} }", "Deep"),
    "a relative name": ("using Rival; namespace App.Web; class Main : Inner.Most.Deep {}", "Deep"),
    "usings keep to their namespace": (
        "namespace A { using Lib; class One : Box {} } namespace B { class Two : Till {} }",
        "Box",
    ),
    "each namespace inherits for itself": (
        "namespace A { class One {} } namespace Lib { class Two : Shop { void F() => Lock(); } }",
        "Base Shop",
    ),
    "an alias of a type": ("using T = Lib.Till; class Main { T t; }", "Till"),
    "an alias of a generic type": ("using T = List<Lib.Box<int>>; class Main { T t; }", "Box1"),
    "a static using gives extensions": (
        'using static Lib.Texts; class Main { int n = "".Shout(); }',
        "Texts",
    ),
    "an extension needs its using": ('class Main { string s = "".Shout(); }', ""),
    "top-level statements": (
        "using Lib; var s = Shop.Find(); s.Till.Ring(); void F(Box b) {}",
        "Box Shop Till",
    ),
    "an assembly's attribute": ("[assembly: Lib.Audit]", "AuditAttribute"),
    "every branch": (
        "#if A\nusing Lib;\n#endif\nclass Main {\n#if A\nBox b;\n#elif B\nTill b;\n#else\nRoot b;\n#endif\n}",
        "Box Root Till",
    ),
    "branches that are halves of one construct": (
        "using Lib;\n#if A\nclass Main : Box {\n#elif B\n#if C\nclass Main : Till {\n#else\n"
        "class Main : User {\n#endif\n#else\nclass Main : Root {\n#endif\nSale sale; }",
        "Box Root Sale Till User",
    ),
    "a namespace for each branch": (
        "#if A\nnamespace Lib;\n#else\nnamespace App;\n#endif\nclass Main : Outer { Box box; }",
        "Box Outer",
    ),
    "a name with combining marks": ("class Main : दुकान {}", "Hindi"),
    "a library's property named like a type": (
        "using Lib; class Main : Controller { object o = User.Identity.Name; object p = File(1); }",
        "",
    ),
    "a static member there": ("using Lib; class Main : Controller { object o = User.Guest; }", "User"),
    "a half-typed using": ("using Rival.\nusing Lib;\nclass Main : Box {}", "Box"),
    "a half-typed call": (
        'using Lib;\nclass Main {\n  void F() {\n    G(@"b", "a\n  }\n  Till till;\n}',
        "Till",
    ),
}

# The members of a class that has `using Lib;`.
MEMBERS = {
    "comments and strings": ('/// <see cref="Shop"/>\nstring s = "Till", t = @"Box"; // Sale', ""),
    "an interpolation": ('string s = $"Till {Colour.Red}";', "Colour"),
    "arity": ("Box<int> a;", "Box1"),
    "open arity": ("object a = typeof(Box<,>), b = Box<int>.Size;", "Box1 Box2"),
    "attributes": ("[Audit, Secure(Till = 1)] int n;", "AuditAttribute Secure"),
    "a type parameter": ("void F<Till>(Till t) where Till : Box {}", "Box"),
    "locals and labels": ("void F(int Shop) { var Box = G(Till: Shop.X); Box.Y(new { User = 1 }); }", ""),
    "a property named like a type": ("string Colour; int n = Colour.Length;", ""),
    "an initializer": ("object o = new Thing { Colour = 1 };", ""),
    "a file's own type": ("Local local;", ""),
    "wrapped types": ("(Box a, Till[]) F(ref Colour? c, Rung r) => default;", "Box Colour Rung Till"),
    "a nested type": ("Shop.Shelf shelf;", "Shop"),
    "patterns": ("bool F(object o) => o is Box or Colour.Red or User { Id: 1 };", "Box Colour User"),
    "a pattern's variable": ("int F(object o) => o switch { Sale s => s.Till.Total };", "Sale Till"),
    "a property pattern": ("bool F(Sale s) => s is { Till.Total: 1 };", "Sale Till"),
    "a conditional access": ("void F(Shop s) => s?.Till!.Ring();", "Shop Till"),
    "an indexer": ("int F(Shop s) => s[0].Total;", "Shop Till"),
    "a loop": ("void F(Shop s) { foreach (var t in s.Tills) t.Ring(); }", "Shop Till"),
    "a lambda": ("object F(Shop s) => s.Tills.Skip(1).Select(t => t.Total);", "Shop Till"),
    "a query": ("object F(Shop s) => from t in s.Tills select t.Total;", "Shop Till"),
    "an out variable": ('void F(Shop s) { s.ByName.TryGetValue("", out var t); t.Ring(); }', "Shop Till"),
    "an awaited value": ("async void F(Shop s) => (await s.OpenAsync()).Ring();", "Shop Till"),
    "a value that is only passed on": ("object F(Shop s) => s.Till;", "Shop"),
    "an extension by its receiver": ("void F(string s) => s.Shout();", "Texts"),
    "an extension of a collection": ("int F(Shop s) => s.Tills.Takings();", "Shop Tills"),
    "an extension of a literal": ('void F() => @"a".Shout();', "Texts"),
    "an extension of a sum": ('void F() => (G() + "a" + 1).Shout();', "Texts"),
    "an extension of a keyword's type": ("void F(String s) => s.Shout();", "Texts"),
    "an extension of a known result": ("void F() => G().ToString().Shout();", "Texts"),
    "an extension of a number": ("void F() => 3.Shout();", ""),
    "one of two values": ("void F(Shop s) { var t = G ? null : s.Till ?? H(); t.Ring(); }", "Shop Till"),
    "an assigned object": ("void F(Shop s) { s.Till = new() { Total = 1 }; }", "Shop Till"),
    "a returned object": ("Shop F() => new() { Till = { Total = 1 } };", "Shop Till"),
    "an extension block": ("bool F(Sale s) => s.IsLarge;", "Sale Tills"),
    "the platform's method": ('bool F(string s) => s.Contains("", 1) || G().Contains("", 1);', ""),
    "a string in a hole": ('''string s = $"{{Box}} {F($@"{Colour.Red:Till}""", '"')} User";''', "Colour"),
    "a raw string's holes": ('string s = $$"""{Box} "{{{Colour.Red}}}" Till""";', "Colour"),
    "a name that is a keyword": ("int F(Till @class, Sale @sale) => @class.Total + sale.Sum;", "Sale Till"),
    "comparisons": ("bool F(int Box, int Till) => G(a < Box, Till > b);", ""),
    "a product in a loop": ("void F() { for (; a * b < 2; ) Colour.Red.G(); }", "Colour"),
    "a cast": ("int F(object o) => ((Sale)o).Till.Total + (Box) - 1;", "Sale Till"),
    "a null check before an index": ("int F(Shop s) => s?[0]?\n.Total;", "Shop Till"),
    "collections as branches": ("object F(Shop s) => s ? [0] : [];", "Shop"),
    "the same with no space": ("object F(bool b) => b ?[0] : [Colour.Red];", "Colour"),
    "a cast of a negation": ("object F(bool b) => (Box)!b;", "Box"),
    "a test for a nullable type": ("int F(Sale s) => s is int? ? 0 : s.Till.Total;", "Sale Till"),
    "a switch in a guard": (
        "bool F(Till t) => 1 switch { 1 when 2 switch { _ => 3 } > t => t.Shout() };",
        "Till Tills",
    ),
    "a guard that ends in a name": ("int F(Sale s) => 1 switch { 1 when s => s.Till.Total };", "Sale Till"),
    "a list pattern": ("bool F(Shop s) => s.Tills is [{ Total: 1 }, ..];", "Shop Till"),
    "a lambda's result": ("object F() => G(Box? (Sale s) => s.Till.Total);", "Box Sale Till"),
    "a static lambda's attribute": ("object F() => G([Pure] static (Sale s) => s.Till.Total);", "Sale Till"),
    "attributes and a result": ("object F() => G([A] [B] Box (Sale s) => s.Till.Total);", "Box Sale Till"),
    "a query in a query": (
        "object F(Shop s) => from t in from u in s.Tills select u from Box in t select Box.X;",
        "Shop",
    ),
    "an array's elements": ("object o = new Shop[] { new() { Till = { Total = 1 } } };", "Shop Till"),
    "a constraint": ("int F<T>(T t) where T : class, Sale, new() => t.Till.Total;", "Sale Till"),
    "a local function": ("void F() { static Till G<Till>(Sale s) => s.Sum; }", "Sale"),
    "a deconstruction": ("void F() { var (Box, (a, Till)) = G(); (Sale s, _) = G(Box.X, Till.X); }", "Sale"),
    "an explicit member": ("Box IList<Colour>.this[Sale s] { get => s.Till.Total; }", "Box Colour Sale Till"),
    "an operator": ("public static Box operator >(Sale s, int n) => s.Till.Total;", "Box Sale Till"),
    "a union": ("union Either(Box, Till);", "Box Till"),
    "a primary constructor": ("class In(Shop s) : Base() { int F() => s.Till.Total; }", "Base Shop Till"),
    "an inherited field": ("class In : Shop { void F() => spare.Ring(); }", "Base Shop Till"),
    "an inherited method as a value": ("class In : Shop { object F() => G(Lock); }", "Base Shop"),
}
CASES = WHOLE_FILES | {
    name: (f"using Lib; class Main {{ {text}\n}}", used) for name, (text, used) in MEMBERS.items()
}


@pytest.fixture(scope="module")
def workspace(tmp_path_factory):
    files = {f"{name}.cs": text for name, text in LIBRARY.items()}
    root = write(tmp_path_factory.mktemp("names"), {**files, "Main.cs": "", "All.csproj": "<Project/>"})
    return open_workspace(root, live=True)


@pytest.mark.parametrize("case", CASES)
def test_a_file_uses_what_it_names(workspace, case):
    text, used = CASES[case]
    workspace.edit("Main.cs", text)
    assert sorted(workspace.codebase.edges["Main.cs"]) == [f"{name}.cs" for name in used.split()]
    assert not workspace.complaints() and not workspace.skipped
    assert case not in MEMBERS or not any(link.unresolved for link in workspace.codebase.links["Main.cs"])


def test_a_link_sits_on_the_using_or_else_on_the_first_use(workspace):
    workspace.edit("Main.cs", "using System.IO;\nusing Lib;\nusing Lib.Gone;\nclass M : Root { Box<int> b; }")
    links = workspace.codebase.links["Main.cs"]
    assert [(link.site.line, link.module, link.target, link.unresolved) for link in links] == [
        (0, "System.IO", None, False),
        (1, "Lib.Box", "Box1.cs", False),
        (2, "Lib.Gone", None, True),
        (3, "Root", "Root.cs", False),
    ]


def test_a_member_of_a_library_s_type_is_no_import(workspace):
    workspace.edit("Main.cs", "class Main { long F(FileInfo file) => file.Length; }")
    assert workspace.codebase.links["Main.cs"] == ()


@pytest.mark.parametrize("line", ["Log.Write(a, b.", "var x =", "if (x) {", "do", 'F("a', "if (a is <="])
def test_a_half_typed_line_loses_no_member(line):
    text = f"class A\n{{\n  void F()\n  {{\n    G();\n    {line}\n  }}\n\n  public int P {{ get; }}\n}}\n"
    assert [name for _, name, *_ in scan("A.cs", text).summary[1]] == ["F(", "P"]


@pytest.mark.parametrize("indent", ["", "    "])
def test_a_call_that_is_left_open_keeps_its_uses(indent):
    text = f"class A\n{{\n  void F()\n  {{\n{indent}Log.Write(Till.Of(Box.\n    new Shop();\n  }}\n}}\n"
    assert {"?Log", "?Till", "?Box", ":Shop"} <= {use.module for use in scan("A.cs", text).imports}


def test_a_member_is_scanned_again_when_one_of_its_braces_turns_out_stray():
    text = "class A\n{\n  void F()\n  {\n    if (a) {\n    Box b;\n  }\n  Till t;\n  }\n}\n"
    edited = text.replace("Till t;\n  }", "Till t;")
    for number, each in enumerate((text, text, edited, text)):
        assert scan("Braces.cs", each) == scan(f"Braces{number}.cs", each)


def test_a_scan_after_an_edit_equals_a_first_one():
    members = [text for text, _ in MEMBERS.values()]
    for number, member in enumerate(members):
        typed = [*members[:number], member[: len(member) // 2], *members[number + 1 :]]
        text = "\n".join(["class Main {", *typed, "}"])
        assert scan("Edited.cs", text) == scan(f"First{number}.cs", text), member


@pytest.mark.parametrize("opening", ["F(", "x => ", '$"{', "new A { B = ", "x is ("])
def test_code_that_is_nested_too_deep_is_refused(opening):
    with pytest.raises(Unreadable, match="nested"):
        scan("A.cs", f"class A {{ int n = {opening * 500}")


@pytest.mark.parametrize("opening", [";", "\n{"])
def test_a_type_is_declared_at_every_moment_of_typing_its_body(opening):
    start = f"namespace Lib{opening}\npublic partial class Cart<T> : Base\n"
    body = "\n".join(["{", *(text for text, _ in MEMBERS.values()), "}"])
    for size in range(0, len(body), 5):
        (package, _, types), _ = scan("Cart.cs", start + body[:size]).summary
        assert ("Cart`1", "Lib") in {(name, own or package) for name, _, _, own in types}, body[:size]
