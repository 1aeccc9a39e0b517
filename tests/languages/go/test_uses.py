"""Which files a piece of Go uses, and that half-typed code loses little."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.languages.histories import assert_updates_equal_cold_runs, histories
from tests.support import open_workspace, write

LIBRARY = {
    "go.mod": "module example.test/m\n",
    "x.y/go-lib/shop.go": """package lib
type Shop struct { *Base; Tills []*Till; ByTag map[Tag]Till; Opened func() (Tag, *Till); Size int }
func Open() (*Shop, *Till, error) { return nil, nil, nil }
func Pick[T any](T) *Till { return nil }
var Main, Spare, _ = Open()
type Row []Till
type Prices map[Tag]int
type Counter = Till
type Maker func() Till
""",
    "x.y/go-lib/base.go": "package lib\ntype Base struct{ Name string }\nfunc (Base) Close() {}\n",
    "x.y/go-lib/close.go": "package lib\nfunc (s *Shop) Close() {}\n",
    "x.y/go-lib/till.go": "package lib\ntype Till struct{ Sum int }\n",
    "x.y/go-lib/ring.go": "package lib\nfunc (t *Till) Ring() {}\n",
    "x.y/go-lib/tag.go": "package lib\ntype Tag int\nconst (\n\tRed Tag = iota\n\tBlue\n)\n",
    "x.y/go-lib/show.go": "package lib\nfunc (Tag) Show() {}\n",
    "app/size.go": "package app\nconst Size = 1\n",
    "app/item.go": "package app\ntype T struct{}\nfunc min() {}\n",
    "app/wrap.go": 'package app\nimport "example.test/m/x.y/go-lib"\ntype Base struct{ lib.Base }\n'
    "func (Base) Close() {}\n",
}
MAIN = 'package app\n\nimport "example.test/m/x.y/go-lib"\n\nvar _ = lib.Open\n\n{}\n'

# The body of a function that has `s *lib.Shop`, and the files that it uses beside shop.go.
BODIES = {
    "a number that ends with its point": ("var (\nn = 10. // Ten.\nt lib.Tag\n)\nt.Show()", "show tag"),
    "a name that ends with a digit": ("t1 := lib.Red\nt1.\nShow()", "show tag"),
    "comments and strings": ('// Size\n_ = "Size" + `\nSize`', ""),
    "a name of the package": ("_ = Size", "size"),
    "a name that hides a built-in": ("min()", "item"),
    "a local hides a name": ("Size := 1; _ = Size", ""),
    "but not in its own value": ("Size := Size; _ = Size", "size"),
    "nor after its block": ("if Size := 1; Size > 0 {}\n_ = Size", "size"),
    "a local hides a package": ("lib := struct{ Till int }{}; _ = lib.Till", ""),
    "a label": ("Size:\nfor { break Size }", ""),
    "a promoted field": ("_ = s.Name", "base"),
    "a method hides a promoted one": ("s.Close()", "close"),
    "even in a type of the same name": ("Base{}.Close()", "wrap"),
    "an embedded field": ("s.Base.Close()", "base"),
    "an element": ("s.Tills[1:][0].Ring()", "ring"),
    "a range": ("for _, t := range s.Tills { t.Ring() }", "ring"),
    "the keys of a range": ("for tag := range s.ByTag { tag.Show() }", "show"),
    "a channel": ("c := make(chan lib.Till); for t := range c { t.Ring() }", "ring till"),
    "a receipt": ("var c chan lib.Till; select { case t := <-c: t.Ring() }", "ring till"),
    "an iterator": ("var all iter.Seq[lib.Tag]; for t := range all { t.Show() }", "show tag"),
    "a second result": ("_, t, _ := lib.Open(); t.Ring()", "ring"),
    "that of a field": ("_, t := s.Opened(); t.Ring()", "ring"),
    "that of a closure": ("f := func() (n int, t *lib.Till) { return }; _, t := f(); t.Ring()", "ring till"),
    "an inferred variable": ("lib.Spare.Ring()", "ring"),
    "a repeated constant": ("lib.Blue.Show()", "show tag"),
    "a conversion": ("lib.Tag(1).Show()", "show tag"),
    "new with a value": ("_ = []any{new(1 + 1), new(s.Tills[0].Sum)}; new(lib.Red).Show()", "show tag till"),
    "new": ("new(lib.Till).Ring()", "ring till"),
    "an instance of a function": ("lib.Pick[T](nil).Ring()", "item ring"),
    "a named slice": ("var r lib.Row; r[0].Ring()", "ring"),
    "a named function type": ("var m lib.Maker; m().Ring()", "ring"),
    "an alias": ("var c lib.Counter; c.Ring()", "ring"),
    "a method expression": ("_ = (*lib.Till).Ring", "ring till"),
    "an assertion": ("t, _ := any(s).(*lib.Till); t.Ring()", "ring till"),
    "a type switch": ("switch v := any(s).(type) { case lib.Tag: v.Show(); default: v.Ring() }", "show tag"),
    "a field as a key": ("_ = lib.Shop{Size: 1}; _ = list.List{Size: 1}", ""),
    "a constant as a key": ("_ = map[int]string{Size: ``}", "size"),
    "in a named map too": ("_ = lib.Prices{Size: 1}", "size"),
    "an elided type": ("_ = lib.Row{{Sum: 1}}", "till"),
    "a table": ("for _, c := range []struct{ t lib.Tag }{{}} { c.t.Show() }", "show tag"),
    "a local type": ("type T struct{ lib.Tag }; var t T; t.Show()", "show tag"),
    "a literal of a generic type": ("type L[E any] struct{ lib.Tag }; L[T]{}.Show()", "item show tag"),
    "results of a generic call": ("_, t, _ := lib.Open[T](nil); t.Ring()", "item ring"),
    "a name before a block": ("for range Size { lib.Red.Show() }", "show size tag"),
    "a case on the next line": ("switch {\ncase\nSize > 0:\n}", "size"),
    "a declaration in the first column": ("var Size lib.Tag\nvar T = Size\nT.Show()", "show tag"),
    "a long ladder": (
        "if false {}" + " else if false {}" * 200 + " else { _ = Size" + " + 1" * 200 + " }",
        "size",
    ),
}
DECLARATIONS = {
    "a type parameter": ("func f[T any](t T) {}", ""),
    "that of a receiver": ("type L[E any] []E\nfunc (l *L[T]) f(t T) {}", ""),
    "a parameter named as its package": ("func f(lib lib.Tag, t lib.Till) {}", "tag till"),
    "many names of one type": ("func f(s int, Size, a, b, c, d, e, g, h, i, j int) { _ = Size }", ""),
    "a field beside an embedded slice": ("type R struct{ lib.Row; Size int }\nvar _ = R{Size: 1}", ""),
    "a constraint that names another": ("func f[E lib.Tag, S ~[]E](s S) { s[0].Show() }", "show tag"),
    "a pointer as a constraint": (
        "type L[P *lib.Till, T any] struct{ p P; t T }; var _ = L{}.p.Ring",
        "ring till",
    ),
    "a pointer to a struct as one": ("type L[T *struct{}] []T", ""),
    "an array's length": ("type A [Size * 2]T", "item size"),
    "a parameter's type arguments": ("func f(Size [2]int) (lib.Row[T], error) { _ = Size }", "item"),
    "a name in a function type": ("func f(g func(Size int)) { _ = Size }", "size"),
}
CASES = DECLARATIONS | {
    name: (f"func f(s *lib.Shop) {{\n{body}\n}}", used) for name, (body, used) in BODIES.items()
}


@pytest.fixture(scope="module")
def workspace(tmp_path_factory):
    return open_workspace(write(tmp_path_factory.mktemp("go"), LIBRARY | {"app/main.go": ""}), live=True)


def stems(workspace, path):
    return {target.rpartition("/")[2].removesuffix(".go") for target in workspace.codebase.edges[path]}


@pytest.mark.parametrize(("code", "used"), CASES.values(), ids=CASES)
def test_what_code_uses(workspace, code, used):
    workspace.edit("app/main.go", MAIN.format(code))
    assert stems(workspace, "app/main.go") == {"shop", *used.split()}
    assert not any(link.unresolved for link in workspace.codebase.links["app/main.go"])


@pytest.mark.parametrize(
    ("body", "used"),
    [
        ("sort.Size(Size).Ring()", "size"),
        ("_ = sort.Options{Size: 1}", ""),
        ("_ = sort.Table{min: 1}", "item"),
        ("var p sort.Pointer[lib.Tag]; p.Show()", "tag"),
        ("sort := lib.Red; sort.Show()", "show tag"),
        ("type L struct{ sort.Slice; lib.Tag }; L{}.Show()", "show tag"),
    ],
)
@pytest.mark.parametrize("library", ['"sort"', 'sort "net/http"', '"other.test/sort"'])
def test_the_standard_library_is_like_any_other(workspace, library, body, used):
    workspace.edit(
        "app/main.go", MAIN.replace("import", f"import {library}\nimport").format(f"func f() {{ {body} }}")
    )
    assert stems(workspace, "app/main.go") == {"shop", *used.split()}


def test_unchanged_code_follows_an_import_that_leaves_the_standard_library(workspace):
    text = "package app\nimport sort {}\nfunc f() {{ sort.Red.Show() }}\n"
    workspace.edit("app/main.go", text.format('"sort"'))
    assert not stems(workspace, "app/main.go")
    workspace.edit("app/main.go", text.format('"example.test/m/x.y/go-lib"'))
    assert stems(workspace, "app/main.go") == {"show", "tag"}


WHOLE = """package a

import (
	"fmt"
)

// First comes first.
func (b *Box) First(n int) Far {
	if n > 0 {
		fmt.Println("{", b.size[n], `
func Quoted() {`[:1])
	}
	return Far{}
}

const (
	Low = 1 << (iota)
	High
)

func Last() { near() }
"""
AROUND = {
    "go.mod": "module m\n",
    "whole.go": WHOLE,
    "box.go": "package a\ntype Box struct{}\ntype Far struct{}\n",
    "near.go": "package a\nfunc near() {}\n",
    "first.go": "package a\nfunc one(b Box) { b.First(1) }\n",
    "high.go": "package a\nvar _ = High\n",
    "last.go": "package a\nvar _ = Last\n",
}


@pytest.mark.parametrize(
    "start", ['"fmt"', "n int) Far", "if n > 0 {", 'fmt.Println("{",', "return Far{}", "iota)"]
)
def test_a_half_typed_line_keeps_the_users_and_the_other_declarations(tmp_path, start):
    workspace = open_workspace(write(tmp_path, AROUND), live=True)
    at = WHOLE.index(start)
    for typed in range(len(start)):
        workspace.edit("whole.go", WHOLE[: at + typed] + WHOLE[at + len(start) :])
        assert all("whole" in stems(workspace, user) for user in ("first.go", "high.go", "last.go")), typed
        assert "near" in stems(workspace, "whole.go"), typed


PIECES = [
    "type T struct{ U; n []U }",
    "type U struct{ *T }",
    "type U = b.T",
    "func (t T) M() (U, T) { return t.n[0], t }",
    "func F() { _, t := T{}.M(); t.n[0].M(); b.F() }",
    "func G() { for _, c := range []struct{ t b.T }{} { c.t.M(",
    "var V, W = W, V.M()",
    "func init() {}",
    "} }",
]
OPENINGS = ["", "//go:build linux\n\n", "//go:build !linux\n\n", "//go:build ignore\n\n"]
IMPORTS = ["", 'import "m/b"', 'import . "m/b"', 'import _ "m/a"', 'import (b "n/c"']


def text_for(path):
    if path.endswith("go.mod"):
        return st.sampled_from(["module m\n", "module n\n", "module m\nreplace n/c => ./b\n"])
    parts = OPENINGS, ["package a", "package b", "package b_test"], IMPORTS
    body = st.lists(st.sampled_from(PIECES), max_size=4).map("\n".join)
    return st.tuples(*map(st.sampled_from, parts), body).map("\n".join)


@settings(max_examples=30, derandomize=True, deadline=None)
@given(histories(["go.mod", "b/go.mod", "a/x.go", "a/y.go", "b/x.go", "b/y.go", "b/x_test.go"], text_for))
def test_updates_equal_cold_runs(history):
    assert_updates_equal_cold_runs(history)
