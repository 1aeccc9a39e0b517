"""Reads the projects of a Gradle build. Its scripts, in Groovy or Kotlin, are read as text and never run."""

import re
from collections.abc import Callable, Iterator, Mapping

from msgspec import Struct

from archline.graph.build_modules import BuildModule, with_transitive
from archline.graph.paths import ancestors, basename, is_within, join, normalised, parent
from archline.languages.java.maven import IN_SOURCE_SET, product_folder
from archline.languages.manifests import manifest_text
from archline.languages.protocol import PathTest, View

_SETTINGS = ("settings.gradle", "settings.gradle.kts")
_SUFFIXES = (".gradle", ".gradle.kts")
_SHARED_FOLDERS = ("buildSrc", "build-logic", "gradle")  # Where scripts that any project may apply are kept.
_PLUGIN_SUFFIXES = (*_SUFFIXES, ".kt", ".java")  # A build's own plugin can be a class.
_EVERY_PROJECT = "*"

_STRING = r""""(?:[^"\\\n]|\\.)*+"|'(?:[^'\\\n]|\\.)*+'"""
_STRING_OR_COMMENT = re.compile(rf"({_STRING})|//[^\n]*+|/\*(?s:.*?)(?:\*/|\Z)")
_INCLUDE = re.compile(rf"\binclude\s*+\(?\s*+((?:(?:{_STRING})\s*+,\s*+)*+(?:{_STRING})?)")
_PLUGIN_BUILD = re.compile(
    r"""\bincludeBuild\s*+\(?\s*+["']([\w./-]*(?:logic|plugin|convention)[\w./-]*)["']"""
)
_PROJECT_FOLDER = re.compile(
    r"""project\(\s*+["']([\w:.-]++)["']\s*+\)\.projectDir\s*+=[^"'\n]*+["'](?:\$\{?\w+Dir\}?/)?([\w./-]++)["']"""
)
_PROJECT_NAME = re.compile(r"""project\(\s*+["']([\w:.-]++)["']\s*+\)\.name\s*+=\s*+["']([\w.-]++)["']""")
_TOKEN = re.compile(
    r"""\b(?:project|findProject)\s*+\(\s*+(?:path\s*+[:=]\s*+)?(?:["'](?P<path>[\w:.-]++)["'])?(?P<block>\s*+\)\s*+\{)?"""
    r"|\bprojects\.(?P<accessor>[\w.]++)"
    r"|\b(?P<shared>subprojects|allprojects|configure\s*+\([^{\n]*+)\s*+\{"
    rf"|{_STRING}|(?P<brace>[{{}}])"
)
# What stands before a project that is a dependency, such as `api(`, `"api"(` or `api testFixtures(`.
_CONFIGURATION = re.compile(r"""(?:^|[{;])\s*+(?:add\s*+\(\s*+)?["']?(\w++)["']?[\s(,][^{};=]*+$""")
_KNOWN = re.compile(r"(?i)(?:api|implementation|compile(?:Only)?|runtime(?:Only)?|processor|kapt|ksp)$")
_FOR_DEVELOPMENT = re.compile(r"(?i)test|jmh|bench|processor|kapt|ksp")
# What stands before the block of a multiplatform source set, such as `val jvmTest by getting`.
_TEST_BLOCK = re.compile(r"\b[a-z]\w*Test\b[^{};=]*+$")
# Ways to give a project more than its `dependencies` name.
_COMPUTED = re.compile(
    r"\b(?:substitute|dependencySubstitution|compileClasspath\s*+\+?=[^\n]*project)\b|\bsrcDirs?\b[^\n]*?(?:\.\./|[rR]oot)"
    r"|\b(?:api|implementation|compile|compileOnly)\s*+\(?\s*+(?:it|subproject|project|p)\s*+(?:[)}]|$)",
    re.MULTILINE,
)


class _Mention(Struct, frozen=True):
    """A place where a script names a project."""

    owner: str | None  # The path of the project whose block it is in. None for the script's own project.
    project: str | None  # Its path or its accessor. None if it is computed.
    configuration: str  # Such as `api`. It is empty where we cannot tell.


def read_modules(view: View, is_fixture: PathTest) -> tuple[BuildModule, ...]:
    paths = (path for name in _SETTINGS for path in view.named(name))
    settings = [path for path in paths if not is_fixture(path) and not IN_SOURCE_SET.search(path)]
    return tuple(module for path in sorted(settings, key=len) for module in _modules(view, path))


def _code(view: View, path: str) -> str:
    """A script less its comments."""
    return _STRING_OR_COMMENT.sub(lambda found: found[1] or " ", manifest_text(view, path))


def _projects(view: View, settings: str) -> dict[str, str]:
    """The folder of each project that the settings include, by its path, such as `:libs:core`."""
    code, top = _code(view, settings), parent(settings)
    included = (name for listed in _INCLUDE.findall(code) for name in re.findall(r"[\w:./$-]+", listed))
    places = {_absolute(name): name.strip(":").replace(":", "/") for name in included if "$" not in name}
    places |= {_absolute(name): place for name, place in _PROJECT_FOLDER.findall(code)}
    for path, name in _PROJECT_NAME.findall(code):
        if place := places.pop(_absolute(path), None):
            places[f"{_absolute(path).rpartition(':')[0]}:{name}"] = place
    folders = {path: normalised(join(top, place)) for path, place in places.items()}
    return {":": top} | {
        path: folder for path, folder in folders.items() if folder and view.is_folder(folder)
    }


def _absolute(path: str) -> str:
    return ":" + path.removeprefix(":")


def _script_of(view: View, folder: str) -> str | None:
    """Some builds name each script after its project."""
    scripts = (join(folder, stem + suffix) for stem in ("build", basename(folder)) for suffix in _SUFFIXES)
    return next(filter(view.is_file, scripts), None)


def _scripts_below(view: View, folder: str) -> Iterator[str]:
    for name in view.children(folder):
        if name.endswith(_PLUGIN_SUFFIXES):
            yield join(folder, name)
        elif view.real(inner := join(folder, name)) == inner:
            yield from _scripts_below(view, inner)


def _mentions(view: View, script: str) -> tuple[_Mention, ...]:
    code = _code(view, script)
    owners: list[str | None] = [None]  # For each open brace.
    test_depths: set[int] = set()  # Those of the open braces that belong to a source set of tests.
    mentions = [_Mention(None, None, "")] if _COMPUTED.search(code) else []
    configuration, last_end = "", 0
    for token in _TOKEN.finditer(code):
        if token["brace"] == "}":
            test_depths.discard(len(owners))
            owners[1:] = owners[1:-1]
        elif token["brace"] or token["shared"]:
            owners.append(_EVERY_PROJECT if token["shared"] else owners[-1])
            if _TEST_BLOCK.search(_line_before(code, token.start())):
                test_depths.add(len(owners))
        elif token[0][0] not in "\"'":
            before = _line_before(code, token.start())
            if token["block"] and not before.strip():
                owners.append(token["path"] or _EVERY_PROJECT)
                continue
            # In a list of projects, the first one's configuration holds for all.
            if code[last_end : token.start()].strip("), \t\n"):
                configuration = found[1] if (found := _CONFIGURATION.search(before)) else ""
            purpose = "test " if test_depths and configuration else ""
            mentions.append(_Mention(owners[-1], token["path"] or token["accessor"], purpose + configuration))
            last_end = token.end()
            if token["block"]:
                owners.append(owners[-1])
    return tuple(mentions)


def _line_before(code: str, offset: int) -> str:
    return code[code.rfind("\n", 0, offset) + 1 : offset]


def _find(projects: Mapping[str, str], own_path: str, written: str | None) -> str | None:
    """The folder of a project that is named by its path, by a relative path, or by its accessor."""
    if written is None:
        return None
    for path in (written, f"{own_path.rstrip(':')}:{written}"):
        if path in projects:
            return projects[path]
    # `projects.libs.dataStore` stands for `:libs:data-store` or `:libs:data_store`.
    spelling = written.replace(".", ":").lower()
    return next(
        (at for path, at in projects.items() if re.sub("[-_]", "", path[1:]).lower() == spelling), None
    )


def _declarations(
    view: View, settings: str, projects: Mapping[str, str], scripts: Mapping[str, str | None]
) -> dict[str, set[tuple[str | None, str]]]:
    """For each project's folder, the folders that scripts may give it, each with its configuration."""
    top = projects[":"]
    names = (*_SHARED_FOLDERS, *_PLUGIN_BUILD.findall(_code(view, settings)))
    folders = dict.fromkeys(filter(None, (normalised(join(top, name)) for name in names)))
    shared = [script for folder in folders for script in _scripts_below(view, folder)]
    beside = (join(top, name) for name in view.children(top) if name.endswith(_SUFFIXES))
    shared += (script for script in beside if script != scripts[":"] and basename(script) not in _SETTINGS)
    declared: dict[str, set[tuple[str | None, str]]] = {folder: set() for folder in projects.values()}
    for path, script in (*scripts.items(), *((_EVERY_PROJECT, script) for script in shared)):
        for mention in view.memo(_mentions, script) if script else ():
            target = _find(projects, path, mention.project)
            if (owner := _find(projects, path, mention.owner or path)) is not None:
                declared[owner].add((target, mention.configuration))
            elif target is not None or _KNOWN.search(mention.configuration):
                # It may be meant for only some of the projects, so it gives much and declares nothing.
                for folder, given in declared.items():
                    if is_within(folder, projects.get(path, top)):
                        given.add((target, ""))
    return declared


def _modules(view: View, settings: str) -> Iterator[BuildModule]:
    projects = _projects(view, settings)
    scripts = {path: _script_of(view, folder) for path, folder in projects.items()}
    declared = _declarations(view, settings, projects, scripts)

    def given(folder: str, is_meant: Callable[[str], object]) -> frozenset[str]:
        found = (
            other
            for other, configuration in declared[folder]
            if other is not None and is_meant(configuration)
        )
        return frozenset(found) - {folder}

    passed_on = {folder: given(folder, _may_pass_on) for folder in declared}
    understood = {
        folder for folder, pairs in declared.items() if all(other is not None for other, _ in pairs)
    }
    # Settings can compute their list, so a folder with a script may be a project that we did not find.
    scripted = {parent(path) for suffix in _SUFFIXES for path in view.named(f"build{suffix}")}
    others = sorted(scripted - declared.keys())
    holders = {other: next((f for f in ancestors(other) if f in declared), None) for other in others}
    for path, folder in projects.items():
        dependencies = given(folder, lambda name: _KNOWN.search(name) and not _FOR_DEVELOPMENT.search(name))
        in_reach = with_transitive(given(folder, lambda _: True), passed_on)
        yield BuildModule(
            name=path if path != ":" else "the root project",
            folder=folder,
            manifest=scripts[path] or scripts[":"] or settings,
            build=settings,
            dependencies=dependencies,
            dev_dependencies=given(folder, _FOR_DEVELOPMENT.search) - dependencies,
            available=with_transitive(given(folder, _may_serve_product), passed_on),
            is_understood=understood >= {folder, *in_reach},
            foreign_folders=tuple(other for other, holder in holders.items() if holder == folder),
            product_folder=product_folder(view, folder),
        )


def _may_serve_product(configuration: str) -> bool:
    return not re.match(r"test(?!Fixtures)|androidTest|runtimeOnly", configuration)


def _may_pass_on(configuration: str) -> bool:
    """Do a project's users get what it declares here? Not so for `implementation`, which is its purpose."""
    return not re.search(r"(?i)(?:implementation|compileOnly|runtimeOnly)$", configuration)
