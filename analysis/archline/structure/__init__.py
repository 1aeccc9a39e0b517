"""Clusters, centrality, layers, cuts and similarity: pure functions of a graph."""
