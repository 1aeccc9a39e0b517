"""What other files need to know of a Rust file. It is plain tuples, so that it can pass between processes.

A *scope* is named by the inline modules that lead to it from the top of its file, as in `a::b`, so the top is
"". A function that has imports of its own is a scope too: a *block*, with a name such as `{3}`.
"""

from typing import cast

from archline.languages.protocol import View

# The segments of a path as written. The first is "" after a leading `::`, and EXTERN in `extern crate`.
Path = tuple[str, ...]
EXTERN = "extern crate"
GLOB = "*"
WHOLE_FILE = "!"  # Stands for the name that `include!` takes from a file.

# The bits that describe an item or an import.
PUBLIC = 1  # Any kind of `pub`.
TYPE = 2  # A path can go on after it, as after a struct or a trait.
VALUE = 4  # A function, a constant or a macro.
MODULE = 8  # An inline one.
FOR_TESTS = 16
MACRO_USE = 32  # Its macros stay in scope after it.
EXPORTED = 64  # A macro that the crate's root gives.
BESIDE_FILE = 128  # The path of a module's file starts at the folder of the file that declares it.
HAS_PATH = 256  # An attribute gives the path of a module's file.
FALLBACK = 512  # The usual path, which counts only where no `cfg_attr` gives another. It need not exist.

Item = tuple[str, int]  # A name and its bits.
Use = tuple[str, Path, int]  # The name that it binds or GLOB, its path, and its bits.
# A scope's name, items and imports, and whether a macro may add names that are not listed.
ScopeRow = tuple[str, tuple[Item, ...], tuple[Use, ...], bool]
# `mod a;`: its scope, its name, the paths at which its file may be, and its bits. `include!` has no name.
ModuleRow = tuple[str, str, tuple[str, ...], int]
MacroRow = tuple[str, str, int]  # Its scope, name and bits.
ImplRow = tuple[str, Path, tuple[str, ...], bool]  # Its scope, type and members, and whether it is a trait's.
Summary = tuple[tuple[ScopeRow, ...], tuple[ModuleRow, ...], tuple[MacroRow, ...], tuple[ImplRow, ...]]

_EMPTY: Summary = ((), (), (), ())


def summary_of(view: View, path: str) -> Summary:
    return cast(Summary, view.summary(path) or _EMPTY)


def without_prefix(path: Path) -> Path:
    return path[1:] if path[0] in ("", EXTERN) and len(path) > 1 else path


def inner_scope(scope: str, name: str) -> str:
    return f"{scope}::{name}" if scope and name else scope or name


def outer_scope(scope: str) -> str:
    return scope.rpartition("::")[0]


def is_block(scope: str) -> bool:
    return scope.endswith("}")


def name_key(name: str) -> str:
    """The key that a file provides if one of its scopes declares or imports this name."""
    return f"rust {name}"


def macro_key(name: str) -> str:
    """The key that a file provides if it defines this macro."""
    return f"rust {name}!"


def member_key(type_name: str, member: str) -> str:
    """The key that a file provides if it has an `impl` with this member, for a type of this name."""
    return f"rust {type_name}::{member}"
