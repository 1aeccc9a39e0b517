"""Whether a plan can help some files at all. That is known without loading a rewriter."""

from collections.abc import Iterable

from archline.languages.registry import language_of


def unrewritable_languages(paths: Iterable[str]) -> list[str]:
    """The names of these files' languages if none of them can be rewritten, or else nothing."""
    met = set(filter(None, map(language_of, paths)))
    return [] if any(each.has_rewriter for each in met) else sorted(each.name for each in met)
