"""The map, as text, tables, diagrams and a page."""
