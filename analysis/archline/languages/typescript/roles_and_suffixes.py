"""What names mean in this language: its suffixes, manifests, entry files, tests and vendored folders."""

import re

from archline.languages.protocol import Language
from archline.languages.tests_and_vendor_folders import TEST_FOLDERS, VENDORED_FOLDERS

COMPONENTS = (".vue", ".svelte", ".astro", ".mdx")  # Their scripts stand among markup.
_SUFFIXES = (".ts", ".tsx", ".mts", ".cts", ".js", ".jsx", ".mjs", ".cjs", *COMPONENTS)


def _suffix_for(suffix: str, text: str, code: str) -> str:
    """Code that leaves a component, or that has no markup, goes to a plain script."""
    if suffix in (".vue", ".svelte"):
        return ".ts" if re.search(r"""<script[^>]*\blang=["']ts""", text) else ".js"
    return suffix if "</" in code or "/>" in code else suffix.removesuffix("x")


LANGUAGE = Language(
    name="TypeScript",
    package=__package__,
    suffixes=_SUFFIXES,
    manifests=(
        "package.json",
        "tsconfig.json",
        "jsconfig.json",
        "pnpm-workspace.yaml",
        "lerna.json",
        "tsconfig.base.json",
        "deno.json",
        "deno.jsonc",
        ".babelrc",
        ".babelrc.json",
        "babel.config.json",
        "jest.config.json",
    ),
    build_tools=("npm",),
    test_files=r"[.-](test|spec|test-d|tst|e2e|cy|bench|stories)\.(svelte\.)?([cm]?[jt]sx?|svelte)$|^tests?\.[cm]?[jt]s$",
    test_helpers=r"[.-](bench|stories)\.",
    test_folders=(*TEST_FOLDERS, "test", "spec", "e2e", "cypress", "__tests__", "__mocks__", "__fixtures__"),
    vendored_folders=(*VENDORED_FOLDERS, "vendor", "vendored", "jspm_packages"),
    ambiguous_folders=("spec", "vendor"),
    has_loader=True,
    has_rewriter=True,
    suffix_for=_suffix_for,
    auxiliary_paths=(
        "migrations|seeders",
        r"[^/]+\.mdx",
        r"(?:locales?|i18n|l10n|translations)/[a-z]{2}(?:[-_][A-Za-z]{2,4})*(?:\.[cm]?[jt]s)?",
        r"[^/]+\.(?:config|conf|setup)(?:[.-][\w-]+)*\.[cm]?[jt]s",
        r"(?:\.[^/]+|[Gg]ulpfile|Gruntfile|knexfile|(?:jest|vitest)\.[^/]+|setupTests)\.[cm]?[jt]s",
    ),
    auxiliary_top_names=("release", "build[-_](?:plugins|scripts|tools|utils)"),
    reexporting_files=_SUFFIXES,
    entry_files=tuple(
        f"index.{end}" for end in ("ts", "tsx", "mts", "cts", "d.ts", "js", "jsx", "mjs", "cjs")
    ),
    layout_folders=("src",),
)
