"""An import between packages, in a language whose packages must form no cycle."""

from msgspec import Struct

from archline.languages.conditions import Condition


class PackageImport(Struct, frozen=True, gc=False):
    """The `extra` of the site in such an import's links. Packages go by keys that tell them all apart."""

    package: str
    imported: str
    condition: Condition  # The builds that have this import.
    is_test: bool  # It is compiled only into the tests of its own package, and not when that is imported.
