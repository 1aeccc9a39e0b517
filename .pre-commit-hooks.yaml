- id: archline
  name: archline check
  description: Report the imports that break the architecture.
  language: python
  entry: archline check
  # An edit to one file can break a chain that starts in another, so the whole project is checked.
  pass_filenames: false
  always_run: true
  # Without this, a hook that always runs is also run for the commit message and on each checkout.
  stages: [pre-commit, pre-merge-commit, pre-push, manual]
  minimum_pre_commit_version: "3.2.0"
