/** The chosen node or path in words, which is also the way through the graph by keyboard. */
import { element, say, siteUrl } from "../site";
import { DEEPEST } from "./address";
import { kindName } from "./colours";
import { button, finder, relationName } from "./controls";
import { isTyped, type Model, type Tie } from "./model";

export type Choose = (node?: number, to?: number) => void;

const AT_ONCE = 50;

export function nodeDetails(model: Model, place: number, choose: Choose, depth: Node): Node[] {
  const { title, kind, url } = model.node(place);
  const typed = (ties: Tie[]) => Number(ties.some((tie) => tie.kinds.some(isTyped)));
  const neighbours = [...model.neighbours(place)].sort(
    (a, b) => typed(b[1]) - typed(a[1]) || model.at(b[0]).length - model.at(a[0]).length,
  );
  const count = neighbours.length;
  const list = element("ul", { class: "tp-explorer__rows" });
  const extend = () => {
    const next = neighbours.splice(0, AT_ONCE);
    list.append(...next.map(([other, ties]) => row(model, other, place, ties, choose)));
    more.hidden = !neighbours.length;
  };
  const more = button(say("Show more", "显示更多"), extend);
  extend();
  const linked = say(`${count} connection${count === 1 ? "" : "s"}`, `${count} 个关联`);
  return [
    caption([kindName(kind), model.distinction(place), linked].filter(Boolean).join(" · "), () =>
      choose(),
    ),
    element("h2", {}, element("a", { href: siteUrl(url) }, title)),
    depth,
    finder("tp-graph-to", say("Find a path to…", "输入终点，查找路径"), model, (to) =>
      choose(place, to),
    ),
    list,
    more,
  ];
}

export function pathDetails(model: Model, from: number, path: number[], choose: Choose): Node[] {
  const steps = path.length - 1;
  const summary = path.length
    ? say(`Path of ${steps} step${steps === 1 ? "" : "s"}`, `路径共 ${steps} 步`)
    : say("No path joins these two with the present filters.", "在当前筛选下，两者之间没有路径。");
  const rows = path.map((place, step) => {
    const before = path[step - 1] ?? place;
    return row(model, place, before, model.neighbours(place).get(before) ?? [], choose);
  });
  return [
    caption(summary, () => choose(from)),
    element("ol", { class: "tp-explorer__rows tp-explorer__path" }, ...rows),
  ];
}

export function depthChoice(changed: (depth: number) => void) {
  const steps = Array.from({ length: DEEPEST }, (_, step) => element("option", {}, `${step + 1}`));
  const select = element("select", {}, ...steps);
  select.addEventListener("change", () => changed(Number(select.value)));
  const label = element("label", { class: "tp-explorer__colour" }, say("Depth", "层数"), select);
  return { label, select };
}

/** Stands for a chosen node that the reader has filtered out. */
export function filteredDetails(model: Model, place: number, showIt: () => void): Node[] {
  const { title, kind } = model.node(place);
  const reason = say(
    `“${title}” is filtered out, because “${kindName(kind)}” is switched off.`,
    `“${title}”已被筛掉，因为“${kindName(kind)}”未勾选。`,
  );
  return [element("p", {}, reason), button(say("Show it", "显示它"), showIt)];
}

function caption(text: string, close: () => void): HTMLElement {
  const closer = button(say("Close", "关闭"), close, "×");
  return element("p", { class: "tp-explorer__caption" }, element("span", {}, text), closer);
}

function row(model: Model, place: number, seenFrom: number, ties: Tie[], choose: Choose) {
  const ways = new Map<string, string>();
  for (const tie of ties) {
    for (const kind of model.kindsOf(tie)) {
      ways.set(kind, ways.has(kind) ? "↔" : tie.from === seenFrom ? "→" : "←");
    }
  }
  const how = [...ways].map(([kind, arrow]) => `${relationName(kind)} ${arrow}`).join(" ");
  const pick = button("", () => choose(place));
  pick.append(
    element("span", {}, model.node(place).title),
    element("small", {}, `${model.distinction(place)} ${how}`.trim()),
  );
  return element("li", {}, pick);
}
