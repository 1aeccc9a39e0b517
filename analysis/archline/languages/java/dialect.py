"""How Java looks names up."""

from archline.languages.java.class_path import FAMILY, nearest, source_root
from archline.languages.name_lookup.dialect import Dialect

# Names of `java.lang` that projects also give to classes of their own.
_JAVA_LANG = frozenset(
    """Boolean Byte Character Class Compiler Double Enum Error Exception Float Integer Iterable Long Math
    Module Number Object Override Package Process Record Runnable Runtime String System Thread Void""".split()  # noqa: SIM905
)

DIALECT = Dialect(
    family=FAMILY,
    place_of=source_root,
    choose=nearest,
    implicit_packages=("java.lang",),
    built_in_names=_JAVA_LANG,
    follows_signatures=True,
)
