"""How large a commit may be, and still tell what belongs together."""

BULK = 50  # A commit of more files than this is a reformatting or the like, and says nothing of any of them.

# A commit to more files, or subsystems, is mostly a sweep such as a new lint. It couples no subsystems.
MOST_COUPLED_FILES, MOST_COUPLED_SUBSYSTEMS = 15, 5
