"""Holds the manual together: its links lead somewhere, and the README leads to every page."""

import re
from collections import Counter
from urllib.parse import unquote, urlsplit

import pytest

from tests.support import REPOSITORY, write

README = REPOSITORY / "README.md"
PAGES = [README, *sorted((REPOSITORY / "docs").rglob("*.md"))]


def prose(page):
    return re.sub(r"(?ms)^```.*?^```$", "", page.read_text("utf-8"))


def anchors(page):
    """As GitHub makes them from the headings. It numbers a repeated heading."""
    headings = re.findall(r"(?m)^#+ (.+)", prose(page))
    slugs = Counter(re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings)
    return {f"{slug}-{n}" if n else slug for slug, count in slugs.items() for n in range(count)}


def relative_links(page):
    """Each as it is written, with the file and the anchor that it names."""
    for link in re.findall(r"\]\(([^)\s]+)", re.sub(r"`[^`\n]*`", "", prose(page))):
        url = urlsplit(link)
        if not url.scheme:
            yield link, (page.parent / unquote(url.path)).resolve() if url.path else page, url.fragment


def broken_links(page):
    return [
        link
        for link, target, anchor in relative_links(page)
        if not target.exists() or (anchor and anchor not in anchors(target))
    ]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.relative_to(REPOSITORY).as_posix())
def test_every_relative_link_resolves(page):
    assert broken_links(page) == []


def test_missing_files_and_anchors_are_noticed(tmp_path):
    good = "[a](b.md#c-and-c) [`b`](#top) [c](https://example.org/#x) `[d](code.md)`"
    bad = "![e](gone.png) [f](b.md#a-comment) [g](#gone)"
    write(tmp_path, {"a.md": f"# Top\n{good}\n{bad}\n", "b.md": "## `C` and C++\n```sh\n# A comment\n```\n"})
    assert broken_links(tmp_path / "a.md") == ["gone.png", "b.md#a-comment", "#gone"]


def test_every_page_is_listed_in_a_table_of_contents():
    contents = [README, REPOSITORY / "docs/methods/README.md"]
    listed = {target for page in contents for _, target, _ in relative_links(page)}
    assert set(PAGES) - listed == {README}
