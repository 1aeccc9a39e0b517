"""How Java looks names up."""

from collections.abc import Sequence

from archline.languages.java.class_path import FAMILY, nearest, source_root
from archline.languages.java.roles_and_suffixes import LANGUAGE
from archline.languages.java.variants import variants
from archline.languages.name_lookup.dialect import Declarers, Dialect
from archline.languages.protocol import View

# Names of `java.lang` that projects also give to classes of their own.
_JAVA_LANG = frozenset(
    """Boolean Byte Character Class Compiler Double Enum Error Exception Float Integer Iterable Long Math
    Module Number Object Override Package Process Record Runnable Runtime String System Thread Void""".split()  # noqa: SIM905
)


def _choose(view: View, root: str, package: str, name: str, paths: Sequence[str]) -> Declarers | None:
    """Only Kotlin's types have parts and variants."""
    is_java = all(path.endswith(LANGUAGE.suffixes) for path in paths)
    return (nearest if is_java else variants)(view, root, package, name, paths)


DIALECT = Dialect(
    family=FAMILY,
    place_of=source_root,
    choose=_choose,
    implicit_packages=("java.lang",),
    built_in_names=_JAVA_LANG,
    follows_signatures=True,
)
