"""Rust: crates, their trees of modules, and the paths that lead through those."""
