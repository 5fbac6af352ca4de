/** The elements of the search dialog. */
import { element, say } from "../site";
import { List } from "./list";

const button = (label: string, attributes: Record<string, string>) =>
  element("button", { type: "button", ...attributes }, label);
const hint = (keys: string, label: string) => element("span", {}, element("kbd", {}, keys), label);
const hasFacts = document.querySelector("[data-place=facts]") !== null;
const name = say("Search", "搜索");

export const input = element("input", {
  type: "text",
  role: "combobox",
  placeholder: hasFacts
    ? say("Search notes and facts", "搜索笔记和事实")
    : say("Search notes", "搜索笔记"),
  autocomplete: "off",
  autocapitalize: "off",
  spellcheck: "false",
  enterkeyhint: "go",
  "aria-label": name,
  "aria-autocomplete": "list",
  "aria-controls": "tp-search-list",
  "aria-expanded": "false",
});
export const list = new List(input);
export const pane = element("div", {
  class: "tp-search-preview",
  tabindex: "0",
  role: "group",
  "aria-label": say("Preview", "预览"),
});
export const status = element("span", { role: "status" });
export const close = button(say("Close", "关闭"), { class: "tp-search-close" });
export const kinds = [
  button(say("All", "全部"), { value: "" }),
  button(say("Notes", "笔记"), { value: "note" }),
  button(say("Facts", "事实"), { value: "fact" }),
];
export const fields = [
  button(say("+ Tag", "+ 标签"), { value: "tag" }),
  button(say("+ Folder", "+ 文件夹"), { value: "folder" }),
];
const advice = say(
  'Type a word or a whole question. Narrow it with "an exact phrase", -word, tag:, folder: or since:2026.',
  "输入关键词或完整的问题。可以用“完整短语”、-排除词、tag:、folder: 或 since:2026 缩小范围。",
);
export const scroller = element(
  "div",
  { class: "tp-search-results", tabindex: "0", role: "group", "aria-label": name },
  list.box,
  list.more,
  element("p", { class: "tp-search-advice" }, advice),
);
export const dialog = element(
  "dialog",
  { class: "tp-search", "aria-label": name },
  element("div", { class: "tp-search-field" }, input, close),
  element("div", { class: "tp-search-filters" }, ...(hasFacts ? kinds : []), ...fields, status),
  element("div", { class: "tp-search-panes" }, scroller, pane),
  element(
    "div",
    { class: "tp-search-keys", "aria-hidden": "true" },
    hint("↑ ↓", say("move", "选择")),
    hint("Enter", say("open", "打开")),
    hint("Esc", say("close", "关闭")),
  ),
);
