"""See the architecture of your code while you edit it."""

VERSION = "0.1.0"
