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
# Drags the picture by one step a frame. Gives the time of each frame, and of the script in it.
DRAG = """async () => {
  const frame = requestAnimationFrame.bind(window), gaps = [];
  let script = 0;
  window.requestAnimationFrame = (draw) => frame((now) => {
    const start = performance.now();
    draw(now);
    script += performance.now() - start;
  });
  const send = (type, x) => document.querySelector(".sigma-mouse").dispatchEvent(
    new MouseEvent(type, { clientX: x, clientY: 400, bubbles: true, buttons: 1 }));
  send("mousedown", 400);
  for (let step = 1, last = await new Promise(frame); step <= 40; step++) {
    send("mousemove", 400 + 3 * step);
    const now = await new Promise(frame);
    gaps.push(now - last);
    last = now;
  }
  send("mouseup", 520);
  return [gaps, script / gaps.length];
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
        gaps, script = page.evaluate(DRAG)
        print(
            f"frame while dragging: median {statistics.median(gaps):.0f} ms, "
            f"worst {max(gaps):.0f} ms, script {script:.1f} ms"
        )
        for name, address in (("node", "#node=f0/n0.md"), ("path", "#node=f0/n0.md&to=f7/n47.md")):
            print(f"choosing a {name}: {page.evaluate(CHOOSE, address):.0f} ms")
        print(page.evaluate(RENDERER))
    host.stop()


if __name__ == "__main__":
    main()
