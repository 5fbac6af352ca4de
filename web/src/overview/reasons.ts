/** The panel that says why a cell is as it is. */
import { type Child, element, findingItem, mark, quiet, span } from "./elements";
import { type Column, countRead, hiddenPassages, type Row, type Rule, reach, reads } from "./model";
import { state } from "./state";
import { words } from "./words";

const MOST_EXCEPTIONS = 8;

export function reasons(row: Row, redraw: () => void): Child[] {
  const column = state.columns.find(({ name }) => name === state.chosen?.column);
  const sites = state.columns.filter(({ kind }) => kind === "seat" || kind === "public");
  const members =
    column?.kind === "group" ? sites.filter(({ name }) => column.members.includes(name)) : [];
  const findings = state.findings?.filter(({ path }) => path === row.path) ?? [];
  const onclick = () => {
    state.chosen = undefined;
    redraw();
  };
  return [
    element("button", { className: "close", ariaLabel: words.close, onclick }, "×"),
    element("h2", {}, row.name),
    row.path.includes("/") && quiet(row.path),
    column &&
      element(
        "ul",
        { className: "standing" },
        ...[column, ...members].map((one) => standing(row, one)),
      ),
    ...section(
      row.isFolder ? words.folderRule : words.because,
      "rules",
      row.verdict.because.map(ruleItem),
    ),
    ...section(words.exceptions, "exceptions", column ? exceptions(row, column, redraw) : []),
    ...section(
      words.openAs,
      "sites",
      row.isFolder ? [] : sites.map(({ name }) => openLink(row, name)),
    ),
    ...section(
      words.findings,
      "findings",
      findings.map((found) => findingItem(found, element("code", {}, `:${found.line}`))),
    ),
  ];
}

const section = (title: string, className: string, items: Child[]): Child[] =>
  items.length ? [element("h3", {}, title), element("ul", { className }, ...items)] : [];

function standing(row: Row, column: Column): HTMLElement {
  const reached = reach(row.notes, column);
  const says = row.isFolder
    ? words.readsOf(countRead(row.notes, column), row.notes.length)
    : words.reach[reached];
  const isReader = reads(row, column.name);
  const routes = isReader ? row.verdict.through : row.verdict.deniedThrough;
  const route = Object.hasOwn(routes, column.name) ? routes[column.name]?.join(" › ") : "";
  const hidden = isReader ? hiddenPassages(row, column.name).map(({ line }) => line) : [];
  return element(
    "li",
    {},
    element(
      "p",
      {},
      mark(reached),
      element("b", {}, column.name),
      span("", says),
      isReader && row.verdict.owners.includes(column.name) && span("badge", words.owner),
    ),
    route && quiet(isReader ? words.through(route) : words.deniedThrough(route)),
    hidden.length > 0 && quiet(words.hiddenAt(hidden)),
    column.kind === "retired" && quiet(words.retired),
    !column.members.length && quiet(words.noMembers),
  );
}

const ruleItem = (rule: Rule) =>
  element(
    "li",
    { className: rule.kind },
    element("b", {}, words.rules[rule.kind] ?? rule.kind),
    element("p", { lang: "en" }, rule.says),
    element("code", {}, `${rule.path}:${rule.line}`),
  );

/** The notes of a folder that some member reads though the folder's rule says no, or the reverse. */
function exceptions(folder: Row, column: Column, redraw: () => void): HTMLElement[] {
  const differing = folder.notes.filter((note) =>
    column.members.some((seat) => reads(note, seat) !== reads(folder, seat)),
  );
  const items = differing.slice(0, MOST_EXCEPTIONS).map((note) => {
    const onclick = () => {
      state.chosen = { path: note.path, column: column.name };
      redraw();
    };
    const name = note.path.slice(folder.path.length).replace(/^\//, "");
    return element(
      "li",
      {},
      mark(reach([note], column)),
      element("button", { className: "link", onclick }, name),
    );
  });
  const left = differing.length - items.length;
  return left ? [...items, element("li", { className: "quiet" }, `+ ${words.notes(left)}`)] : items;
}

function openLink(row: Row, seat: string): HTMLElement {
  const isClosed = !reads(row, seat);
  const link = element(
    "a",
    {
      href: `/open?${new URLSearchParams({ seat, path: row.path })}`,
      target: "_blank",
      className: isClosed ? "closed" : "",
      title: isClosed ? words.homeOnly : "",
    },
    seat,
  );
  return element("li", {}, link);
}
