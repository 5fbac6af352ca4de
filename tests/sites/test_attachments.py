"""Pictures lose what they do not show, and other files are streamed."""

import tracemalloc
from io import BytesIO

import pytest
from PIL import Image, ImageCms, PngImagePlugin
from support import files_in, public

from teaparty_site.access import views
from teaparty_site.preview.ranges import asked_range

PROFILE = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()


def photo(kind, secret="SECRET"):
    exif, text, out = Image.Exif(), PngImagePlugin.PngInfo(), BytesIO()
    exif[274], exif[270] = 6, secret
    text.add_text("mxfile", secret)
    extra = {"exif": exif, "xmp": secret.encode(), "comment": secret, "pnginfo": text}
    Image.radial_gradient("L").resize((40, 20)).convert("RGB").save(
        out, kind, icc_profile=PROFILE, **extra
    )
    return out.getvalue() + secret.encode()


def attached(site):
    return [data for path, data in site.items() if path.startswith("-/files/")]


@pytest.mark.parametrize("kind", ["jpeg", "png", "webp", "gif", "avif", "tiff"])
def test_only_the_owner_gets_a_pictures_metadata(town, kind):
    original = photo(kind)
    w = town({"a.md": public(f"![[p.{kind}]]"), f"p.{kind}": original})
    assert attached(w.site("k")) == [original]
    [clean] = attached(w.site("public"))
    assert b"SECRET" not in clean
    before, after = Image.open(BytesIO(original)), Image.open(BytesIO(clean))
    assert after.getexif().get(274) == before.getexif().get(274)
    assert after.info.get("icc_profile") == before.info.get("icc_profile")
    assert after.tobytes() == before.tobytes()


def test_metadata_does_not_move_an_address_and_the_checks_agree(town, tmp_path):
    w, out = town({"a.md": public("![[p.jpg]]"), "p.jpg": photo("jpeg")}), tmp_path / "out"
    first = w.site("public")
    w.write({"p.jpg": photo("jpeg", "another place")})
    assert w.site("public") == first
    assert w.run("verify").exit_code == 0
    w.run("build", "-o", out)
    check = "check", "--site", out / "public", "--seat", "public"
    assert w.run(*check).exit_code == 0
    next((out / "public/-/files").iterdir()).write_bytes((w.root / "p.jpg").read_bytes())
    assert "site-leak" in w.run(*check).output


def test_a_picture_that_cannot_be_cleaned_is_withheld(town):
    w = town({"a.md": public("![[p.jpg]]"), "p.jpg": photo("jpeg")[:200]})
    assert attached(w.site("k")) and not attached(w.site("public"))
    assert "withheld from public" in str(w.findings("bad-file")[0]).replace("home, ", "")


def test_an_svg_loses_hidden_layers_but_not_what_they_lend(town):
    svg = (
        '<svg xmlns="http://www.w3.org/2000/svg"><style>/*SECRET*/.off{display:none}</style><desc>SECRET</desc>'
        '<g style="display:none" id="SECRET"><text>SECRET</text><text id="a">lent</text></g>'
        '<text class="off">SECRET</text><use href="#a" data-name="SECRET"/></svg>'
    )
    w = town({"a.md": public("![[p.svg]]"), "p.svg": svg})
    [clean] = attached(w.site("public"))
    assert b"SECRET" not in clean and b"lent" in clean
    assert b"<text>SECRET" in attached(w.site("k"))[0]


@pytest.mark.parametrize("says", ["vanished", "cannot be read"])
def test_a_file_that_is_lost_or_locked_is_a_finding(town, tmp_path, monkeypatch, says):
    w, opener = town({"a.md": public("tea ![[p.png]]"), "p.png": photo("png")}), views.open_file

    def failing(place):
        if says != "vanished":
            raise PermissionError(13, "Permission denied")
        (w.root / "p.png").unlink(missing_ok=True)
        return opener(place)

    monkeypatch.setattr(views, "open_file", failing)
    assert says in w.run("build", "-o", tmp_path / "out").output
    assert "index.html" in files_in(tmp_path / "out/public")


def test_a_large_file_is_never_whole_in_memory(town):
    w = town({"a.md": public("![[v.mp4]]"), "v.mp4": bytes(30 << 20)})
    from teaparty_site.site.context import Site

    addresses = Site(w.view("public")).addresses
    tracemalloc.start()
    url, peak = addresses.file("v.mp4"), tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert url and peak < 10 << 20


def test_a_range_is_cut_to_the_file():
    asked = ["bytes=2-3", "bytes=8-", "bytes=-3", "bytes=5-99", "bytes=10-", "", "bytes=1-2,4-5"]
    parts = [range(2, 4), range(8, 10), range(7, 10), range(5, 10), range(0), None, None]
    assert [asked_range(header, 10) for header in asked] == parts
