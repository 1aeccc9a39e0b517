"""Projects for the tests of the map, and what it makes of them."""

from itertools import pairwise

from archline import read_graph
from archline.graph.formats.tables import csv_text
from archline.report.map.overview import snapshot_overview
from archline.report.map.page import snapshot_data
from tests.support import SHOP, write

LAYERS = """
[importlinter]
root_package = shop
[importlinter:contract:layers]
name = Tiers
type = layers
layers =
    shop.web
    shop.orders
    shop.db
"""
DECLARED = SHOP | {".importlinter": LAYERS}
BROKEN = DECLARED | {"shop/db/session.py": "import os\n\nfrom shop.web.style import COLOUR\n"}
TANGLED = DECLARED | {
    "shop/web/style.py": 'COLOUR = "red"\n\n\ndef styled(text):\n    return f"<b>{text}</b>"\n',
    "shop/db/session.py": "from shop.web.style import COLOUR\n\nprint(COLOUR)\n",
    "shop/orders/tax.py": "from shop.db import rows\nfrom shop.orders.basket import CURRENCY\n\n"
    "print(CURRENCY, rows)\n",
    "shop/orders/basket.py": 'CURRENCY = "EUR"\n\n\ndef total(prices):\n    from shop.orders import tax\n\n'
    "    return tax.added(sum(prices)), CURRENCY\n\n\nclass Basket: ...\n",
}

HOSTILE = [
    '"><img src=x onerror=alert(1)>',
    "</script><script>alert(2)</script><!--",
    "%%{init: {}}%% `a` **b** $$c$$ fa:fa-car",
    "a\\N &amp; #35; \x1b[31m\u202e",
    "__proto__",
    "end",
]


def plugins(count):
    """A small core, and many alike folders above it."""
    files = {
        "app/core/base.py": "",
        "app/core/events.py": "from app.core import base\n",
        "app/core/state.py": "from app.core import base, events\n",
    }
    for number in range(count):
        folder = f"app/plugins/p{number:03}"
        files[f"{folder}/__init__.py"] = "from . import device, sensor\n"
        files[f"{folder}/sensor.py"] = "from . import device, const\nfrom app.core import state\n"
        files[f"{folder}/device.py"] = "from . import const\nfrom app.core import base\n"
        files[f"{folder}/const.py"] = ""
    return files


def graph_file(folder, edges):
    return write(folder, {"graph.csv": csv_text([("source", "target"), *edges])}) / "graph.csv"


def chain(names):
    return list(pairwise(names))


def overview(path):
    return snapshot_overview(read_graph(path))


def data_of(path):
    return snapshot_data(read_graph(path)) | {"name": "demo"}
