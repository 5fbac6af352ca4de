/** Sorting, a filter and pages for one result. */
import { element, say } from "../site";
import { type Order, Rows } from "./rows";

const PAGE_SIZES: Record<string, number> = { cards: 24, calendar: 3 };
const ROWS_A_PAGE = 50;
const FEW = 5; // rows, which are read faster than they are filtered

export function addControls(view: HTMLElement): void {
  const rows = new Rows(view);
  if (rows.count < 2) return;
  const size = PAGE_SIZES[view.dataset.layout ?? ""] ?? ROWS_A_PAGE;
  const label = say("Filter", "筛选");
  const filter = element("input", { type: "search", placeholder: label, "aria-label": label });
  const status = element("span", { role: "status" });
  const previous = element("button", { type: "button" }, say("Previous", "上一页"));
  const next = element("button", { type: "button" }, say("Next", "下一页"));
  let first = 0;

  function show(from: number): void {
    first = from;
    const matches = rows.show(filter.value, first, size);
    const range = `${first + 1}–${Math.min(first + size, matches)}`;
    const total = matches.toLocaleString("en");
    if (matches > size) status.textContent = say(`${range} of ${total}`, `${range}，共 ${total}`);
    else if (matches === rows.count) status.textContent = "";
    else status.textContent = say(`${total} of ${rows.count} match`, `${total} 条匹配`);
    previous.hidden = next.hidden = matches <= size;
    // Not `disabled`, which would drop the keyboard's focus at the last page.
    previous.setAttribute("aria-disabled", `${first === 0}`);
    next.setAttribute("aria-disabled", `${first + size >= matches}`);
    view.toggleAttribute("data-filtered", matches < rows.count);
  }

  function turn(button: HTMLElement, by: number): void {
    if (button.getAttribute("aria-disabled") === "true") return;
    show(first + by);
    if (view.getBoundingClientRect().top < 0) view.scrollIntoView();
  }

  function sort(order: Order | null): void {
    rows.sort(order);
    show(0);
  }

  previous.addEventListener("click", () => turn(previous, -size));
  next.addEventListener("click", () => turn(next, size));
  filter.addEventListener("input", () => show(0));
  sortByHeadings(view, sort);
  if (rows.count > Math.min(FEW, size)) {
    const columns: string[] = JSON.parse(view.dataset.columns ?? "[]");
    const menu = columns.length ? [sortMenu(columns, sort)] : [];
    view.querySelector(".tp-result__head")?.append(element("div", {}, ...menu, filter));
  }
  view.append(element("div", { class: "tp-result__pages" }, previous, status, next));
  show(0);
}

/** A heading sorts upwards, then downwards, and then gives back the query's own order. */
function sortByHeadings(view: HTMLElement, sort: (order: Order | null) => void): void {
  const headings = view.querySelectorAll<HTMLTableCellElement>(".tp-result__table > thead th");
  for (const heading of headings) {
    const button = element("button", { type: "button" }, ...heading.childNodes);
    heading.append(button);
    button.addEventListener("click", () => {
      const was = heading.getAttribute("aria-sort");
      for (const other of headings) other.removeAttribute("aria-sort");
      if (was === "descending") return sort(null);
      heading.setAttribute("aria-sort", was ? "descending" : "ascending");
      sort({ column: heading.cellIndex, descending: was !== null });
    });
  }
}

function sortMenu(columns: string[], sort: (order: Order | null) => void): HTMLElement {
  const label = say("Sort", "排序");
  const names = columns.flatMap((name) => [`${name} ↑`, `${name} ↓`]);
  const options = [label, ...names].map((name) => element("option", {}, name));
  const menu = element("select", { "aria-label": label }, ...options);
  menu.addEventListener("change", () => {
    const place = menu.selectedIndex - 1;
    sort(place < 0 ? null : { column: Math.floor(place / 2), descending: place % 2 === 1 });
  });
  return menu;
}
