"""The steps of moving declarations: what leaves, whether it may, and the text of both files."""
