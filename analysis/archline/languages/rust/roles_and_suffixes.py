"""What names mean in this language: its suffixes, manifests, entry files, tests and vendored folders."""

from archline.languages.protocol import Language
from archline.languages.tests_and_vendor_folders import TEST_FOLDERS, VENDORED_FOLDERS

MANIFEST = "Cargo.toml"

LANGUAGE = Language(
    name="Rust",
    package=__package__,
    suffixes=(".rs",),
    manifests=(MANIFEST,),
    build_tools=("cargo",),
    test_files=r"(?:^tests|_tests?)\.rs$",
    inline_tests=r"#\[(?:\w+::)*(?:rs)?test\b",
    test_folders=TEST_FOLDERS,
    vendored_folders=(*VENDORED_FOLDERS, "vendor"),
    ambiguous_folders=("vendor",),
    auxiliary_top_names=("xtask",),
    harmless_cycles=True,
    module_separator=".",
    entry_files=("mod.rs", "lib.rs", "main.rs"),
    reexporting_files=(".rs",),
    heads_folders=True,
    layout_folders=("src",),
)
