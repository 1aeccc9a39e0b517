"""Kotlin, which shares its packages and its builds with Java."""
