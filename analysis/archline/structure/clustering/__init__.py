"""Decompositions of a graph: the MQ search, and the subsystems that a maintainer would draw."""
