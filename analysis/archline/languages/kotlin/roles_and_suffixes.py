"""What names mean in this language: its suffixes, manifests, tests and vendored folders."""

from archline.languages.java.roles_and_suffixes import LANGUAGE as JAVA
from archline.languages.protocol import Language

_PLATFORM = r"(?:common|concurrent|jvm|js|wasm|native)\w*"
_SET = r"\w+/(?:kotlin|java)/"

LANGUAGE = Language(
    name="Kotlin",
    package=__package__,
    suffixes=(".kt",),
    manifests=JAVA.manifests,
    manifest_suffixes=JAVA.manifest_suffixes,
    built_with=JAVA,
    test_files=r"(?:[a-z0-9](?:Tests?|IT)|^Test[A-Z]\w*)\.kt$",
    test_folders=JAVA.test_folders,
    vendored_folders=JAVA.vendored_folders,
    auxiliary_paths=JAVA.auxiliary_paths,
    auxiliary_top_names=JAVA.auxiliary_top_names,
    product_folders=(
        "src/main",
        *(
            f"src/{name}Main"
            for name in ("common", "jvm", "android", "js", "wasmJs", "native", "ios", "desktop")
        ),
    ),
    harmless_cycles=True,
    module_separator=".",
    generic_folders=("kotlin",),
    source_sets=r"src/(?:\w+/kotlin|\w+(?:Main|Test)/java)/",
    # As in `src/jvmMain/kotlin`, or else in `jvm/src`.
    variant_folders=rf"(.*?)(?<![^/])(?:src/{_SET}|{_PLATFORM}/src/(?!{_SET}))",
)
