"""Programming languages that Archline does not read. Their files are counted, so that reports can say so."""

# A suffix that data or another language uses just as often is left out: `.d`, `.v`, `.pp`, `.inc`, `.cls`.
# So are shell scripts, SQL and styles, which nearly every project has and which are not its modules.
_SUFFIXES = {
    "Ada": ".adb .ads",
    "Clojure": ".clj .cljs .cljc",
    "COBOL": ".cob .cbl",
    "CoffeeScript": ".coffee",
    "Crystal": ".cr",
    "Dart": ".dart",
    "Elixir": ".ex .exs",
    "Elm": ".elm",
    "Erlang": ".erl .hrl",
    "F#": ".fs .fsi .fsx",
    "Fortran": ".f .F .f90 .F90 .f95 .f03 .f08",
    "GDScript": ".gd",
    "Gleam": ".gleam",
    "Glimmer": ".gjs .gts",
    "Groovy": ".groovy",
    "Haskell": ".hs .lhs",
    "Haxe": ".hx",
    "Julia": ".jl",
    "Kotlin script": ".kts",
    "Lisp": ".lisp .el",
    "Lua": ".lua",
    "Mojo": ".mojo",
    "Nim": ".nim",
    "Objective-C or MATLAB": ".m",
    "Objective-C++": ".mm",
    "OCaml": ".ml .mli",
    "Pascal": ".pas",
    "Perl": ".pl .pm",
    "PHP": ".php",
    "PureScript": ".purs",
    "R": ".r .R",
    "Racket": ".rkt",
    "Razor": ".razor .cshtml",
    "Ruby": ".rb",
    "Scala": ".scala",
    "Solidity": ".sol",
    "Swift": ".swift",
    "Tcl": ".tcl",
    "Visual Basic": ".vb",
    "XAML": ".xaml .axaml",
    "Zig": ".zig",
}
_BY_SUFFIX = {suffix: name for name, suffixes in _SUFFIXES.items() for suffix in suffixes.split()}
_BUILD_SCRIPTS = ".gradle.kts"  # These are read, as manifests.
UNREAD_SUFFIXES = tuple(_BY_SUFFIX)


def unread_language(path: str) -> str | None:
    """The name of the language, such as "Ruby", if this is a source file that no reader takes."""
    return None if path.endswith(_BUILD_SCRIPTS) else _BY_SUFFIX.get(path[path.rfind(".") :])
