"""The table reader and writer that the protocols share."""

from teaparty_site.notes.tables import append_row, find_table, read_tables, set_cells

TEXT = """# Plan
```
| Part | State |
|---|---|
```
Prose with a | bar.

| **Part** | Mine   | State (now) |
|:--|---|--:|
| P1 | a \\| b | waiting     |
<!-- | P9 | x | y | -->
| P2 | %% aside %% c | done |

After.
"""


def test_a_table_is_read_by_its_columns_names():
    [table] = read_tables(TEXT)
    assert (table.heading, table.line, list(table.faults())) == ("Plan", 8, [])
    assert [(row.line, table.get(row, ("我的", "mine"))) for row in table.rows] == [
        (10, "a | b"),
        (12, "c"),
    ]


def test_a_change_touches_one_cell_and_cannot_leave_it():
    table = find_table(TEXT, "part", "state")
    changed = set_cells(TEXT, table, table.rows[0], {"state": "active"})
    assert changed == TEXT.replace("waiting ", "active  ")
    added = append_row(TEXT, table, {"part": "P3", "state": "a|b\n%% c"})
    assert added == TEXT.replace("done |\n", "done |\n| P3 |  | a｜b &#37;% c |\n")


def test_a_malformed_table_says_where():
    [short, unruled] = read_tables("a | b\n--|--\n1 | 2 | 3\n\n| a | b |\n| 1 | 2 |")
    assert [line for table in (short, unruled) for line, _ in table.faults()] == [3, 5]


def test_a_comment_in_a_row_is_kept_and_its_bars_part_no_cells():
    text = "| a | b |\n|-|-|\n| 1 %% x|y %% | 2 <!-- why --> |\n"
    table = find_table(text, "a")
    assert set_cells(text, table, table.rows[0], {"b": "3"}) == text.replace("2", "3")
