"""Java, from source or from the compiled classes of an archive."""
