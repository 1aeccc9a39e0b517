"""The checks that cures and moves of declarations share."""
