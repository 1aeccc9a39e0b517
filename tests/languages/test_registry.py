"""What the rest of the project asks of the languages, without naming one."""

from zipfile import ZipFile

import pytest

from archline.errors import ArchlineError
from archline.graph.imports import Link
from archline.languages.file_names import outside_packages
from archline.languages.registry import is_archive, read_archive, reader_of


@pytest.mark.parametrize(
    ("path", "text", "hint"),
    [
        ("shop/cart.py", "from db import Row\n", "not used in this file"),
        ("shop/__init__.py", "from db import Row\n", "re-exported"),
        ("shop/cart.ts", "import { Row } from './db'\n", None),
        ("shop/Cart.java", "import db.Row;\nclass Cart {}\n", None),
        ("shop/cart.c", '#include "db.h"\n', None),
    ],
)
def test_every_reader_answers_for_a_cut_hint(path, text, hint):
    reader = reader_of(path)
    (site,) = reader.scan(path, text).imports
    assert reader.cut_hint(path, text, [Link(site, "db", "db", ("Row",))]) == hint


def test_the_folder_outside_packages_is_above_the_outermost_one(tmp_path):
    inner = tmp_path / "src/shop/data/tables"
    inner.mkdir(parents=True)
    assert outside_packages(inner) == inner
    (inner / "__init__.py").touch()
    (tmp_path / "src/shop/__init__.py").touch()
    assert outside_packages(inner) == tmp_path / "src"


def test_an_archive_goes_to_the_language_that_claims_its_suffix(tmp_path):
    path = tmp_path / "shop.JAR"
    with ZipFile(path, "w") as archive:
        archive.writestr("Cart.java", "")
    assert is_archive(path)
    assert not is_archive(tmp_path / "shop.zip")
    with pytest.raises(ArchlineError, match="holds no compiled classes"):
        read_archive(path)
