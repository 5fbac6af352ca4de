# docs_src/ is itself a workspace: the plugin renders it, with the pages that the hooks add.
site_name: TeaParty
docs_dir: docs_src
theme:
  name: material
hooks:
  - hooks/protocol.py
  - hooks/reference.py
plugins:
  - teaparty:
      workspace: docs_src
      seat: public
watch:
  - hooks
  - teaparty_site/starter
