"""Reads `nuxt.config`: where an application and the layers that it extends keep their files."""

from collections.abc import Iterator

from msgspec import Struct

from archline.graph.paths import basename, join, parent
from archline.languages.protocol import View
from archline.languages.typescript import packages
from archline.languages.typescript.settings.alias import Alias, Fit
from archline.languages.typescript.settings.expressions import Evaluator
from archline.languages.typescript.settings.values import Value, absolute, items, member, place_of, texts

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


class ComponentFolder(Struct, frozen=True):
    path: str
    prefix: str = ""
    names_by_path: bool = True  # Whether the folders below it are a part of each component's name.


class Layer(Struct, frozen=True):
    """All are workspace paths."""

    folder: str
    sources: str
    server: str
    bases: tuple[str, ...]  # The layers that it extends.
    components: tuple[ComponentFolder, ...]
    # Folders, files or globs, whose exports are imported unasked.
    scanned: tuple[str, ...]
    scanned_for_server: tuple[str, ...]
    imports_unasked: bool  # If not, the names are still offered by `#imports`.


def stack(view: View, folder: str) -> tuple[Layer, ...]:
    """The application in this folder and all its layers. The earlier override the later."""
    folders = [folder]
    for each in folders:
        folders += [base for base in view.memo(_layer, each).bases if base not in folders]
    return tuple(view.memo(_layer, each) for each in folders)


def aliases(view: View, folder: str) -> Iterator[Alias]:
    layer = view.memo(_layer, folder)
    places = {"~": layer.sources, "@": layer.sources, "~~": folder, "@@": folder}
    places |= {"#shared": join(folder, "shared"), "#server": layer.server}
    places |= {f"#layers/{basename(base)}": base for base in layer.bases}
    for name, place in places.items():
        yield Alias(name, Fit.FOLDER, absolute(place))
    yield from generated(view, folder)


def generated(view: View, folder: str) -> Iterator[Alias]:
    """The modules that Nuxt's build makes, unless the package gives one of their names a meaning."""
    own = {key.partition("/")[0] for key in view.memo(packages.load, folder).imports}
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
    scanned = [
        join(sources, "composables"),
        join(sources, "utils"),
        *shared,
        *places(sources, "imports", "dirs"),
    ]
    if "@pinia/nuxt" in _named(member(config, "modules")):
        scanned += places(folder, "pinia", "storesDirs") or [join(sources, "stores")]
    return Layer(
        folder,
        sources,
        server,
        tuple(_bases(view, folder, member(config, "extends"))),
        tuple(_component_folders(folder, sources, member(config, "components"))),
        () if member(config, "imports", "scan") is False else tuple(scanned),
        (join(server, "utils/**"), *shared, *places(folder, "nitro", "imports", "dirs")),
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
        places.append(place_of(folder, name) if is_path else packages.find(view, folder, name))
    for place in places:
        place = parent(place) if place and basename(place) in NAMES else place
        if place is not None and config_in(view, place):
            yield place


def _component_folders(folder: str, sources: str, option: Value) -> Iterator[ComponentFolder]:
    listed = option.get("dirs") if isinstance(option, dict) and "path" not in option else option
    if listed is None or listed is True:
        for name in ("components/islands", "components/global", "components"):
            yield ComponentFolder(join(sources, name))
    for entry in items(listed):
        for place in _places(folder, sources, sources, member(entry, "path") or entry):
            prefix = "".join(texts(member(entry, "prefix")))
            yield ComponentFolder(place, prefix, member(entry, "pathPrefix") is not False)
