"""What names mean in this language: its suffixes, manifests, entry files, tests and vendored folders."""

from archline.languages.protocol import Language
from archline.languages.tests_and_vendor_folders import TEST_FOLDERS, VENDORED_FOLDERS

PROJECT_FILES = "*.csproj"

LANGUAGE = Language(
    name="C#",
    package=__package__,
    suffixes=(".cs",),
    manifests=(PROJECT_FILES,),
    manifest_suffixes=(".csproj", ".props", ".targets", ".projitems"),
    build_tools=("dotnet",),
    test_files=r"[a-z0-9]Tests?\.cs$",
    test_folders=(*TEST_FOLDERS, "test", "Test", "Tests"),
    vendored_folders=(*VENDORED_FOLDERS, "ThirdParty"),
    auxiliary_paths=("Migrations", r"[^/]+\.(?:Benchmarks?|Samples?|Examples?|Demos?)"),
    auxiliary_top_names=("build", "nukebuild"),
    harmless_cycles=True,
    module_separator=".",
)
