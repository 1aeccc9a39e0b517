"""Settings and declared rules as values, and their readers."""
