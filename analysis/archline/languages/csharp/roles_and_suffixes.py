"""What names mean in this language: its suffixes, manifests, entry files, tests and vendored folders."""

from archline.languages.protocol import Language

PROJECT_FILES = "*.csproj"

LANGUAGE = Language(
    name="C#",
    package=__package__,
    suffixes=(".cs",),
    manifests=(PROJECT_FILES,),
    manifest_suffixes=(".csproj", ".props", ".targets", ".projitems"),
    build_tools=("dotnet",),
    test_files=r"[a-z0-9]Tests?\.cs$",
    test_folders=("test", "tests", "Test", "Tests"),
    vendored_folders=("third_party", "ThirdParty"),
    auxiliary_paths=("Migrations", r"[^/]+\.(?:Benchmarks?|Samples?|Examples?|Demos?)"),
    auxiliary_top_names=("build", "nukebuild"),
    harmless_cycles=True,
    module_separator=".",
)
