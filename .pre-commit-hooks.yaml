# pre-commit builds the package from this repository, which needs Python 3.11+ and Node 20+ on PATH.
- id: teaparty-check
  name: teaparty check
  description: Fail on a broken link or a leak in a TeaParty workspace.
  entry: teaparty check
  language: python
  pass_filenames: false
  always_run: true
