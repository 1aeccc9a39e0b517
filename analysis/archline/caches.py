"""Where we keep what can be made again."""

import os
from pathlib import Path


def cache_folder() -> Path:
    """`XDG_CACHE_HOME` is honoured on every system."""
    from platformdirs import user_cache_path

    chosen = os.environ.get("XDG_CACHE_HOME", "")
    return Path(chosen, "archline") if os.path.isabs(chosen) else user_cache_path("archline", appauthor=False)
