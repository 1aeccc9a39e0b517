"""What git's history says of the files: how often each changes, and which change together."""
