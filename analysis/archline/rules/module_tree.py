"""Finds the files that the patterns of rules name.

The files form two trees: one by module name, for patterns such as `shop.*.models`, and one by path,
for those such as `src/*/ui`. A pattern matches nodes, and a node stands for all the files below it.
"""

from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property

from msgspec.structs import replace

from archline.errors import did_you_mean
from archline.graph.codebase import Codebase
from archline.graph.paths import basename
from archline.languages.python.tool_scopes import import_linter_files, tach_files
from archline.languages.registry import LANGUAGES, language_of
from archline.settings.loaded import RuleScope
from archline.settings.patterns import Pattern, has_wildcard, matches_segment, parse_pattern

# The names of the files that are their folder's own module. That is so of an entry file
# where modules have dotted names. Where they are named by path, an entry file keeps a name of its own.
PACKAGE_FILES = frozenset(
    name for language in LANGUAGES if language.module_separator != "/" for name in language.entry_files
)


def module_separator(importer: str) -> str:
    """What divides the module names that a file imports. In JavaScript, `lodash.merge` is not in `lodash`."""
    language = language_of(importer)
    return language.module_separator if language else "/"


class ModuleNode:
    """A module, package or folder. By path, a file goes by its stem, so it may share a folder's node."""

    __slots__ = ("children", "depth", "is_path", "name", "own_files")

    def __init__(self, name: str, depth: int, is_path: bool, own_files: Iterable[str] = ()) -> None:
        self.name, self.depth, self.is_path = name, depth, is_path
        self.own_files = list(own_files)  # Without those of its children.
        self.children: dict[str, ModuleNode] = {}

    def child(self, key: str) -> "ModuleNode":
        """The child with this last part of a name. It is added if it is missing."""
        if key not in self.children:
            name = f"{self.name}{'/' if self.is_path else '.'}{key}" if self.depth else key
            self.children[key] = ModuleNode(name, self.depth + 1, self.is_path)
        return self.children[key]

    def subtree(self) -> list["ModuleNode"]:
        """This node, and then all below it."""
        nodes = [self]
        for node in nodes:
            nodes += node.children.values()
        return nodes

    def files(self) -> list[str]:
        return [path for node in self.subtree() for path in node.own_files]

    def find(self, pattern: Pattern, segments: tuple[str, ...]) -> list["ModuleNode"]:
        """The nodes below this one that the segments of a pattern lead to, sorted by name."""
        nodes = [self]
        for segment in segments:
            nodes = list(dict.fromkeys(found for node in nodes for found in node._matching(segment)))
        if pattern.is_exact:  # Copies without the children.
            nodes = [ModuleNode(node.name, node.depth, node.is_path, node.own_files) for node in nodes]
        return sorted(nodes, key=lambda node: node.name)

    def _matching(self, segment: str) -> Iterator["ModuleNode"]:
        if segment == "**":
            yield from self.subtree()[1:]
        elif has_wildcard(segment) or (self.is_path and segment not in self.children):
            for key, child in self.children.items():
                if matches_segment(key, segment):
                    yield child
                elif self.is_path:
                    yield from child._files_named(segment, of_package=False)
            if self.is_path and "." in segment:
                yield from self._files_named(segment, of_package=True)
        elif segment in self.children:
            yield self.children[segment]

    def _files_named(self, segment: str, of_package: bool) -> Iterator["ModuleNode"]:
        """A segment with a suffix picks single files out of a node.

        The node `db` has both `db.py` and `db/__init__.py`, though the two lie in different folders.
        """
        for path in self.own_files:
            name = basename(path)
            if (name in PACKAGE_FILES) == of_package and matches_segment(name, segment):
                yield ModuleNode(path, self.depth + 1, True, [path])


class ModuleTree:
    """The files in a rule's scope, by module name and by path."""

    def __init__(self, codebase: Codebase, scope: RuleScope) -> None:
        self.scope = scope
        self.modules = codebase.modules
        # Only tach divides files into projects. It checks no import from one of them into another.
        self.project_of = _projects(codebase.modules, scope)
        self.files = self.project_of.keys()

    @cached_property
    def _by_module(self) -> ModuleNode:
        root = ModuleNode("", 0, is_path=False)
        packages = {"": root}
        for path in self.files:
            if (module := self.modules[path]) != path:
                package, _, key = module.rpartition(".")
                if package not in packages:
                    packages[package] = _descend(root, package.split("."))
                packages[package].child(key).own_files.append(path)
        return root

    @cached_property
    def _by_path(self) -> ModuleNode:
        root = ModuleNode(".", 0, is_path=True)
        folders = {"": root}
        start = len(self.scope.folder) + 1 if self.scope.folder else 0
        for path in self.files:
            folder, _, name = path[start:].rpartition("/")
            if folder not in folders:
                folders[folder] = _descend(root, folder.split("/"))
            stem = name.rpartition(".")[0]
            (folders[folder] if name in PACKAGE_FILES else folders[folder].child(stem)).own_files.append(path)
        return root

    def find(self, pattern: Pattern, container: ModuleNode | None = None) -> list[ModuleNode]:
        """A pattern without `/` names modules. If there are none, it names entries of the top folder."""
        if container and not container.is_path:
            return container.find(pattern, pattern.segments)
        if not container and not pattern.is_path:
            found = self._by_module.find(pattern, pattern.segments)
            if found or self.scope.is_of_other_tool:  # The rules of other tools name only modules.
                return found
        return (container or self._by_path).find(
            pattern, pattern.segments if pattern.is_path else (pattern.text,)
        )

    def parent_of(self, node: ModuleNode) -> ModuleNode:
        root = self._by_path if node.is_path else self._by_module
        return _descend(root, node.name.split("/" if node.is_path else ".")[:-1])

    def continuations(self, typed: str, container: ModuleNode | None = None) -> Iterator[str]:
        """The names that a half-typed pattern can become by the end of its last part."""
        is_path = "/" in typed
        head = typed[: max(map(typed.rfind, "/" if is_path else ".:")) + 1]
        if head:
            found = self.find(parse_pattern(head.rstrip(".:")), container)
            parents = [node for node in found if node.is_path == is_path]
        else:
            parents = [container] if container else [self._by_module, self._by_path]
        # Without a slash, a name with a dot would be read as a module's.
        names = (key for parent in parents for key in parent.children)
        return (head + key + "/" * (not head and "." in key) for key in names)

    def suggestion(self, pattern: Pattern, container: ModuleNode | None = None) -> str:
        """A "Did you mean" for a pattern that matches nothing, or "" if no name is close."""
        roots = [container] if container else [self._by_module, self._by_path]
        names = [name_within(container, node) for root in roots for node in root.subtree()[1:]]
        # A name that only lacks its start is a likelier slip than any misspelling.
        longer = [name for name in names if name.endswith((f".{pattern.text}", f"/{pattern.text}"))]
        if longer:
            return f" Did you mean {min(longer, key=lambda name: (len(name), name))!r}?"
        # A path with more before it, such as Go's import path for a folder.
        shorter = [name for name in names if "/" in name and pattern.text.endswith(f"/{name}")]
        if shorter:
            return f" Did you mean {max(shorter, key=len)!r}?"
        return did_you_mean(pattern.text, (name for name in names if abs(len(name) - len(pattern.text)) < 8))


def _descend(node: ModuleNode, keys: Iterable[str]) -> ModuleNode:
    for key in keys:
        node = node.child(key)
    return node


def name_within(container: ModuleNode | None, node: ModuleNode) -> str:
    """The node's name without that of its container."""
    return node.name[len(container.name) + 1 :] if container and container.depth else node.name


def nearest_nodes(nodes: Iterable[ModuleNode]) -> dict[str, ModuleNode]:
    """For each file below these nodes, the deepest that holds it. Of two as deep, the later."""
    return {path: node for node in sorted(nodes, key=lambda node: node.depth) for path in node.files()}


def _projects(modules: Mapping[str, str], scope: RuleScope) -> dict[str, str]:
    """The files in the scope, each with the folder of its project."""
    if scope.folder:
        prefix = f"{scope.folder}/"
        inside = {path[len(prefix) :]: module for path, module in modules.items() if path.startswith(prefix)}
        return {
            prefix + path: project for path, project in _projects(inside, replace(scope, folder="")).items()
        }
    if scope.packages:
        return dict.fromkeys(import_linter_files(modules, scope.packages), "")
    if scope.roots:
        project_of_root = dict(scope.roots)
        return {path: project_of_root[root] for path, root in tach_files(modules, project_of_root)}
    return dict.fromkeys(modules, "")
