import pytest

from archline.languages.file_names import is_fixture


@pytest.mark.parametrize(
    "path",
    [
        "playground/broken/tsconfig.json",
        "packages/create/template-plain/package.json",
        "tests/fixtures/invalid/pyproject.toml",
        "src/parser/__tests__/fixtures/a.js",
        "src/parser/__fixtures__/a.js",
        "src/parser/testdata/a.c",
        "core/src/test/resources/broken/pom.xml",
        "tests/lint/data/bad_encoding.py",
        "{{cookiecutter.name}}/pyproject.toml",
    ],
)
def test_inputs_of_tests_and_templates_are_fixtures(path):
    assert is_fixture(path)


@pytest.mark.parametrize(
    "path",
    [
        "tsconfig.json",
        "tests/test_orders.py",
        "tests/fixtures.py",
        "tests/tsconfig.json",
        "core/src/test/java/OrderTest.java",
        "src/components/templates/Page.tsx",
        "src/fixtures/league.ts",
        "shop/data/rows.py",
    ],
)
def test_the_code_of_tests_and_of_the_product_is_not(path):
    assert not is_fixture(path)
