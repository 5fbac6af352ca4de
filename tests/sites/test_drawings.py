"""An Excalidraw note shows its exported picture, and never its data."""

import pytest
from support import Town, note, public

SVG = '<svg xmlns="http://www.w3.org/2000/svg"><text>{}</text></svg>'
WORDS = """==⚠  Switch to EXCALIDRAW VIEW in the MORE OPTIONS menu of this document. ⚠==

# Excalidraw Data
## Text Elements
kettle ^JT0EJxgg

## Embedded Files
81f90b6f538d: [[pasted.png]]

"""
DATA = '## Drawing\n```json\n{"type": "excalidraw", "text": "50%% rawdata"}\n```\n'


def drawing(data=f"%%\n{DATA}%%", header="visibility: public"):
    return note(f"excalidraw-plugin: parsed\n{header}", WORDS + data)


@pytest.mark.parametrize(
    "data", [f"%%\n{DATA}%%", DATA, "# Drawing\n```compressed-json\nrawdata\n\nrawdata"]
)
def test_a_drawing_keeps_its_words_and_loses_its_data(tmp_path, data):
    site = Town(tmp_path, {"plan.md": drawing(data)}).site("public")
    assert "kettle" in site.body("plan.md")
    assert "no exported picture" in site.body("plan.md")
    for raw in ("rawdata", "EXCALIDRAW VIEW", "JT0EJxgg", "81f90b", "Text Elements"):
        assert raw.lower() not in site.text.lower()


def test_a_page_and_an_embed_show_the_light_and_the_dark_picture(tmp_path):
    files = {
        "a.md": public("![[plan.excalidraw#^area=abc|300]]"),
        "plan.excalidraw.md": public(WORDS + DATA),
        "plan.excalidraw.svg": SVG.format("spare"),
        "plan.excalidraw.light.svg": SVG.format("noon"),
        "plan.excalidraw.dark.svg": SVG.format("night"),
    }
    site = Town(tmp_path, files).site("public")
    assert site.body("a.md").count('width="300"') == 2
    assert site.body("plan.excalidraw.md").count("<img") == 2
    assert "noon" in site.text and "night" in site.text and "spare" not in site.text


def test_a_picture_goes_only_where_its_drawing_goes(tmp_path):
    files = {
        "a.md": public("![[plan]]"),
        "plan.md": drawing(header="visibility: private"),
        "plan.svg": SVG.format("noon"),
    }
    town = Town(tmp_path, files)
    assert "noon" in town.site("k").text
    assert "noon" not in town.site("public").text


def test_check_names_a_drawing_that_has_no_picture(tmp_path):
    town = Town(tmp_path, {"bare.md": drawing(), "plan.md": drawing(), "plan.svg": SVG})
    assert [finding.path for finding in town.findings("not-shown")] == ["bare.md"]
