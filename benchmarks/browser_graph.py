"""Time the graph explorer in Chromium, and the local graph, on a made-up vault.

Usage: python benchmarks/browser_graph.py [--notes N] [--screenshot FILE]
Notes stand in 40 folders. Each has three links, mostly to the early notes of its own folder.
"""

import argparse
import random
import shutil
import statistics
import sys
import tempfile
import time
from pathlib import Path

from playwright.sync_api import sync_playwright

from teaparty_site.site.context import Site
from teaparty_site.site.emit import site_files
from teaparty_site.site.pages.graph import local_graph

TESTS = Path(__file__).parent.parent / "tests"
FOLDERS = 40

RENDERER = """() => {
  const gl = document.createElement("canvas").getContext("webgl2");
  return gl.getParameter(gl.getExtension("WEBGL_debug_renderer_info").UNMASKED_RENDERER_WEBGL);
}"""
# Makes a gesture of one step a frame. Gives the time of each frame, and the longest in the
# second after it, when the picture is drawn anew.
GESTURE = """async (zoom) => {
  const frame = () => new Promise(requestAnimationFrame).then(() => performance.now());
  const send = (type, x) => document.querySelector(".sigma-mouse").dispatchEvent(
    new WheelEvent(type, { clientX: x, clientY: 400, deltaY: -120, bubbles: true, buttons: 1 }));
  const during = [], after = [];
  let last = await frame();
  const time = async (gaps) => { const now = await frame(); gaps.push(now - last); last = now; };
  if (!zoom) send("mousedown", 400);
  for (let step = 1; step <= 60; step++) {
    if (!zoom) send("mousemove", 400 + 3 * step);
    else if (step % 15 === 1) send("wheel", 600);
    await time(during);
  }
  if (!zoom) send("mouseup", 580);
  for (const end = last + 1000; last < end; ) await time(after);
  return [during, Math.max(...after)];
}"""
CHOOSE = """(address) => {
  history.replaceState(null, "", address);
  const start = performance.now();
  dispatchEvent(new Event("hashchange"));
  return performance.now() - start;
}"""


def made_up(count: int) -> dict[str, str]:
    chance, notes = random.Random(1), {}
    for note in range(count):
        near = (
            note % FOLDERS if chance.random() < 0.9 else chance.randrange(FOLDERS) for _ in "123"
        )
        targets = (int(count // FOLDERS * chance.random() ** 2) * FOLDERS + f for f in near)
        notes[f"f{note % FOLDERS}/n{note}.md"] = " ".join(f"[[n{target}]]" for target in targets)
    return notes


def main() -> None:
    sys.path += [str(TESTS), str(TESTS / "browser")]
    from hosting import Host
    from support import Town

    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--notes", type=int, default=10_000)
    parser.add_argument("--screenshot", type=Path)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        site = Site(Town(Path(folder), made_up(options.notes)).view("k"))
        wanted = ("_headers", "404.html", "graph.json", "-/graph/", "-/assets/", "-/navigation")
        files = {path: make() for path, make in site_files(site).items() if path.startswith(wanted)}
    start = time.process_time()
    size = sum(len(local_graph(site, note)) for note in site.view.notes.values())
    each = (time.process_time() - start) / options.notes
    print(f"local graph: {each * 1e6:.0f} µs and {size // options.notes} characters a note")
    print(f"{len(site.knowledge.nodes)} nodes, {len(site.knowledge.edges)} edges")

    host = Host(files, "/")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=shutil.which("chromium"), args=["--enable-unsafe-swiftshader"]
        )
        page = browser.new_page(viewport={"width": 1440, "height": 900})
        page.set_default_timeout(300_000)
        page.goto(host.url + "-/graph/")
        for name, selector in (
            ("first picture", ".sigma-mouse"),
            ("settled", "[data-state=settled]"),
        ):
            page.wait_for_selector(selector)
            print(f"{name}: {page.evaluate('performance.now()') / 1000:.1f} s", flush=True)
        page.screenshot(path=options.screenshot)  # also waits for the last frame
        for name in ("dragging", "zooming"):
            gaps, redraw = page.evaluate(GESTURE, name == "zooming")
            print(
                f"frame while {name}: median {statistics.median(gaps):.0f} ms, "
                f"worst {max(gaps):.0f} ms; redrawn at rest in {redraw:.0f} ms"
            )
        for name, address in (("node", "#node=f0/n0.md"), ("path", "#node=f0/n0.md&to=f7/n47.md")):
            print(f"choosing a {name}: {page.evaluate(CHOOSE, address):.0f} ms")
        print(page.evaluate(RENDERER))
    host.stop()


if __name__ == "__main__":
    main()
