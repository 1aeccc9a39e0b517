"""Works out the architecture: subsystems, layers and centralities, from a project's files."""
