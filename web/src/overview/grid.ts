/** The table of folders and notes against groups and seats. */
import { element, mark, quiet, span } from "./elements";
import { type Column, countRead, type Row, reach } from "./model";
import { filterTest, PAGE_SIZE, state } from "./state";
import { words } from "./words";

interface Line {
  row: Row;
  depth: number;
  isOpen: boolean;
  notes: Row[];
}

export function grid(redraw: () => void): HTMLElement[] {
  const lines = visibleLines();
  if (!lines.length) return [quiet(words.nothing)];
  const flagged = new Set(state.findings?.map((finding) => finding.path));
  const body = lines
    .slice(0, state.limit)
    .map((line) =>
      element(
        "tr",
        { className: line.row.isFolder ? "folder" : "note" },
        heading(line, flagged, redraw),
        ...state.columns.map((column) => cell(line, column, redraw)),
      ),
    );
  const table = element("table", { onkeydown: moveFocus }, head(), element("tbody", {}, ...body));
  // One stop for the Tab key; arrow keys reach the rest.
  const stop = table.querySelector<HTMLElement>(".chosen") ?? table.querySelector("button");
  if (stop) stop.tabIndex = 0;
  return [table, ...moreButton(lines.length, redraw)];
}

export function moreButton(total: number, redraw: () => void): HTMLElement[] {
  const onclick = () => {
    state.limit += PAGE_SIZE;
    redraw();
  };
  const left = total - state.limit;
  return left > 0
    ? [element("button", { id: "more", className: "control", onclick }, words.more(left))]
    : [];
}

function visibleLines(): Line[] {
  const root = state.rows.get("");
  const reader = state.columns.find((column) => column.name === state.readBy);
  const matches = filterTest();
  const kept = new Set(
    root?.notes.filter((note) => matches(note.path) && (!reader || countRead([note], reader))),
  );
  const linesFrom = (row: Row, depth: number): Line[] => {
    const notes = row.notes.filter((note) => kept.has(note));
    if (!notes.length) return [];
    const isOpen = !depth || state.toggled.has(row.path) !== Boolean(state.filter.trim());
    const below = isOpen ? row.children.flatMap((child) => linesFrom(child, depth + 1)) : [];
    return [{ row, depth, isOpen, notes }, ...below];
  };
  return root ? linesFrom(root, 0) : [];
}

function head(): HTMLElement {
  const kinds = [...new Set(state.columns.map((column) => column.kind))].map((kind) => {
    const colSpan = state.columns.filter((column) => column.kind === kind).length;
    return element("th", { colSpan, className: "first" }, words.kinds[kind]);
  });
  const names = state.columns.map((column) =>
    element(
      "th",
      { scope: "col", className: classOf(column), title: column.members.join(", ") },
      span("", column.name),
    ),
  );
  return element(
    "thead",
    {},
    element(
      "tr",
      { className: "kinds" },
      element("th", { rowSpan: 2, className: "corner" }, words.rows),
      ...kinds,
    ),
    element("tr", { className: "names" }, ...names),
  );
}

function classOf(column: Column): string {
  const isFirst = state.columns.find((other) => other.kind === column.kind) === column;
  return isFirst ? `${column.kind} first` : column.kind;
}

function heading(
  { row, depth, isOpen, notes }: Line,
  flagged: Set<string>,
  redraw: () => void,
): HTMLElement {
  const folds = row.isFolder && depth > 0;
  const onclick = () => {
    if (!folds) state.chosen = { path: row.path };
    else if (!state.toggled.delete(row.path)) state.toggled.add(row.path);
    redraw();
  };
  const button = element(
    "button",
    {
      id: `row:${row.path}`,
      tabIndex: -1,
      title: row.path,
      ariaExpanded: folds ? String(isOpen) : null,
      onclick,
    },
    span("name", row.isFolder ? row.name : row.name.replace(/\.md$/i, "")),
    row.isFolder && span("quiet", String(notes.length)),
    row.verdict.inDoubt && span("badge error", words.withheld),
    notes.some((note) => flagged.has(note.path)) &&
      element("span", { className: "flag", title: words.findings }, "!"),
  );
  button.style.setProperty("--depth", String(Math.max(depth - 1, 0)));
  return element("th", { scope: "row" }, button);
}

function cell({ row, notes }: Line, column: Column, redraw: () => void): HTMLElement {
  const reached = reach(notes, column);
  const count = row.isFolder ? countRead(notes, column) : 0;
  const isChosen = state.chosen?.path === row.path && state.chosen.column === column.name;
  const button = element(
    "button",
    {
      id: `cell:${column.name}:${row.path}`,
      className: isChosen ? "chosen" : "",
      tabIndex: -1,
      title: `${row.name}, ${column.name}: ${words.reach[reached]}${count ? `, ${words.notes(count)}` : ""}`,
      onclick: () => {
        state.chosen = { path: row.path, column: column.name };
        redraw();
      },
    },
    count ? span(`count ${reached}`, String(count)) : mark(reached),
  );
  button.ariaLabel = button.title;
  return element("td", { className: classOf(column) }, button);
}

const STEPS: Record<string, [number, number]> = {
  ArrowUp: [-1, 0],
  ArrowDown: [1, 0],
  ArrowLeft: [0, -1],
  ArrowRight: [0, 1],
};

function moveFocus(event: KeyboardEvent): void {
  const step = STEPS[event.key];
  const from = (event.target as Element).closest<HTMLTableCellElement>("td, th");
  const row = from?.closest("tr");
  if (!step || !from || !row) return;
  event.preventDefault();
  const to =
    row.closest("tbody")?.rows[row.sectionRowIndex + step[0]]?.cells[from.cellIndex + step[1]];
  to?.querySelector("button")?.focus();
}
