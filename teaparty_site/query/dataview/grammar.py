"""Dataview's grammar, for lark. `parser` turns what it matches into a `Query`."""

# Any letter or emoji of any script, but not the punctuation that a Chinese keyboard types.
_FOREIGN = r"[^\x00-\x7f\s，。；：！（）“”‘’]"
NAME = rf"(?:[A-Za-z_]|{_FOREIGN})(?:[\w-]|{_FOREIGN})*"
_END = rf"(?![\w-]|{_FOREIGN})"
_KEYWORDS = "table list task calendar from where flatten limit as"
_DAYS = "today|now|tomorrow|yesterday|[se]o[wmy]|(?:start|end)-of-(?:week|month|year)"

# The lexer tries only the terminals that can come next, so a field may be called `desc` or `task`.
# As in the plugin, `and` and `or` bind equally and are read from left to right.
GRAMMAR = rf"""
query: head [_FROM source] command*
head: _TABLE [WITHOUT_ID] (column ("," column)*)? -> table
    | _LIST [WITHOUT_ID] column? -> list
    | _TASK -> tasks
    | _CALENDAR column -> calendar
column: written [_AS (NAME | STRING)]
written: expression

command: _WHERE expression -> where
    | _SORT order ("," order)* -> sort
    | _GROUP_BY column -> group
    | _FLATTEN column -> flatten
    | _LIMIT expression -> limit
order: expression [DIRECTION]

?source: one_source | source (AND | OR) one_source -> joined_sources
?one_source: TAG -> tag_source
    | STRING -> path_source
    | LINK -> incoming_source
    | _OUTGOING "(" LINK ")" -> outgoing_source
    | ("-" | "!") one_source -> other_source
    | "(" source ")"

?expression: logic | PARAMETERS expression -> function
?logic: comparison | logic (AND | OR) comparison -> logical
?comparison: sum | comparison COMPARE sum -> binary
?sum: product | sum plus product -> binary
?product: unary | product TIMES unary -> binary
!plus: "+" | "-"
?unary: postfix | "!" unary -> negation | "-" unary -> negative
?postfix: atom
    | postfix "." NAME -> attribute
    | postfix "[" expression "]" -> index
?atom: NUMBER -> number
    | STRING -> string
    | (LINK | EMBED) -> link
    | (DATE | DURATION) -> shorthand
    | NAME -> name
    | NAME "(" _items? ")" -> call
    | "[" _items? "]" -> items
    | "{{" (pair ("," pair)*)? "}}" -> pairs
    | "(" expression ")"
_items: expression ("," expression)*
pair: (NAME | STRING) ":" expression

WITHOUT_ID.2: /without\s+id{_END}/i
_GROUP_BY.2: /group\s+by{_END}/i
_SORT.2: /sort(?=\s)/i
_OUTGOING: "outgoing"i
DIRECTION.2: /(?:asc|desc)(?:ending)?{_END}/i
AND.2: /and\b|&&?/i
OR.2: /or\b|\|\|?/i
COMPARE: /[<>!]=|[<>=]/
TIMES: /[*\/%]/
PARAMETERS.2: /\(\s*(?:{NAME}\s*(?:,\s*{NAME}\s*)*)?\)\s*=>/
DATE.2: /date\(\s*(?:{_DAYS}|\d{{4}}-\d\d[\dT:.+Z-]*)\s*\)/
DURATION.2: /dur\(\s*-?\d[\d.]*\s*[A-Za-z][A-Za-z\d\s,.]*\)/
EMBED.2: /!\[\[[^\[\]]*\]\]/
LINK.2: /\[\[[^\[\]]*\]\]/
TAG: /#(?:[\w\/-]|{_FOREIGN})+/
STRING: /"(?:[^"\\]|\\.)*"/s
NUMBER: /[0-9]+(?:\.[0-9]+)?/
NAME: /{NAME}/
COMMENT.3: /\/\/.*/
%ignore COMMENT
%ignore /\s+/
""" + "".join(f"_{word.upper()}.2: /{word}{_END}/i\n" for word in _KEYWORDS.split())
