"""How C# looks names up."""

from archline.languages.csharp import base_library, references, usings
from archline.languages.csharp.scanner import FAMILY
from archline.languages.name_lookup.dialect import Dialect, Nesting

DIALECT = Dialect(
    family=FAMILY,
    place_of=references.place_of,
    choose=references.choose,
    imports_of=usings.usings_of,
    nesting=Nesting(usings.homes_of, references.sees_namespace),
    calls_construct=False,
    has_method_groups=True,
    collection_members=base_library.COLLECTION_MEMBERS,
    known_results=base_library.KNOWN_RESULTS,
    final_types=base_library.FINAL_TYPES,
    built_in_members=base_library.COMMON_METHODS,
)
