- id: teaparty-check
  name: teaparty check
  description: Fail on a broken link or a leak in a TeaParty workspace.
  entry: teaparty check
  language: python
  pass_filenames: false
  always_run: true
