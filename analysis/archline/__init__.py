"""See the architecture of your code while you edit it."""
