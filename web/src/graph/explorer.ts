/** Joins the model, the picture and the controls. The address holds what is chosen. */
import type { MouseCoords } from "sigma/types";
import { element, say, siteUrl } from "../site";
import { addressWith, type Choice, readChoice } from "./address";
import { MOST_DRAWN, neighbourhood } from "./closeup";
import { colouring, kindName } from "./colours";
import { button, filter, finder, relationName } from "./controls";
import { type Choose, depthChoice, filteredDetails, nodeDetails, pathDetails } from "./details";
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

  const depth = depthChoice((depth) => adjust({ depth }));

  /** A new node or path is a step in the browser's history; a filter is not. */
  const choose: Choose = (node, to) => {
    const idOf = (place?: number) => (place === undefined ? undefined : model.node(place).id);
    const address = addressWith({ node: idOf(node), to: idOf(to) });
    if (location.hash.slice(1) === address) return;
    history.pushState(null, "", `#${address}`);
    const hadFocus = details.contains(document.activeElement);
    update();
    if (hadFocus) (details.hidden ? stage : details).focus({ preventScroll: true });
  };
  const adjust = (change: Partial<Choice>) => {
    history.replaceState(null, "", `#${addressWith(change)}`);
    update();
    if (change.depth) depth.select.focus({ preventScroll: true });
  };

  const update = () => {
    const [choice, before] = [readChoice(), drawing.focus?.chosen[0]];
    model.hiddenKinds = new Set(choice.hiddenKinds);
    model.hiddenRelations = new Set(choice.hiddenRelations);
    kinds.show(model.hiddenKinds);
    relations.show(model.hiddenRelations);
    colourBy.value = choice.colour;
    colourBy.value ||= "community";
    depth.select.value = String(choice.depth);
    recolour();
    const focus = describe(choice);
    details.hidden = !details.hasChildNodes();
    drawing.show(focus);
    if (focus) drawing.fit();
    else if (before !== undefined) drawing.centreOn(before);
    const nodes = model.nodes.filter((_, place) => model.shows(place)).length.toLocaleString();
    const edges = model.ties.filter((tie) => model.kindsOf(tie).length).length.toLocaleString();
    status.textContent =
      focus?.reached.size === MOST_DRAWN
        ? say(`The nearest ${MOST_DRAWN} nodes`, `最近的 ${MOST_DRAWN} 个节点`)
        : focus
          ? say(
              `Nodes ${focus.reached.size} of ${nodes}`,
              `${focus.reached.size} / ${nodes} 个节点`,
            )
          : say(`Nodes ${nodes} · Edges ${edges}`, `${nodes} 个节点 · ${edges} 条边`);
  };

  /** Fills the panel, and gives what the picture is to show. */
  const describe = (choice: Choice) => {
    const [node, to] = [choice.node, choice.to].map((id) => model.places.get(id ?? ""));
    const filtered = [node, to].find((place) => place !== undefined && !model.shows(place));
    if (node === undefined) {
      const missing = say("That node is not in this graph.", "图谱中没有这个节点。");
      details.replaceChildren(...(choice.node ? [element("p", {}, missing)] : []));
    } else if (filtered !== undefined) {
      const hiddenKinds = choice.hiddenKinds.filter((kind) => kind !== model.node(filtered).kind);
      details.replaceChildren(...filteredDetails(model, filtered, () => adjust({ hiddenKinds })));
    } else if (to === undefined || to === node) {
      details.replaceChildren(...nodeDetails(model, node, choose, depth.label));
      return neighbourhood(model, node, choice.depth);
    } else {
      const path = model.path(node, to);
      details.replaceChildren(...pathDetails(model, node, path, choose));
      const chosen = path.length ? path : [node, to];
      const reached = new Map(chosen.map((place, step) => [place, path[step - 1] ?? place]));
      return { chosen, reached };
    }
    return undefined;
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
  };

  const zoom = element(
    "div",
    { class: "tp-explorer__zoom" },
    button(say("Zoom in", "放大"), () => drawing.zoom(1.6), "+"),
    button(say("Zoom out", "缩小"), () => drawing.zoom(1 / 1.6), "−"),
    button(say("Fit to view", "适应窗口"), () => drawing.fit(), ""),
  );
  const kinds = filter(
    say("Kinds", "节点类型"),
    tally(model.nodes.map((node) => node.kind)),
    kindName,
    (hiddenKinds) => adjust({ hiddenKinds }),
  );
  const relations = filter(
    say("Relations", "关系"),
    tally(model.ties.flatMap((tie) => tie.kinds)),
    relationName,
    (hiddenRelations) => adjust({ hiddenRelations }),
  );
  const side = element(
    "div",
    { class: "tp-explorer__side" },
    details,
    kinds.element,
    relations.element,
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
  };
  worker.onmessage = ({ data }: MessageEvent<Layout>) => {
    drawing.move(data.positions);
    arrive(data.settled);
  };
  colourBy.addEventListener("change", () => adjust({ colour: colourBy.value }));
  addEventListener("hashchange", update);
  app.addEventListener("keydown", (event) => {
    if (event.key === "Escape" && !event.isComposing) choose();
  });
  steer(stage, drawing);
  follow(drawing, model, choose);
  update();
  arrive(first.settled);
}

function follow(drawing: Drawing, model: Model, choose: Choose): void {
  // The first click of a double click moves its node, so the second may land anywhere.
  let clicked: number | undefined;
  drawing.sigma.on("clickStage", () => {
    clicked = undefined;
  });
  drawing.sigma.on("clickNode", ({ node, event }) => {
    clicked = Number(node);
    const from = event.original.shiftKey ? drawing.focus?.chosen[0] : undefined;
    if (from === undefined) choose(clicked);
    else choose(from, clicked);
  });
  for (const name of ["doubleClickNode", "doubleClickStage"] as const) {
    drawing.sigma.on(name, ({ event }: { event: MouseCoords }) => {
      if (clicked === undefined) return;
      event.preventSigmaDefault();
      location.assign(siteUrl(model.node(clicked).url));
    });
  }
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
    "0": () => drawing.fit(),
  };
  stage.addEventListener("keydown", (event) => {
    const act = keys[event.key];
    if (!act || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    act();
  });
}
