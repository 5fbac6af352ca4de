"""Limits on input. Exceeding one gives a finding, never a slow or partial read."""

NOTE_BYTES = 10 * 1024 * 1024
NOTE_MARKS = 1_000_000  # line ends and characters that may be syntax, in one note
NESTING = 200  # quotations and lists opened on one line
TABLE_CELLS = 250_000  # in one note
HTML_DEPTH = 100  # open HTML tags of one name; deeper ones are dropped, and their text is kept
HIGHLIGHTED_CHARACTERS = 300_000  # of code in one note; the rest is shown without colour
TAG_CHARACTERS = 200
FOLDER_DEPTH = 40
ROW_BYTES = 1024 * 1024
YAML_BYTES = 256 * 1024
YAML_DEPTH = 32
YAML_VALUES = 50_000  # counted after aliases are expanded
EMBED_DEPTH = 6
EMBED_CHARACTERS = 2_000_000  # of embedded HTML on one page
EMBED_COUNT = 2_000  # on one page, nested ones included
PICTURE_BYTES = 64 * 1024 * 1024  # of a picture that is cleaned, which happens in memory
CANVAS_ITEMS = 5_000  # cards and arrows of one canvas
BASE_VIEWS = 100  # of one base; each may take the steps of a query
QUERY_STEPS = 2_000_000  # of one query: about one for each operation on each row
RESULT_ROWS = 10_000  # that a page shows of one result; it says how many are left out
RESULT_CHARACTERS = 10_000_000  # of all the results on one page, as HTML
