"""Goes from a specifier to the file that it names, and from a file to the specifier that should name it."""
