- id: archline
  name: archline check
  description: Report the imports that break the architecture.
  language: python
  entry: archline check
  # An edit to one file can break a chain that starts in another, so the whole project is checked.
  pass_filenames: false
  always_run: true
