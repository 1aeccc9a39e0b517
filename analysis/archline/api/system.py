"""What a front needs from the machine, and shares with the library. It is quick to import."""

from archline.caches import cache_folder
from archline.graph.paths import ancestors, is_below, parent
from archline.workspace.processes import private_stdio, start_module

__all__ = ["ancestors", "cache_folder", "is_below", "parent", "private_stdio", "start_module"]
