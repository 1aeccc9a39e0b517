"""Tells a front why a first run is slow."""

from archline.structure.kernels import is_compiling

__all__ = ["is_compiling"]
