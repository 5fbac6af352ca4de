/** The theme's colours as WebGL needs them, and which node gets which. */
import { element, say } from "../site";
import { type Model, tally } from "./model";

const HUES = 10;
const KINDS = ["note", "tag", "subject", "fact"];

export type Palette = ReturnType<typeof readPalette>;

export function readPalette(host: HTMLElement) {
  const style = getComputedStyle(host);
  const pen = element("canvas").getContext("2d", { willReadFrequently: true });
  // Painting a pixel turns any CSS colour that a theme may use into the hex that Sigma reads.
  const read = (name: string, strength = 1): string => {
    if (!pen) return "#888888";
    for (const [layer, alpha] of [["bg", 1] as const, [name, strength] as const]) {
      pen.globalAlpha = alpha;
      pen.fillStyle = style.getPropertyValue(`--tp-${layer}`);
      pen.fillRect(0, 0, 1, 1);
    }
    const channels = [...pen.getImageData(0, 0, 1, 1).data.slice(0, 3)];
    return `#${channels.map((value) => value.toString(16).padStart(2, "0")).join("")}`;
  };
  return {
    font: style.getPropertyValue("--tp-font"),
    paper: read("bg"),
    text: read("text"),
    muted: read("muted"),
    accent: read("accent"),
    other: read("muted", 0.55),
    edge: read("muted", 0.3),
    haze: read("muted", 0.11),
    faded: read("muted", 0.14),
    near: read("accent", 0.5),
    hues: Array.from({ length: HUES }, (_, hue) => read(`graph-${hue}`)),
    tints: Array.from({ length: HUES }, (_, hue) => read(`graph-${hue}`, 0.24)),
  };
}

export function kindName(kind: string): string {
  const names = [
    say("Note", "笔记"),
    say("Tag", "标签"),
    say("Subject", "主题"),
    say("Fact", "事实"),
  ];
  return names[KINDS.indexOf(kind)] ?? kind;
}

export interface Colouring {
  hues: (number | undefined)[]; // by node; those with none are grey
  legend: { name: string; count: number; hue: number }[];
}

/** `projects` holds each project's folder and name. */
export function colouring(
  by: string,
  model: Model,
  communities: Int32Array,
  projects: [string, string][],
): Colouring {
  const owners = new Map(projects);
  const hubs = new Map<string, number>();
  const groups = model.nodes.map(({ id, kind }, place): string => {
    if (by === "kind") return kind;
    if (by === "community") {
      if ((communities[place] ?? -1) < 0) return "";
      const group = String(communities[place]);
      const hub = hubs.get(group);
      if (hub === undefined || model.at(place).length > model.at(hub).length)
        hubs.set(group, place);
      return group;
    }
    const source = kind === "fact" && model.at(place).find((tie) => tie.kinds.includes("source"));
    const path = source ? model.node(source.to).id : kind === "note" ? id : "";
    const folders = path.split("/").slice(0, -1);
    if (by === "folder") return folders[0] ?? "";
    while (folders.length && !owners.has(folders.join("/"))) folders.pop();
    return owners.get(folders.join("/")) ?? "";
  });
  const ranked = tally(groups.filter(Boolean));
  const largest = ranked.slice(0, HUES);
  // Communities stand apart in the picture, so they can share a hue without being confused.
  const coloured = by === "community" ? ranked : largest;
  const hueOf = new Map(
    coloured.map(([group], rank) => [group, by === "kind" ? KINDS.indexOf(group) : rank % HUES]),
  );
  const name = (group: string): string => {
    const hub = hubs.get(group);
    return by === "kind" ? kindName(group) : hub === undefined ? group : model.node(hub).title;
  };
  return {
    hues: groups.map((group) => hueOf.get(group)),
    legend: largest.map(([key, count]) => ({ name: name(key), count, hue: hueOf.get(key) ?? 0 })),
  };
}
