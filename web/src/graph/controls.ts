/** The explorer's search boxes, filters and buttons. */
import { element, say } from "../site";
import { normalised } from "../text";
import { kindName } from "./colours";
import type { Model } from "./model";

/** With a `face`, even an empty one that CSS fills, the label is not written on it. */
export function button(label: string, act: () => void, face?: string): HTMLButtonElement {
  const named: Record<string, string> =
    face !== undefined ? { "aria-label": label, title: label } : {};
  const made = element("button", { type: "button", ...named }, face ?? label);
  made.addEventListener("click", act);
  return made;
}

export function relationName(kind: string): string {
  const names = new Map([
    ["link", "链接"],
    ["embed", "嵌入"],
    ["tag", "标签"],
    ["about", "关于"],
    ["source", "来源"],
    ["supersedes", "取代"],
    ["upstream", "上游"],
  ]);
  return say(kind, names.get(kind) ?? kind);
}

/** A combobox over the visible nodes. */
export function finder(id: string, label: string, model: Model, pick: (place: number) => void) {
  const input = element("input", {
    type: "text",
    role: "combobox",
    placeholder: label,
    autocomplete: "off",
    "aria-label": label,
    "aria-autocomplete": "list",
    "aria-controls": id,
    "aria-expanded": "false",
  });
  const list = element("ul", { id, role: "listbox", "aria-label": label, hidden: "" });
  let found: number[] = [];
  let active = 0;

  const show = (open: boolean) => {
    list.hidden = !open;
    input.setAttribute("aria-expanded", String(open));
    if (open && found.length) input.setAttribute("aria-activedescendant", `${id}-${active}`);
    else input.removeAttribute("aria-activedescendant");
    const options = found.map((place, row) => {
      const { title, kind, aliases = [] } = model.node(place);
      const has = (name: string) => normalised(name).includes(normalised(input.value).trim());
      const alias = has(title) ? undefined : aliases.find(has);
      const option = element(
        "li",
        { id: `${id}-${row}`, role: "option", "aria-selected": String(row === active) },
        element("span", {}, title),
        element("small", {}, model.distinction(place) || alias || kindName(kind)),
      );
      option.addEventListener("click", () => choose(place));
      return option;
    });
    const none = element("li", { role: "option", "aria-disabled": "true" });
    none.append(say("Nothing matches", "没有匹配的节点"));
    list.replaceChildren(...(options.length ? options : [none]));
  };
  const choose = (place: number) => {
    input.value = "";
    show(false);
    pick(place);
  };
  const search = () => {
    [found, active] = [model.search(input.value, 8), 0];
    show(input.value.trim() !== "");
  };

  input.addEventListener("input", (event) => (event as InputEvent).isComposing || search());
  input.addEventListener("compositionend", search);
  input.addEventListener("blur", () => show(false));
  list.addEventListener("mousedown", (event) => event.preventDefault()); // keep the focus
  input.addEventListener("keydown", (event) => {
    // Safari ends a composition before its Enter arrives; only the key code tells.
    if (event.isComposing || event.keyCode === 229 || list.hidden) return;
    const [place, step] = [found[active], { ArrowDown: 1, ArrowUp: -1 }[event.key]];
    if (event.key === "Enter" && place !== undefined) choose(place);
    else if (event.key === "Escape") show(false);
    else if (step && found.length) {
      active = (active + step + found.length) % found.length;
      show(true);
    } else return;
    event.preventDefault();
    event.stopPropagation();
  });
  return element("div", { class: "tp-explorer__finder" }, input, list);
}

/** A checkbox for each name. `changed` gets the names that are switched off. */
export function filter(
  title: string,
  counts: [string, number][],
  nameOf: (name: string) => string,
  changed: (hidden: string[]) => void,
) {
  const names = counts.map(([name]) => name);
  const boxes = names.map((value) => element("input", { type: "checkbox", value }));
  const chips = boxes.map((box, row) => {
    box.addEventListener("change", () => changed(names.filter((_, n) => !boxes[n]?.checked)));
    const [name, count] = [nameOf(box.value), counts[row]?.[1].toLocaleString() ?? ""];
    const label = element("label", {}, box, name, element("small", {}, count));
    const only = button(
      say(`Only this: ${name}`, `只看：${name}`),
      () => changed(names.filter((other) => other !== box.value)),
      say("only this", "只看"),
    );
    return element("span", {}, label, ...(names.length > 1 ? [only] : []));
  });
  const all = button(say("Show all", "全部显示"), () => changed([]));
  const legend = element("legend", {}, title);
  return {
    element: element("fieldset", { class: "tp-explorer__chips" }, legend, ...chips, all),
    show(hidden: Set<string>): void {
      for (const box of boxes) box.checked = !hidden.has(box.value);
      all.hidden = boxes.every((box) => box.checked);
    },
  };
}
