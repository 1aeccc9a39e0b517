"""Puts files in layers."""
