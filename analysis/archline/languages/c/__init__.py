"""C and C++, which share their headers and so are one language here."""
