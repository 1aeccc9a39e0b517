"""See the architecture of your code while you edit it."""

VERSION = "0.2.0"
