"""One package per language, behind one protocol."""
