"""One module for each question that a snapshot answers, named after its command."""
