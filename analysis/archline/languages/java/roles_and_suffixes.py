"""What names mean in this language: its suffixes, manifests, entry files, tests and vendored folders."""

from archline.languages.protocol import Language
from archline.languages.tests_and_vendor_folders import TEST_FOLDERS, VENDORED_FOLDERS

LANGUAGE = Language(
    name="Java",
    package=__package__,
    suffixes=(".java",),
    manifests=("pom.xml", "build.gradle", "build.gradle.kts", "settings.gradle", "settings.gradle.kts"),
    manifest_suffixes=(".gradle", ".gradle.kts"),
    build_tools=("maven", "gradle"),
    test_files=r"(?:[a-z0-9](?:Tests?|IT)|^Test[A-Z]\w*)\.java$",
    test_folders=(*TEST_FOLDERS, "test", "androidTest", "integrationTest", "testFixtures", "javatests"),
    vendored_folders=VENDORED_FOLDERS,
    auxiliary_paths=("db/migration", "src/jmh"),
    auxiliary_top_names=("buildSrc", "build-(?:logic|plugins?|conventions)", "its"),
    product_folders=("src/main",),
    harmless_cycles=True,
    module_separator=".",
    folder_files=("package-info.java", "module-info.java"),
    generic_folders=("main", "java", "io", "net"),
    domain_folders=("com", "org"),
    source_sets=r"src/(?:main|test)/(?:java\d*|kotlin|scala)/",
    archive_suffixes=(".jar", ".war", ".ear"),
)
