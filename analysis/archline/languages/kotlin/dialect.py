"""How Kotlin looks names up."""

from archline.languages.java import dialect as java
from archline.languages.java.class_path import FAMILY, source_root
from archline.languages.java.variants import variants
from archline.languages.kotlin import standard_library as library
from archline.languages.kotlin.resolver import KotlinResolver
from archline.languages.name_lookup.dialect import Dialect

DIALECT = Dialect(
    family=FAMILY,
    place_of=source_root,
    choose=variants,
    implicit_packages=library.DEFAULT_IMPORTS,
    built_in_names=library.BUILT_IN_TYPES | java.DIALECT.built_in_names,
    collection_members={
        **{f"{name}(": -1 for name in library.GIVES_ELEMENT},
        **{f"{name}(": 0 for name in library.KEEPS_ELEMENTS},
    },
    final_types={name: name for name in library.FINAL_TYPES},
    built_in_members=library.COMMON_NAMES,
    resolver=KotlinResolver,
)
