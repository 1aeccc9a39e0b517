import pytest


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch):
    """Git's personal settings are the test's own."""
    folder = tmp_path_factory.mktemp("home")
    (folder / ".gitconfig").write_text(
        '[protocol "file"]\nallow = always\n[uploadpack]\nallowFilter = true\n'
    )
    monkeypatch.setenv("HOME", str(folder))
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")
    for name in ("XDG_CONFIG_HOME", "GIT_CONFIG_GLOBAL"):
        monkeypatch.delenv(name, raising=False)
    return folder
