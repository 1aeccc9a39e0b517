"""What names mean in this language: its suffixes, manifests, entry files, tests and vendored folders."""

from archline.languages.protocol import Language
from archline.languages.tests_and_vendor_folders import TEST_FOLDERS, VENDORED_FOLDERS

_IMPLEMENTATIONS = (".c", ".cc", ".cpp", ".cxx", ".c++", ".cu")
_HEADERS = (".h", ".hh", ".hpp", ".hxx", ".h++", ".cuh")
_MODULE_INTERFACES = (".cppm", ".ccm", ".cxxm", ".c++m", ".ixx")
# The bodies of inline functions and templates, which a header includes.
_INLINES = (".inl", ".ipp", ".tcc", ".tpp")
INCLUDED_SUFFIXES = _HEADERS + _INLINES  # Such a file is compiled only as a part of others.

LANGUAGE = Language(
    name="C and C++",
    package=__package__,
    suffixes=_IMPLEMENTATIONS + _HEADERS + _INLINES + _MODULE_INTERFACES,
    manifests=("compile_commands.json",),
    test_files=r"^test[-_]|(?:[-_](?:unit)?tests?|[a-z0-9]Tests?|\.test)\.[^.]+$",
    test_folders=(*TEST_FOLDERS, "test", "unittest", "unittests"),
    vendored_folders=(*VENDORED_FOLDERS, "third-party", "thirdparty", "3rdparty", "vendor", "deps", "extern"),
    ambiguous_folders=("vendor", "deps", "extern"),
    harmless_cycles=True,
    layout_folders=("src", "include", "inc"),
    header_suffixes=_HEADERS,
    implementation_suffixes=_IMPLEMENTATIONS,
)
