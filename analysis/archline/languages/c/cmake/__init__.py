"""Reads CMake's files for include folders and for which sources are linked together. It runs nothing."""
