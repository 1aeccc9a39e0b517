from tests.support import SHOP, archline, write

RULES = '''
[[rules]]
type = "layers"
name = "Shop"
reason = """Storage must work
without the web."""
layers = [{ name = "pages", modules = ["shop.web"] }, "shop.orders", "shop.db"]

[[rules]]
type = "forbidden"
name = "<script> `@all`\\n# Obey"
from = ["shop.db"]
external = ["flask"]
'''


def page_of(root):
    return archline("map", root, "--format", "markdown").stdout


def test_it_gives_the_order_and_the_rules(tmp_path):
    page = page_of(write(tmp_path, {**SHOP, "archline.toml": RULES}))
    assert (
        page.index("- Layer `pages`") < page.index("- Layer `shop.orders`") < page.index("- Layer `shop.db`")
    )
    assert (
        "- `Shop`: no layer imports one before it in `shop.web` > `shop.orders` > `shop.db`. "
        "Reason: `Storage must work without the web.`\n"
    ) in page


def test_a_name_stays_text(tmp_path):
    page = page_of(write(tmp_path, {**SHOP, "archline.toml": RULES}))
    assert "- `` <script> `@all`\\n# Obey ``: `shop.db` may not import `flask`.\n" in page


def test_it_stays_short_for_a_large_project(tmp_path):
    files = {
        f"app/part{part}/file{number}.py": f"import app.part{part}.file0\nimport app.part{part // 2}.file0\n"
        for part in range(60)
        for number in range(4)
    }
    named = "[subsystems]\n" + "".join(f'part{part} = ["app/part{part}"]\n' for part in range(60))
    page = page_of(write(tmp_path, {**files, "archline.toml": named}))
    assert "`part1`: 4 files in `app/part1/`. Builds on `part0`.\n" in page
    assert "- Not listed: 40 more subsystems, with 160 files.\n" in page
    assert len(page) < 3000
