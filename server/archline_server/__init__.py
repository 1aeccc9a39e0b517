"""The language server. It speaks the protocol and leaves the analysis to the API."""
