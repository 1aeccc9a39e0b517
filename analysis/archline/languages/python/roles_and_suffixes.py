"""What names mean in this language: its suffixes, manifests, entry files, tests and vendored folders."""

from archline.languages.protocol import Language
from archline.languages.tests_and_vendor_folders import TEST_FOLDERS, VENDORED_FOLDERS

CYTHON = (".pyx", ".pxd", ".pxi")
NOTEBOOK = ".ipynb"
NOT_PLAIN = (*CYTHON, NOTEBOOK)  # Python's own parser does not read these.
MODULE_SUFFIXES = (".py", ".pyi", ".pyw", *CYTHON)
_INIT = ("__init__.py", "__init__.pyi")

LANGUAGE = Language(
    name="Python",
    package=__package__,
    suffixes=(*MODULE_SUFFIXES, NOTEBOOK),
    manifests=("pyproject.toml", "setup.cfg", "requirements.txt", "Pipfile", "pytest.ini"),
    build_tools=("workspaces",),
    test_files=r"^(test_.*|.*_tests?|tests|conftest)\.py[iw]?$",
    test_helpers=r"^conftest\.",
    test_folders=(*TEST_FOLDERS, "test", "testing", "unittests", "unit_tests", "integration_tests"),
    vendored_folders=(*VENDORED_FOLDERS, "vendor", "_vendor", "vendored", "_vendored"),
    ambiguous_folders=("vendor",),
    auxiliary_paths=(
        "migrations|alembic",
        r"(?:locales?|i18n|l10n|translations)/[a-z]{2,3}(?:_[A-Z]\w+)?",
        r"(?:locales?|i18n|l10n|translations)/[a-z]{2}(?:_[A-Z]\w+)?\.py",
        r"(?:noxfile|fabfile|conanfile|gunicorn\.conf)\.py",
        r"[^/]+\.ipynb",
    ),
    # The libraries that a C project keeps in `deps` bring their build scripts along.
    auxiliary_top_names=(
        "deps|extern",
        "release",
        r"(?:setup|manage|run_?tests|hatch_build|pdm_build|versioneer)\.py",
    ),
    module_separator=".",
    has_loader=True,
    has_rewriter=True,
    entry_files=_INIT,
    reexporting_files=_INIT,
    package_markers=("__init__.py",),
    fixed_stems=("__main__",),
    layout_folders=("src",),
    header_suffixes=(".pxd", ".pxi"),
    implementation_suffixes=(".pyx",),
    bulky_suffixes=(NOTEBOOK,),
    route_tables=r"(?:[/_]|^)(?:urls/\w+|(?:urls|urlconf|routes)(?:_\w+)?)\.py$",
)
