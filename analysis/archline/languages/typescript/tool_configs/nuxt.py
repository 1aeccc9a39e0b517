"""Reads `nuxt.config`: where an application and the layers that it extends keep their files."""

from collections.abc import Iterator

from archline.graph.paths import basename, join, parent
from archline.languages.protocol import View
from archline.languages.typescript import package_json
from archline.languages.typescript.suffix_lookup import any_file
from archline.languages.typescript.tool_configs.alias import Alias, Fit
from archline.languages.typescript.tool_configs.expressions import Evaluator
from archline.languages.typescript.tool_configs.layers import ComponentFolder, Layer, Offer
from archline.languages.typescript.tool_configs.nuxt_modules import Addition, additions_in
from archline.languages.typescript.tool_configs.values import (
    Text,
    Value,
    absolute,
    items,
    member,
    place_of,
    texts,
)

NAMES = tuple(f"nuxt.config.{suffix}" for suffix in ("ts", "js", "mjs", "mts", "cjs", "cts"))
# If `app/` has any of these, it holds the sources. Nuxt 3 keeps only some options there.
_SIGNS_OF_SOURCES = (
    "app.vue",
    "App.vue",
    "components",
    "composables",
    "layouts",
    "pages",
    "plugins",
    "utils",
)


def stack(view: View, folder: str) -> tuple[Layer, ...]:
    """The application in this folder and all its layers. The earlier override the later."""
    folders = [folder]
    for each in folders:
        folders += [base for base in view.memo(_layer, each).bases if base not in folders]
    return tuple(view.memo(_layer, each) for each in folders)


def aliases(view: View, folder: str) -> Iterator[Alias]:
    layer = view.memo(_layer, folder)
    places = {"~": layer.sources, "@": layer.sources, "~~": folder, "@@": folder}
    places |= {"#shared": join(folder, "shared"), "#server": layer.server or folder}
    places |= {f"#layers/{basename(base)}": base for base in layer.bases}
    for name, place in places.items():
        yield Alias(name, Fit.FOLDER, absolute(place))
    yield from generated(view, folder)


def generated(view: View, folder: str) -> Iterator[Alias]:
    """The modules that Nuxt's build makes, unless the package gives one of their names a meaning."""
    own = {key.partition("/")[0] for key in view.memo(package_json.load, folder).imports}
    for name in ("#app", "#build", "#components", "#imports", "#internal", "#vue-router"):
        if name not in own:
            yield Alias(name, Fit.FOLDER, f"nuxt:{name}")


def config_in(view: View, folder: str) -> str | None:
    return next(filter(view.is_file, (join(folder, name) for name in NAMES)), None)


def _layer(view: View, folder: str) -> Layer:
    evaluator, path = Evaluator(view, folder), config_in(view, folder)
    config = evaluator.exported(evaluator.script(path), "default") if path else None
    has_app = not set(view.children(join(folder, "app"))).isdisjoint(_SIGNS_OF_SOURCES)
    default = join(folder, "app") if has_app else folder
    sources = next(_places(folder, folder, folder, member(config, "srcDir")), default)

    def places(start: str, *keys: str) -> list[str]:
        return list(_places(folder, sources, start, member(config, *keys)))

    servers = (*places(folder, "serverDir"), *filter(view.is_folder, [join(sources, "server")]))
    server = next(iter(servers), join(folder, "server"))
    shared = [join(folder, "shared/utils"), join(folder, "shared/types")]
    scanned = [join(sources, "composables"), join(sources, "utils"), *shared]
    if "@pinia/nuxt" in _named(member(config, "modules")):
        scanned += places(folder, "pinia", "storesDirs") or [join(sources, "stores")]
    added = _Added(folder, sources)
    for addition in _in_options(config, path or folder):
        added.add(addition)
    for module in dict.fromkeys(filter(None, [path, *_own_modules(view, folder, sources, config)])):
        for addition in additions_in(evaluator, module):
            added.add(addition)
    return Layer(
        folder,
        sources,
        server,
        tuple(_bases(view, folder, member(config, "extends"))),
        tuple(added.component_folders),
        () if member(config, "imports", "scan") is False else (*scanned, *added.scanned[False]),
        (join(server, "utils/**"), *shared, *added.scanned[True]),
        tuple(added.offered[False]),
        tuple(added.offered[True]),
        tuple(added.components),
        tuple((path or folder, where) for where in dict.fromkeys(added.computed)),
        member(config, "imports", "autoImport") is not False,
    )


def _places(folder: str, sources: str, start: str, value: Value) -> Iterator[str]:
    starts = {"~": sources, "@": sources, "~~": folder, "@@": folder}
    for written in texts(value):
        first, _, rest = written.partition("/")
        place = place_of(starts[first], rest) if first in starts else place_of(start, written)
        if place is not None:
            yield place


def _named(entries: Value) -> list[str]:
    """An entry of `modules` or `extends` is a name, or a list of a name and its options."""
    return [name for entry in items(entries) for name in texts(items(entry)[:1])]


def _bases(view: View, folder: str, extended: Value) -> Iterator[str]:
    local = join(folder, "layers")
    places: list[str | None] = [join(local, name) for name in reversed(view.children(local))]
    for name in _named(extended):
        is_path = name.startswith((".", "/"))
        places.append(place_of(folder, name) if is_path else package_json.find(view, folder, name))
    for place in places:
        place = parent(place) if place and basename(place) in NAMES else place
        if place is not None and config_in(view, place):
            yield place


def _own_modules(view: View, folder: str, sources: str, config: Value) -> Iterator[str | None]:
    """The files of those that lie in `modules/`, and of the listed ones that are in the workspace."""
    tops = join(folder, "modules"), join(sources, "modules")
    places = [join(top, name) for top in tops for name in view.children(top)]
    for name in _named(member(config, "modules")):
        if _is_path(name):
            places += _places(folder, sources, folder, Text(name))
        elif (package := package_json.find(view, folder, name)) is not None:
            places.append(package)
    for place in places:
        files = (any_file(view, each) for each in (place, join(place, "index"), join(place, "src/module")))
        yield next(filter(None, files), None)


def _is_path(written: str) -> bool:
    return written.startswith((".", "/", "~", "@/", "@@/"))


def _in_options(config: Value, path: str) -> Iterator[Addition]:
    """The options that do what a module's calls do."""
    kinds = {"dirs": "ImportsDir", "imports": "Imports", "presets": "ImportsSources"}
    for is_for_server, options in enumerate((member(config, "imports"), member(config, "nitro", "imports"))):
        for key, value in options.items() if isinstance(options, dict) else ():
            for each in items(value) if key in kinds else ():
                yield Addition(kinds[key], each, path, bool(is_for_server))
    option = member(config, "components")
    listed = option.get("dirs") if isinstance(option, dict) and "path" not in option else option
    if listed is None or listed is True:
        listed = [Text(name) for name in ("components/islands", "components/global", "components")]
    for each in items(listed) if listed is not False else ():
        yield Addition("ComponentsDir", each, path)


class _Added:
    """Gathers a layer's additions. The tables are by whether they are for the server."""

    def __init__(self, folder: str, sources: str) -> None:
        self.scanned: dict[bool, list[str]] = {False: [], True: []}
        self.offered: dict[bool, list[Offer]] = {False: [], True: []}
        self.component_folders: list[ComponentFolder] = []
        self.components: list[Offer] = []
        self.computed: list[str] = []
        self._folder, self._sources = folder, sources

    def add(self, addition: Addition) -> None:
        kind, value, where, is_for_server = addition
        source = member(value, "from") or member(value, "filePath") or member(value, "path")
        source = source or member(value, "glob") or value
        if isinstance(source, Text) and not kind.endswith("Dir") and not _is_path(source.value):
            return  # It is a library's.
        if not isinstance(source, Text) or _has_computed_name(value):
            self.computed.append(where)
            return
        start = self._folder if is_for_server else self._sources
        for place in _places(self._folder, self._sources, start, source):
            if kind == "ImportsDir":
                self.scanned[is_for_server].append(place)
            elif kind == "ComponentsDir":
                prefix, names_by_path = "".join(texts(member(value, "prefix"))), member(value, "pathPrefix")
                self.component_folders.append(ComponentFolder(place, prefix, names_by_path is not False))
            elif kind == "Component":
                self.components += (Offer(name, place) for name in texts(member(value, "name")))
            else:
                entries = items(member(value, "imports")) if kind == "ImportsSources" else [value]
                self.offered[is_for_server] += (offer for each in entries for offer in _offer(each, place))


def _has_computed_name(value: Value) -> bool:
    keys = ("name", "as", "prefix", "imports")
    return isinstance(value, dict) and any(None in items(value[key]) for key in keys if key in value)


def _offer(entry: Value, place: str) -> Iterator[Offer]:
    """From a name, a list of a name and its alias, or an object with `name` and `as`."""
    names = texts([entry.get("name"), entry.get("as")] if isinstance(entry, dict) else entry)[:2]
    if names:
        yield Offer(names[-1], place, names[0])
