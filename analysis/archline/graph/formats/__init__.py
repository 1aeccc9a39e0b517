"""Graphs, decompositions and labels as files, to and from other tools."""
