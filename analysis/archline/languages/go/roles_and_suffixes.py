"""What names mean in this language: its suffixes, manifests, entry files, tests and vendored folders."""

from archline.languages.protocol import Language
from archline.languages.tests_and_vendor_folders import TEST_FOLDERS, VENDORED_FOLDERS

LANGUAGE = Language(
    name="Go",
    package=__package__,
    suffixes=(".go",),
    manifests=("go.mod", "go.work"),
    build_tools=("modules",),
    test_files=r"_test\.go$",
    test_folders=(*TEST_FOLDERS, "testdata", "test"),
    vendored_folders=(*VENDORED_FOLDERS, "vendor"),
    ambiguous_folders=("test", "tests"),  # To the compiler they are packages like any other.
    auxiliary_paths=("_[^/]*",),  # The `go` command passes over these.
    auxiliary_top_names=("hack", "magefiles", r"magefile\.go", r"tools\.go"),
    reexporting_files=(".go",),
    harmless_cycles=True,
    forbids_package_cycles=True,
    generic_folders=("internal", "pkg"),
    access_folders=("internal", "pkg"),
)
