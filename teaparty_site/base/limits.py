"""How much input we take. Past a limit comes a finding, never a slow or partial read."""

NOTE_BYTES = 10 * 1024 * 1024
ROW_BYTES = 1024 * 1024
YAML_BYTES = 256 * 1024
YAML_DEPTH = 32
YAML_VALUES = 50_000  # counted after aliases are expanded
EMBED_DEPTH = 6
EMBED_CHARACTERS = 2_000_000  # of embedded HTML on one page
EMBED_COUNT = 2_000  # on one page, nested ones included
