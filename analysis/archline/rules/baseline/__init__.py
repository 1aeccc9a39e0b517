"""The baseline: the findings that a team has accepted."""
