"""Which way is up: the only code that builds, weighs and orders the graphs of siblings.

The layers, the inferred findings, the map's marks, `init` and the ties of `cuts` all read this one order.
"""
