"""Reads the packages of npm, pnpm, Yarn and Lerna workspaces as the modules of a build."""

from collections.abc import Iterable

from archline.graph.build_modules import BuildModule, Exports
from archline.graph.paths import ancestors, basename, join, parent
from archline.languages.protocol import PathTest, View
from archline.languages.typescript import build_outputs, package_json, tsconfig
from archline.languages.typescript.manifests import best_key
from archline.languages.typescript.package_json import MANIFEST
from archline.languages.typescript.resolution import ImportingFile, resolve_specifier
from archline.languages.typescript.suffix_lookup import workspace_path
from archline.languages.typescript.tool_configs import nuxt
from archline.languages.typescript.tool_configs.alias import is_path
from archline.languages.typescript.tool_configs.lookup import Audience, aliases_for, nuxt_app_of
from archline.languages.typescript.tool_configs.values import place_of


def read_modules(view: View, is_fixture: PathTest) -> tuple[BuildModule, ...]:
    tops = {folder: _top_of(view, folder, is_fixture) for folder in map(parent, view.named(MANIFEST))}
    members = {folder: top for folder, top in tops.items() if top is not None}
    foreign: dict[str, list[str]] = {}
    for folder in sorted(tops.keys() - members.keys()):
        holder = next((above for above in ancestors(folder) if above in members), None)
        # A manifest that only sets `type`, or an entry, makes no project of its folder.
        if holder is not None and (
            view.memo(package_json.load, folder).dependencies or is_fixture(f"{folder}/")
        ):
            foreign.setdefault(holder, []).append(folder)
    workspaces = {
        top: _Workspace(view, top, [folder for folder in members if members[folder] == top])
        for top in sorted(set(members.values()))
    }
    return tuple(workspaces[top].module(folder, foreign.get(folder, ())) for folder, top in members.items())


def _top_of(view: View, folder: str, is_fixture: PathTest) -> str | None:
    """The outermost folder that lists this package among its workspaces."""
    tops = (top for top in reversed((folder, *ancestors(folder))) if not is_fixture(join(top, MANIFEST)))
    return next((top for top in tops if package_json.is_member(view, top, folder)), None)


class _Workspace:
    """The packages that one folder lists. Each is known by its folder."""

    def __init__(self, view: View, top: str, folders: Iterable[str]) -> None:
        self._view, self._top = view, top
        self._packages = {folder: view.memo(package_json.load, folder) for folder in folders}
        self._by_name = {package.name: folder for folder, package in self._packages.items() if package.name}
        self._links = {folder: self._links_of(folder) for folder in self._packages}
        self._aliased: dict[frozenset[str], frozenset[str]] = {}  # By the aliases, which most packages share.

    def _links_of(self, folder: str) -> dict[str, str]:
        """The other members that a package depends on, by the names that it gives them."""
        wanted = self._packages[folder].dependencies
        # Only a member's name, a path or an alias can lead to a member, and most names are none of these.
        local = (name for name in wanted if name in self._by_name or not {":", "/"}.isdisjoint(wanted[name]))
        found = ((name, package_json.find(self._view, folder, name)) for name in local)
        return {name: at for name, at in found if at is not None and at in self._packages and at != folder}

    def _listed_by(self, folder: str) -> set[str]:
        """With the members that it takes from a registry, which an alias may still lead to."""
        names = self._packages[folder].dependencies.keys() & self._by_name.keys()
        return {*self._links[folder].values(), *(self._by_name[name] for name in names)}

    def _aliased_in(self, folder: str) -> frozenset[str]:
        """The members for whose names the compiler has `paths`."""
        configs = tsconfig.configs_for(self._view, join(folder, "src/index.ts"))
        aliases = frozenset(key for path in configs for key in self._view.memo(tsconfig.load, path).paths) - {
            "*"
        }
        if aliases not in self._aliased:
            names = (
                name for name in self._by_name if best_key(aliases, name) or best_key(aliases, f"{name}/")
            )
            self._aliased[aliases] = frozenset(self._by_name[name] for name in names)
        return self._aliased[aliases] - {folder}

    def _bundled_in(self, folder: str) -> frozenset[str]:
        """The members that a bundler's aliases or Nuxt's layers make a part of the package."""
        aliases = self._view.memo(aliases_for, folder, Audience.PRODUCT)
        places = [place_of("", each.target) for each in aliases if each.target and is_path(each.target)]
        if (app := self._view.memo(nuxt_app_of, folder)) is not None:
            places += [layer.folder for layer in self._view.memo(nuxt.stack, app)]
        ways_up = ((place, *ancestors(place)) for place in places if place is not None)
        holders = {next((each for each in way if each in self._packages), folder) for way in ways_up}
        return frozenset(holders - {folder})

    def module(self, folder: str, foreign_folders: Iterable[str]) -> BuildModule:
        view, package, links = self._view, self._packages[folder], self._links[folder]
        dependencies = frozenset(links[name] for name in links.keys() - package.dev_only)
        optional = frozenset(links[name] for name in links.keys() & package.optional)
        dev_dependencies = frozenset(links.values()) - dependencies
        # Node looks in each `node_modules` above a file, so what the folders above declare is always there.
        # That a package manager hoists other packages is an accident, and gives nothing.
        holders = (above for above in (folder, *ancestors(folder)) if above in self._packages)
        installed = frozenset[str]().union(*map(self._listed_by, holders)) - {folder}
        # A package that is never published, or that requires no member at all, may leave it to its bundler.
        may_use_aliases = package.is_private or dependencies <= optional
        sources = join(folder, "src")
        return BuildModule(
            name=package.name or basename(folder) or "the root package",
            folder=folder,
            manifest=join(folder, MANIFEST),
            build=join(self._top, MANIFEST),
            dependencies=dependencies,
            optional_dependencies=optional,
            dev_dependencies=dev_dependencies,
            available=installed - dev_dependencies if _ships_sources(view, folder) else installed,
            aliased=self._bundled_in(folder).union(self._aliased_in(folder) if may_use_aliases else ()),
            is_understood=package != package_json.PackageJson(),
            foreign_folders=tuple(foreign_folders),
            # The root also holds whatever is in no member, such as scripts.
            product_folder=folder if folder != self._top else sources if view.is_folder(sources) else None,
            exports=view.memo(_exports, folder),
        )


def _exports(view: View, folder: str) -> Exports | None:
    package = view.memo(package_json.load, folder)
    if not package.name or not (package.exports or package.entries):
        return None
    if not package.exports:
        return Exports((("*", True),))
    # Node prefers an exact subpath, and then the pattern with the longest start.
    subpaths = sorted(package.exports, key=lambda key: ("*" in key, -key.find("*"), -len(key)))
    specifiers = {
        package.name + key[1:]: any(target for _, target in package.exports[key]) for key in subpaths
    }
    given = [specifier for specifier, is_given in specifiers.items() if is_given]
    if any("*" in specifier for specifier in given) or nuxt.config_in(view, folder):  # A layer offers all.
        return Exports(tuple(specifiers.items()))
    found = (resolve_specifier(view, ImportingFile(folder, (), False), folder, each) for each in given)
    return Exports(
        tuple(specifiers.items()), frozenset(each.target for each in found if each and each.target)
    )


def _ships_sources(view: View, folder: str) -> bool:
    """Is the package published as it is written? Any other may bundle its `devDependencies`."""
    package = view.memo(package_json.load, folder)
    entries = [*package.entries, *package_json.targets(package.exports, ".", None)]
    places = [workspace_path(view, folder, entry) or "" for entry in entries]
    return (
        bool(package.version and places)
        and not package.is_private
        and all(
            place.endswith((".js", ".mjs", ".cjs", ".d.ts"))
            and view.is_file(place)
            and not build_outputs.is_output(folder, place)
            for place in places
        )
    )
