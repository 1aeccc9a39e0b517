"""Writes results for people and for programs."""
