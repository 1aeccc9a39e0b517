"""Finds `import-fails`, by working out the order in which files load. See docs/methods/load-order.md."""
