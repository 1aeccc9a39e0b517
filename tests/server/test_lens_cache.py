from archline import read_graph
from archline_server.lens_cache import load_lenses, save_lenses
from tests.support import SHOP, write


def test_lenses_are_recalled_unless_the_cache_is_damaged(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    root = write(tmp_path / "project", SHOP)
    assert load_lenses(root / "shop") == {}
    save_lenses(root / "shop", "shop", read_graph(root).architecture(), ("layer",))
    (title,) = load_lenses(root / "shop")["web/pages.py"].values()
    assert title.startswith("upper layer")
    (file,) = (tmp_path / "cache").rglob("lenses/*")
    file.write_bytes(file.read_bytes().replace(b"upper", b"lower"))
    assert load_lenses(root / "shop") == {}
