"""The layer methods that work from centralities: a decision table, and three classifiers."""
