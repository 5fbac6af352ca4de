/** Joins the model, the picture and the controls. The address holds what is chosen. */
import { element, say, siteUrl } from "../site";
import { colouring, kindName } from "./colours";
import { button, filter, finder, relationName } from "./controls";
import { type Choose, nodeDetails, pathDetails } from "./details";
import { Drawing } from "./drawing";
import type { Layout, Question } from "./graph-layout.entry";
import { type GraphFile, Model, tally } from "./model";

export async function explore(host: HTMLElement, file: GraphFile): Promise<void> {
  const model = new Model(file);
  const projects: [string, string][] = JSON.parse(host.dataset.projects ?? "[]");
  const worker = new Worker(siteUrl("-/assets/core/graph-layout.js"), { type: "module" });
  const pairs = model.ties.map(({ from, to }): [number, number] => [from, to]);
  worker.postMessage({ count: model.nodes.length, pairs } satisfies Question);
  const first = await new Promise<Layout>((resolve, reject) => {
    worker.onmessage = ({ data }) => resolve(data);
    worker.onerror = reject;
  });

  const stage = element("div", {
    class: "tp-explorer__stage",
    tabindex: "0",
    role: "application",
    "aria-label": say("Graph. Arrows pan; + and - zoom.", "图谱。方向键平移，+ 和 - 缩放。"),
  });
  const status = element("p", { class: "tp-explorer__status", role: "status" });
  const details = element("section", { class: "tp-explorer__details", tabindex: "-1" });
  const legend = element("ul", { class: "tp-explorer__legend" });
  const colourBy = colourChoice(projects.length > 0);

  const choose: Choose = (node, to) => {
    const address = new URLSearchParams();
    if (node !== undefined) address.set("node", model.node(node).id);
    if (to !== undefined) address.set("to", model.node(to).id);
    if (location.hash.slice(1) === String(address)) return;
    history.pushState(null, "", `#${address}`);
    const hadFocus = details.contains(document.activeElement);
    update();
    if (hadFocus) (details.hidden ? stage : details).focus({ preventScroll: true });
    if (drawing.focus) drawing.frame();
  };

  const update = () => {
    const address = new URLSearchParams(location.hash.slice(1));
    const [node, to] = ["node", "to"].map((key) => model.places.get(address.get(key) ?? ""));
    if (node === undefined || !model.shows(node)) {
      drawing.focus = undefined;
      const missing = say("That node is not in this graph.", "图谱中没有这个节点。");
      details.replaceChildren(...(address.has("node") ? [element("p", {}, missing)] : []));
    } else if (to === undefined || to === node) {
      drawing.focus = { chosen: [node], lit: new Set([node, ...model.neighbours(node).keys()]) };
      details.replaceChildren(...nodeDetails(model, node, choose));
    } else {
      const path = model.path(node, to);
      const chosen = path.length ? path : [node, to];
      drawing.focus = { chosen, lit: new Set(chosen) };
      details.replaceChildren(...pathDetails(model, node, path, choose));
    }
    details.hidden = !details.hasChildNodes();
    const nodes = model.nodes.filter((_, place) => model.shows(place)).length.toLocaleString();
    const edges = model.ties.filter((tie) => model.kindsOf(tie).length).length.toLocaleString();
    status.textContent = say(`Nodes ${nodes} · Edges ${edges}`, `${nodes} 个节点 · ${edges} 条边`);
    drawing.paint();
  };

  const recolour = () => {
    const found = colouring(colourBy.value, model, first.communities, projects);
    drawing.hues = found.hues;
    legend.replaceChildren(
      ...found.legend.map(({ name, count, hue }) =>
        element(
          "li",
          { style: `--hue:var(--tp-graph-${hue})` },
          element("span", {}, name),
          element("small", {}, count.toLocaleString()),
        ),
      ),
    );
    update();
  };

  const zoom = element(
    "div",
    { class: "tp-explorer__zoom" },
    button(say("Zoom in", "放大"), () => drawing.zoom(1.6), "+"),
    button(say("Zoom out", "缩小"), () => drawing.zoom(1 / 1.6), "−"),
    button(say("Fit to view", "适应窗口"), () => drawing.frame(), ""),
  );
  const kinds = tally(model.nodes.map((node) => node.kind));
  const relations = tally(model.ties.flatMap((tie) => tie.kinds));
  const side = element(
    "div",
    { class: "tp-explorer__side" },
    details,
    filter(say("Kinds", "节点类型"), kinds, kindName, model.hiddenKinds, update),
    filter(say("Relations", "关系"), relations, relationName, model.hiddenRelations, update),
    element("label", { class: "tp-explorer__colour" }, say("Colour by", "着色方式"), colourBy),
    legend,
  );
  const search = finder("tp-graph-find", say("Find a node", "查找节点"), model, choose);
  const view = element("div", { class: "tp-explorer__view" }, stage, status, zoom);
  const app = element("div", { class: "tp-explorer__app" }, search, view, side);
  host.append(app);

  const drawing = new Drawing(stage, model, first.positions);
  const arrive = (settled: boolean) => {
    host.dataset.state = settled ? "settled" : "arranging";
    if (settled) worker.terminate();
    if (drawing.focus) requestAnimationFrame(() => drawing.frame());
  };
  worker.onmessage = ({ data }: MessageEvent<Layout>) => {
    drawing.move(data.positions);
    arrive(data.settled);
  };
  colourBy.addEventListener("change", recolour);
  addEventListener("hashchange", () => {
    update();
    drawing.frame();
  });
  app.addEventListener("keydown", (event) => {
    if (event.key === "Escape" && !event.isComposing) choose();
  });
  steer(stage, drawing);
  drawing.sigma.on("clickStage", () => choose());
  drawing.sigma.on("clickNode", ({ node, event }) => {
    const from = event.original.shiftKey ? drawing.focus?.chosen[0] : undefined;
    if (from === undefined) choose(Number(node));
    else choose(from, Number(node));
  });
  recolour();
  arrive(first.settled);
}

function colourChoice(hasProjects: boolean): HTMLSelectElement {
  const choices = Object.entries({
    community: say("Community", "按聚类"),
    ...(hasProjects ? { project: say("Project", "按项目") } : {}),
    folder: say("Folder", "按文件夹"),
    kind: say("Kind", "按类型"),
  });
  return element(
    "select",
    {},
    ...choices.map(([value, name]) => element("option", { value }, name)),
  );
}

function steer(stage: HTMLElement, drawing: Drawing): void {
  const keys: Record<string, () => void> = {
    ArrowLeft: () => drawing.pan(-1, 0),
    ArrowRight: () => drawing.pan(1, 0),
    ArrowUp: () => drawing.pan(0, 1),
    ArrowDown: () => drawing.pan(0, -1),
    "+": () => drawing.zoom(1.6),
    "=": () => drawing.zoom(1.6),
    "-": () => drawing.zoom(1 / 1.6),
    "0": () => drawing.frame(),
  };
  stage.addEventListener("keydown", (event) => {
    const act = keys[event.key];
    if (!act || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    act();
  });
}
