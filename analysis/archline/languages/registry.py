"""Which language a file is in. A reader is imported when its first file is met."""

from functools import cache
from importlib import import_module
from typing import cast

from archline.languages import c, java, python, typescript
from archline.languages.protocol import Language, Reader

LANGUAGES = (python.LANGUAGE, typescript.LANGUAGE, java.LANGUAGE, c.LANGUAGE)
_BY_SUFFIX = {suffix: language for language in LANGUAGES for suffix in language.suffixes}
SUFFIXES = tuple(_BY_SUFFIX)
MANIFESTS = frozenset(name for language in LANGUAGES for name in language.manifests)


def language_of(path: str) -> Language | None:
    return _BY_SUFFIX.get(path[path.rfind(".") :])


def reader_of(source: str) -> Reader:
    return _reader(source[source.rfind(".") :])


@cache
def _reader(suffix: str) -> Reader:
    return cast(Reader, import_module(f"{_BY_SUFFIX[suffix].package}.reader"))
