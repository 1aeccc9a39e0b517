"""What a front needs from the machine, and shares with the library. It is quick to import."""

from archline.caches import cache_folder
from archline.graph.paths import ancestors, is_below, parent
from archline.workspace.processes import private_stdio, start_module
from archline.writing import create_file, write_file

__all__ = [
    "ancestors",
    "cache_folder",
    "create_file",
    "is_below",
    "parent",
    "private_stdio",
    "start_module",
    "write_file",
]
