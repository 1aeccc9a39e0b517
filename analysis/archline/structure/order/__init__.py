"""Which way is up: the only code that builds and orders the graphs of siblings."""
