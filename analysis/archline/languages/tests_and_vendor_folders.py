"""The names of folders that hold tests, fixtures or copies of other projects, in every language.

Each language adds names of its own, in its `roles_and_suffixes.py`.
"""

TEST_FOLDERS = ("tests",)
VENDORED_FOLDERS = ("third_party",)

# Regular expressions for the folders of fixtures. The first says so wherever it is, and the last only among
# tests. Those between are also words for parts of a product.
ALWAYS_FIXTURES = r"__\w*(?:fixtures?|snapshots)__|test[-_]?(?:data|fixtures?)|.*\{\{.+\}\}.*"
PLAYGROUNDS = r"playgrounds?"
OFTEN_FIXTURES = r"fixtures?|templates?|template-.+"
TEST_INPUTS = r"(?:.+[-_])?(?:fixtures?|data|cases|inputs?|samples?|examples?|snapshots?)|resources(?:-.+)?"
