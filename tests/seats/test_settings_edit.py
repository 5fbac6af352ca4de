import pytest

from teaparty_site.workspace.settings_edit import YamlEditor
from teaparty_site.workspace.yaml_nodes import Uneditable

# Each case is the text, a method with its arguments, and the result.
EDITS = [
    ("# mine\n", ("set", ["f", "a b", "deny"], ["x"]), '# mine\nf:\n  "a b": {deny: [x]}\n'),
    ("a: 1", ("set", ["b"], "2"), "a: 1\nb: 2"),
    ("A:  old  # why\n", ("set", ["a"], "new"), "A:  new  # why\n"),
    ("s:\n\tk: # me\n# z\nz: 1\n", ("set", ["s", "b"], None), "s:\n\tk: # me\n\tb:\n# z\nz: 1\n"),
    ("s:  # all\nz: 1\n", ("set", ["s", "b"], {"t": "B"}), "s:  # all\n  b: {t: B}\nz: 1\n"),
    ("s: {a: 1}\n", ("set", ["s", "b"], "2"), "s: {a: 1, b: 2}\n"),
    ("s: {a, b}\n", ("set", ["s", "a", "t"], "2"), "s: {a: {t: 2}, b}\n"),
    ("s:\n  a:\n    t: 1\n  b: # he\n", ("remove", ["s", "a"]), "s:\n  b: # he\n"),
    ("s:\n  a: 1 # why\n  b: 2\n", ("remove", ["s", "a"]), "s:\n  # why\n  b: 2\n"),
    ("s: {a: 1, b: 2}\n", ("remove", ["s", "b"]), "s: {a: 1}\n"),
    ("d:\n- p: x\n  s: y\n- p: z\n", ("remove", ["d", 0]), "d:\n- p: z\n"),
    ("d:\n- p: x\n  s: y\n", ("remove", ["d", 0, "p"]), "d:\n- s: y\n"),
    ("s: [a] # all\n", ("add_item", ["s"], "妈妈"), "s: [a, 妈妈] # all\n"),
    ("s: []\n", ("add_item", ["s"], "a"), "s: [a]\n"),
    ("s:\n- a # me\n\nz: 1\n", ("add_item", ["s"], "b"), "s:\n- a # me\n- b\n\nz: 1\n"),
    ("s: a, b\n", ("add_item", ["s"], "c"), "s: [a, b, c]\n"),
    ("s: [a, B, c]\n", ("remove_item", ["s"], "b"), "s: [a, c]\n"),
    ("s: [\n  a,\n  b,\n]\n", ("remove_item", ["s"], "a"), "s: [\n  b,\n]\n"),
    ("s: # all\n- a\nz: 1\n", ("remove_item", ["s"], "a"), "s: [] # all\nz: 1\n"),
    ('s: ["a", aa] # a\n', ("rename_item", ["s"], "a", "b"), 's: ["b", aa] # a\n'),
    ("owner: a\n", ("rename_item", ["owner"], "a", "b"), "owner: b\n"),
]


@pytest.mark.parametrize(("before", "edit", "after"), EDITS)
def test_an_edit_keeps_every_other_character(before, edit, after):
    editor = YamlEditor(before)
    getattr(editor, edit[0])(*edit[1:])
    assert editor.text == after


def test_an_edit_that_an_alias_would_carry_elsewhere_is_refused():
    editor = YamlEditor(text := "a: &both [x]\nb: *both\n")
    with pytest.raises(Uneditable):
        editor.add_item(["b"], "y")
    assert editor.text == text
