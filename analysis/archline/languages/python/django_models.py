"""Finds the file that defines a Django model, from a name such as `sites.Site`, as the app registry would."""

import re
from collections.abc import Iterable, Iterator
from posixpath import commonpath

from archline.graph.imports import Import, Link
from archline.graph.paths import ancestors, basename, is_within, join, parent
from archline.languages.protocol import COMPUTED, View
from archline.languages.python import resolution
from archline.languages.python.django_strings import SETTINGS, app_label_key, constant, setting_key
from archline.languages.python.import_targets import targets_of
from archline.languages.python.scanner import scan_imports

Model = tuple[str, str]  # Its file, and the name of its class.

_CLASS = re.compile(r"\n[ \t]*+class[ \t]++(\w++)[(\[]")
_CONFIG_FILES = ("apps.py", "apps/__init__.py", "app.py", "config.py", "__init__.py")
_CONFIG = re.compile(r"class \w++\([^)]*Config\b")
_LABEL = re.compile(r"""\n[ \t]++label[ \t]*+(?::[^=\n]++)?=[ \t]*+["'](\w++)["']""")
# A project may have a folder of such a name, and still mean Django's app.
_CONTRIB = frozenset({"admin", "auth", "contenttypes", "flatpages", "redirects", "sessions", "sites"})


def model_links(view: View, path: str, site: Import) -> list[Link]:
    """None for the model of an installed app, as a label does not tell which package that is."""
    label, _, name = site.module.rpartition(".")
    if label == SETTINGS and name.isupper():
        label, _, name = _setting(view, path, name).rpartition(".")
        if not label:
            return []
    if not label and name.lower() in view.memo(_classes, path):
        return []
    apps = view.memo(_apps)
    labels = [label] if label else _labels_around(apps, path)
    found = [model for each in labels for model in view.memo(_models_named, each, name.lower())]
    if model := _nearest(found, path):
        return [Link(site, resolution.module_name(view, model[0]), model[0], (model[1],))]
    is_own = any(each in apps and each not in _CONTRIB for each in labels)
    return [Link(site, site.module, None, unresolved=True)] if found or is_own else []


def _setting(view: View, path: str, name: str) -> str:
    """Its value in the nearest settings. Empty if none has it as a literal, or if they disagree."""
    given = [(file, view.memo(_value_in, file, name)) for file in view.providers(setting_key(name))]
    nearness = {each: len(commonpath((each[0], path))) for each in given if each[1]}
    values = {value for (_, value), near in nearness.items() if near == max(nearness.values())}
    return values.pop() if len(values) == 1 else ""


def _value_in(view: View, path: str, name: str) -> str:
    return constant(view.text(path) or "", name) or ""


def _apps(view: View) -> dict[str, tuple[str, ...]]:
    """The folders of the apps, by label."""
    packages = [parent(path) for path in view.named("__init__.py") if basename(parent(path)) == "models"]
    configured = [path for path in view.named("apps.py") if view.memo(_labels_in, path) is not None]
    apps: dict[str, tuple[str, ...]] = {}
    for folder in sorted(set(map(parent, (*view.named("models.py"), *packages, *configured)))):
        given = (view.memo(_labels_in, join(folder, name)) for name in _CONFIG_FILES)
        for label in next(filter(None, given), (basename(folder or view.root),)):
            apps[label] = (*apps.get(label, ()), folder)
    return apps


def _labels_in(view: View, path: str) -> tuple[str, ...] | None:
    """Those that a file sets. None if it configures no app."""
    text = (view.is_file(path) and view.text(path)) or ""
    return tuple(dict.fromkeys(_LABEL.findall(text))) if _CONFIG.search(text) else None


def _labels_around(apps: dict[str, tuple[str, ...]], path: str) -> list[str]:
    """Those of the innermost app that holds the file."""
    around = ([label for label in apps if folder in apps[label]] for folder in ancestors(path))
    return next(filter(None, around), [])


def _models_named(view: View, label: str, name: str) -> tuple[Model, ...]:
    """One from each app with the label. Failing that, those that give themselves the label."""
    found: list[Model] = []
    for app in view.memo(_apps).get(label, ()):
        own = _defining(view, view.memo(_models_module, app), name)
        found += (own or _defining(view, view.memo(_imported_by_models, app), name))[:1]
    return tuple(found or _defining(view, view.providers(app_label_key(label)), name))


def _defining(view: View, paths: Iterable[str], name: str) -> list[Model]:
    return [(path, classes[name]) for path in paths if name in (classes := view.memo(_classes, path))]


def _classes(view: View, path: str) -> dict[str, str]:
    """The classes that have a base, by their names in lower case, since Django ignores a model's case."""
    return {name.lower(): name for name in _CLASS.findall("\n" + (view.text(path) or ""))}


def _models_module(view: View, app: str) -> tuple[str, ...]:
    """The app's `models.py`, or the files of its `models` package, outermost first."""
    places = [join(app, "models.py"), join(app, "models")]
    for place in places:
        places += (join(place, child) for child in view.children(place) if child != "tests")
    return tuple(place for place in places if place.endswith(".py") and view.is_file(place))


def _imported_by_models(view: View, app: str) -> tuple[str, ...]:
    """The files of the app that load with its models, and so can define more of them."""
    paths = list(view.memo(_models_module, app))
    for path in paths:
        paths += (each for each in view.memo(_imported, path) if is_within(each, app) and each not in paths)
    return tuple(paths)


def _imported(view: View, path: str) -> tuple[str, ...]:
    def targets(site: Import) -> Iterator[str | None]:
        start = parent(path) if site.module.startswith(".") else scope
        return (each[1] for each in view.memo(targets_of, start, site.module, site.names))

    scope = view.memo(resolution.search_scope, parent(path), False)
    sites = [site for site in scan_imports(path, view.text(path) or "")[0] if site.module != COMPUTED]
    return tuple(dict.fromkeys(target for site in sites for target in targets(site) if target))


def _nearest(models: list[Model], path: str) -> Model | None:
    """Several projects in a workspace can have an app of one label. None if two are equally near."""
    nearness = {model: len(commonpath((model[0], path))) for model in models}
    nearest = [model for model in nearness if nearness[model] == max(nearness.values())]
    return nearest[0] if len(nearest) == 1 else None
