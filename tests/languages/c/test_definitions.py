"""A source file has an edge to the file that defines each function or global that it uses."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from archline.languages.c.scanner import scan
from archline.languages.c.summary import Key
from tests.languages.histories import assert_updates_equal_cold_runs, histories
from tests.support import open_workspace, write


def definers(root, files, user):
    """The files whose definitions `user` takes."""
    workspace = open_workspace(write(root, files))
    assert not workspace.complaints() and not workspace.skipped
    return {link.target for link in workspace.codebase.links[user] if link.names}


def names(key, text, path):
    return " ".join(each.removeprefix(key) for each in scan(path, text).provides if each.startswith(key))


C_DEFINITIONS = {
    "static": ("static int a(void) {} static int b; int c(void) {}", "c"),
    "prototypes": ("int a(void); extern int b; typedef int c; typedef int (*d)(int); struct e;", ""),
    "variables": ("int a, *b = 0, c[2] = {1, 2}; const struct s D = {0}; int e UNUSED;", "D a b c e"),
    "after a type": ("struct s { int x; } a; static struct { int y; } b; enum e { X } c;", "a c"),
    "pointers to functions": ("void *(*a)(int) = 0; void (*b(int n))(int) { }", "a b"),
    "a tag as the result": ("struct module *a(void) {} enum e b(void) {}", "a b"),
    "macros around": (
        "API(int) a(void) {} int CALL b(char *s, ...) PRINTF(1, 2) {} int MD5(int n) {}",
        "MD5 a b",
    ),
    "attributes": ('__attribute__((section("x"))) int a(void) {} [[noreturn]] void b(void) {}', "a b"),
    "a guarded name": ("API int (a) (int n) {}", "a"),
    "after a bare macro": ("REGISTER(x)\nint a(void) {}\nTEST(b) {}\nEXPORT(c);", "a"),
    "old parameters": ("int a(n, s)\n int n;\n char *s;\n{ int local; }\nint b;", "a b"),
    "two heads": ("#if X\nint a(int n) {\n#else\nint a(long n) {\n#endif\n}\nint b;", "a b"),
    "two openings": ("int a(void) {\n#if X\nif (1) {\n#else\nif (2) {\n#endif\n} int c; }\nint b;", "a b"),
    "every platform": ("#if X\nint a;\n#else\nint b;\n#endif\n#if 0\nint c;\n#endif", "a b"),
    "braces in literals": ("int a(void) { f('}', \"}\"); /* } */ int c; }\n#define M {\nint b;", "a b"),
    "an open block": ("int a(void) {\n  if (x) {\n  int c;\n}\nint b(void) {\n}", "a b"),
    "an open function": ("int a(void) {\n\nint b(void) {\nout:\n  int c;\n}", "a b"),
    "a brace too many": ("int a(void) {\n  }\n  int c;\n}\nint b(void) {\n}", "a b"),
    "an open parenthesis": ("int a(\n\nint b(void) {\n}", "b"),
}
CPP_DEFINITIONS = {
    "namespaces": (
        "namespace a::b { int f() {} inline namespace v1 { int g; } } int h;",
        "a::b::f a::b::g h",
    ),
    "no name": ("namespace { int f() {} struct S { void g(); }; void S::g() {} }", ""),
    "linkage": ('extern "C" { int f() {} } extern "C" int g() {}', "f g"),
    "members": ("int A::f() const noexcept {} int A::n = 0; auto A::g() -> B<int> {}", "A::f A::g A::n"),
    "constructors": ("A::A(int n) : x(n), y{n}, z{} { int c; } B::~B() = default; int d;", "A B d"),
    "templates": ("template <class T> std::map<T, int> Box<T>::f(T t) {}", "Box::f"),
    "operators": ("bool operator<(A a, A b) { int c; } A &A::operator=(A a) { int c; } int d;", "d"),
    "a default argument": ("int f(A a = {}, int n = 0) { int c; } auto g = [](int n) { int c; };", "f g"),
    "in a class": ("class API A final : public B<int> { int n; void f() {} }; int g;", "g"),
    "built in place": ('Log a("x"); Log b(1, 2); Log c(int n); Log d();', "a b"),
    "a kernel": ("__global__ void __launch_bounds__(64) f(float *x) {}", "f"),
}


@pytest.mark.parametrize(("text", "expected"), C_DEFINITIONS.values(), ids=C_DEFINITIONS)
def test_what_c_defines(text, expected):
    assert names(Key.DEFINES, text, "a.c") == expected


@pytest.mark.parametrize(("text", "expected"), CPP_DEFINITIONS.values(), ids=CPP_DEFINITIONS)
def test_what_cpp_defines(text, expected):
    assert names(Key.DEFINES, text, "a.cpp") == expected


def test_what_a_header_declares():
    text = "int a OF((int n));\nDATA const char *const b[];\nAPI(int) c;\nstatic int d(void);\nint e(void) {}"
    text += "\nvoid f(void) __dead;\nApi_Data(T) Gs[2];\nint h(int) unused;\nTABLE(t)\n0x1, 0x2;"
    assert names(Key.DECLARES, text, "a.h").split() == ["Gs", "a", "b", "c", "f", "h"]


LIBRARY = {
    "db.h": """int find(int key); extern int count;
        #define FIND(key) find(key)
        #define FIND_FIRST FIND(0)
        #define TWICE(find) find + find
        static inline int has(int key) { return find(key) > 0; }""",
    "all.h": '#include "db.h"',
    "db.c": "int count; int find(int key) { return key; } int hidden(void) { return 0; }",
}


@pytest.mark.parametrize(
    ("code", "is_used"),
    [
        ("int f(void) { return find(1); }", True),
        ("int f(int n) { return n * count; }", True),
        ("int f(int n) { g(n * count); }", True),
        ("struct op ops[] = {{ .run = find }};", True),
        ("int f(void) { return FIND_FIRST; }", True),
        ("int f(void) { return has(1); }", True),
        ("int hidden(void); int f(void) { return hidden(); }", True),
        ("int f(void) { extern int hidden(void); return hidden(); }", True),
        ("int f(void) { int hidden(void); return hidden(); }", True),
        ("int f(int count) { return count; } int g(void) { return count; }", True),
        ("int f(void) { return hidden(); }", False),
        ("int find(int key);", False),
        ("int f(void) { return TWICE(1); }", False),
        ("#define UNUSED find(1)", False),
        ('int f(void) { /* find(1) */ puts("find(1)"); }', False),
        ("int f(struct s *s) { return s->count + s[0].find(1); }", False),
        ("int f(int count, int (*find)(int)) { return find(count); }", False),
        ("int f(void) { int n = 0, count = 1; return count; }", False),
        ("int f(void) { for (int count = 0; count < 2; count++); }", False),
        ("int f(void) { struct count *p; }", False),
        ("static int find(int key) {} int f(void) { return find(1); }", False),
    ],
)
def test_uses_in_c(tmp_path, code, is_used):
    found = definers(tmp_path, LIBRARY | {"main.c": f'#include "all.h"\n{code}'}, "main.c")
    assert found == ({"db.c"} if is_used else set())


def test_a_link_stands_at_the_first_use_and_weighs_its_names(tmp_path):
    main = '#include "db.h"\nint f(int recount) {\n  return recount + count + find(count);\n}'
    codebase = open_workspace(write(tmp_path, LIBRARY | {"main.c": main})).codebase
    site = codebase.links["main.c"][1].site
    assert (site.module, site.line, site.column, site.end_column) == ("count", 2, 19, 24)
    assert codebase.edges["main.c"]["db.c"].weight == 2
    assert not codebase.edges["db.h"]


SHOP = """
    === shop.h
    namespace shop {
    int total();
    namespace tax { int total(); }
    class Cart { public: Cart(); static Cart *make(); void add(int n); int size(); };
    struct Base { void log(); };
    struct Till : Base { void ring(); int total(); };
    int weigh(Cart &cart);
    }
    === total.cpp
    namespace shop { int total() {} }
    === tax.cpp
    int shop::tax::total() {}
    === new.cpp
    using namespace shop;
    Cart::Cart() {}
    === make.cpp
    using shop::Cart;
    Cart *Cart::make() {}
    === add.cpp
    void shop::Cart::add(int n) {}
    === size.cpp
    int shop::Cart::size() {}
    === log.cpp
    void shop::Base::log() {}
    === till.cpp
    int shop::Till::total() {}
    === weigh.cpp
    int shop::weigh(Cart &cart) {}
"""


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("int f() { return shop::total(); }", "total"),
        ("int f() { return total(); }", ""),
        ("namespace shop { int f() { return tax::total(); } }", "tax"),
        ("namespace shop::tax { int f() { return total(); } }", "tax"),
        ("namespace shop::tax { int f() { return ::shop::total(); } }", "total"),
        ("using namespace shop::tax; int f() { return total(); }", "tax"),
        ("int f() { using shop::tax::total; return total(); }", "tax"),
        ("namespace t = shop::tax; int f() { return t::total(); }", "tax"),
        ("void f() { shop::Cart::make(); }", "make"),
        ("void f() { shop::Cart cart; }", "new"),
        ("void f() { auto cart = std::make_unique<shop::Cart>(); }", "new"),
        ("struct Trolley : public shop::Cart {};", "new"),
        ("void f(shop::Cart *cart) { }", ""),
        ("void f() { cart()->add(1); }", "add"),
        ("void f(shop::Cart &cart) { cart.size(); }", "size"),
        ("void f(std::string text) { text.size(); }", ""),
        ("void f(shop::Cart &cart) { weigh(cart); }", "weigh"),
        ("void shop::Till::ring() { total(); }", "till"),
        ("using namespace shop; void Till::ring() { total(); log(); }", "log till"),
    ],
)
def test_uses_in_cpp(tmp_path, code, expected):
    write(tmp_path, SHOP)
    found = definers(tmp_path, {"main.cpp": f'#include "shop.h"\n{code}'}, "main.cpp")
    assert found == {f"{stem}.cpp" for stem in expected.split()}


USER, DEFINER = "int open_port(void);\nint f(void) { return open_port(); }", "int open_port(void) {}"


@pytest.mark.parametrize(
    ("user", "chosen", "passed_over"),
    [
        ("src/a.c", "src/unix/port.c src/win/port.c", ""),
        ("src/unix/a.c", "src/unix/port.c", "src/win/port.c"),
        ("one/a.c", "one/lib/port.c", "two/port.c"),
        ("src/a.c", "lib/port.c", "src/port_test.c tests/port.c src/mocks/port.c examples/port.c"),
        ("src/a.c", "", "tests/port.c"),
        ("tests/a.c", "tests/port.c", "src/port.c"),
        ("src/a.c", "lib/port.c", "third_party/x/port.c"),
        ("src/a.c", "third_party/x/port.c", ""),
        ("src/vendor/x/a.c", "", "src/port.c"),
    ],
)
def test_several_definitions(tmp_path, user, chosen, passed_over):
    files = {user: USER} | dict.fromkeys(f"{chosen} {passed_over}".split(), DEFINER)
    assert definers(tmp_path, files, user) == set(chosen.split())


def test_another_program_does_not_stand_for_a_library(tmp_path):
    files = {"a.c": USER, "port.c": DEFINER, "tool.c": f"{DEFINER} int main(void) {{}}"}
    assert definers(tmp_path, files, "a.c") == {"port.c"}


def test_a_program_takes_what_its_own_main_file_defines(tmp_path):
    files = {"one/a.c": USER, "one/main.c": f"{DEFINER} int main(void) {{}}", "two/port.c": DEFINER}
    assert definers(tmp_path, files, "one/a.c") == {"one/main.c"}


def test_a_class_of_one_source_is_not_its_namesake_in_another(tmp_path):
    files = {"a.cpp": "struct Node { void run() {} }; void f() { Node node; node.run(); }"}
    files["b.cpp"] = "struct Node { Node(); void run(); }; Node::Node() {} void Node::run() {}"
    assert not definers(tmp_path, files, "a.cpp")


def test_a_copy_goes_with_its_own_header(tmp_path):
    files = {f"{copy}/port.h": "int open_port(void);" for copy in ("src", "old")}
    files |= {f"{copy}/port.c": f'#include "port.h"\n{DEFINER}' for copy in ("src", "old")}
    files["src/a.c"] = '#include "../old/port.h"\nint f(void) { return open_port(); }'
    assert definers(tmp_path, files, "src/a.c") == {"old/port.c"}


def test_cmake_tells_programs_apart(tmp_path):
    lists = "add_library(a OBJECT a.c)\nadd_executable(x $<TARGET_OBJECTS:a> one.c)\nadd_executable(y two.c)"
    files = {"CMakeLists.txt": lists, "a.c": USER, "one.c": DEFINER, "two.c": DEFINER}
    assert definers(tmp_path, files, "a.c") == {"one.c"}


def test_an_ambiguous_include_still_declares(tmp_path):
    files = {"x/port.h": "int open_port(void);", "y/port.h": "", "x/port.c": DEFINER}
    files["a.c"] = '#include "port.h"\nint f(void) { return open_port(); }'
    assert definers(tmp_path, files, "a.c") == {"x/port.c"}


def test_a_cuda_kernel_is_launched(tmp_path):
    files = {"add.cuh": "__global__ void add(float *x);", "add.cu": "__global__ void add(float *x) {}"}
    files["main.cu"] = '#include "add.cuh"\nint main() { add<<<1, 64>>>(nullptr); }'
    assert definers(tmp_path, files, "main.cu") == {"add.cu"}


def test_modules(tmp_path):
    files = """
        === shop.ixx
        export module shop;
        export import :cart;
        export int total();
        === cart.cppm
        export module shop:cart;
        import :tax;
        export namespace shop { int count() { return 1; } }
        === tax.cpp
        module shop:tax;
        === total.cpp
        module;
        #include <vector>
        module shop;
        int total() { return 0; }
        module :private;
        === main.cpp
        import std.compat;
          import shop;
        import shop.gone;
        int main() { return total() + shop::count(); }
    """
    codebase = open_workspace(write(tmp_path, files)).codebase
    assert {path: sorted(targets) for path, targets in codebase.edges.items() if targets} == {
        "shop.ixx": ["cart.cppm"],
        "cart.cppm": ["tax.cpp"],
        "total.cpp": ["shop.ixx"],
        "main.cpp": ["cart.cppm", "shop.ixx", "total.cpp"],
    }
    assert [link.module for link in codebase.links["main.cpp"] if link.unresolved] == ["shop.gone"]


PIECES = (
    "namespace class struct using operator template extern static a B :: ( ) { } ; , = : < > * . -> ~ [ ]"
)


@settings(max_examples=200)
@given(
    st.lists(st.sampled_from([*PIECES.split(), "\n", "\n#define ", "\n#if X\n", "\n#else\n"]), max_size=30)
)
def test_any_code_is_read_and_a_range_holds_its_name(pieces):
    text = " ".join(pieces)
    for path in ("a.c", "a.h", "a.cpp"):
        for site in scan(path, text).imports:
            assert text.split("\n")[site.line][site.column : site.end_column] == site.module.strip(".(")


LINES = [
    *('#include "a.h"', '#include "b.h"', "int f(void);", "int f(void) {}", "static int f(void) {}"),
    *("#define F f()", "int g(void) { F; }", "int h(void) { f(); }", "int main(void) { x.f(); }"),
    *("struct S { int f(); };", "int S::f() {}", "export module m;", "import m;", "int k(void) {"),
]
CODE = st.lists(st.sampled_from(LINES), max_size=4).map("\n".join)
LISTS = st.sampled_from(
    ["include_directories(x)", "add_library(l a.c x/b.cpp)\nadd_library(m y/b.cpp)", "if("]
)
PATHS = ["a.h", "x/b.h", "y/b.h", "a.c", "x/b.cpp", "y/b.cpp", "tests/c.c", "CMakeLists.txt"]


@settings(max_examples=40)
@given(histories(PATHS, lambda path: LISTS if path.endswith(".txt") else CODE))
def test_updates_equal_cold_runs(history):
    assert_updates_equal_cold_runs(history)


def test_a_file_is_used_by_those_that_call_it_through_a_shared_header(tmp_path):
    files = {"src/server.h": "int lookup(int key);"}
    files["src/db.c"] = '#include "server.h"\nint lookup(int key) { return key; }'
    files["src/get.c"] = '#include "server.h"\nint get(void) { return lookup(1); }'
    edges = open_workspace(write(tmp_path, files)).codebase.edges
    assert sorted(edges["src/get.c"]) == ["src/db.c", "src/server.h"]
