"""Gathers the modules that each language's build tools declare."""

from collections import Counter
from importlib import import_module
from typing import cast

from archline.graph.build_modules import BuildModule, BuildModules
from archline.languages.file_names import is_fixture
from archline.languages.protocol import BuildTool, Language, View
from archline.languages.registry import LANGUAGES


def build_modules(view: View) -> BuildModules:
    builders = ((language, language.built_with or language) for language in LANGUAGES)
    found = ((language, view.memo(_modules_in, each)) for language, each in builders if each.build_tools)
    return BuildModules(
        {suffix: modules for language, modules in found if modules for suffix in language.suffixes}
    )


def _modules_in(view: View, language: Language) -> dict[str, BuildModule]:
    """By folder. Where two tools build the same folders, the one that the language lists first is heard."""
    by_folder: dict[str, BuildModule] = {}
    # Most workspaces have one language, and need not load the code that reads the others' builds.
    if any(map(view.named, language.manifests)):
        for name in language.build_tools:
            tool = cast(BuildTool, import_module(f"{language.package}.{name}"))
            modules = view.memo(tool.read_modules, is_fixture)
            sizes = Counter(module.build for module in modules)
            left_out = {each.build for each in modules if each.folder in by_folder or sizes[each.build] == 1}
            by_folder |= {module.folder: module for module in modules if module.build not in left_out}
    return dict(sorted(by_folder.items()))
