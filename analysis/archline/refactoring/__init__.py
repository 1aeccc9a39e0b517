"""Changes to code: moves, the cures for findings, and plans of them. Each is tried before it is offered."""
