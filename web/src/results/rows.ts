/** The rows of one result: their order, and which of them are shown. */

export interface Order {
  column: number;
  descending: boolean;
}

interface Row {
  element: HTMLElement;
  words: string;
}

const collator = new Intl.Collator(document.documentElement.lang || undefined, { numeric: true });

export class Rows {
  /** Each group's rows are kept in the query's own order. */
  private readonly groups: { element: HTMLElement; rows: Row[]; sorted: Row[] }[];
  readonly count: number;

  constructor(view: HTMLElement) {
    this.groups = [...view.querySelectorAll<HTMLElement>(".tp-group")].map((group) => {
      const label = group.querySelector(":scope > .tp-group__head")?.textContent ?? "";
      const rows = [...group.querySelectorAll<HTMLElement>("[data-row]")].map((element) => {
        const parts = [...element.childNodes].map((part) => part.textContent);
        return { element, words: folded([label.replace(/[\d,]+$/, ""), ...parts].join(" ")) };
      });
      return { element: group, rows, sorted: rows };
    });
    this.count = this.groups.reduce((sum, group) => sum + group.rows.length, 0);
  }

  /** Rows are sorted within their groups. Empty cells come last in both directions. */
  sort(order: Order | null): void {
    for (const group of this.groups) {
      const last = group.sorted.at(-1)?.element;
      const end = document.createComment("");
      last?.after(end);
      group.sorted = order ? sortedBy(group.rows, order) : group.rows;
      for (const row of group.sorted) end.before(row.element);
      end.remove();
    }
  }

  /** Shows one page of the rows that hold every word of `filter`, and says how many do. */
  show(filter: string, first: number, size: number): number {
    const wanted = folded(filter).split(/\s+/);
    let matches = 0;
    for (const group of this.groups) {
      group.element.hidden = true;
      for (const [place, { element, words }] of group.sorted.entries()) {
        const number = wanted.every((word) => words.includes(word)) ? matches++ : -1;
        element.hidden = number < first || number >= first + size;
        if (element.hidden) continue;
        group.element.hidden = false;
        if (element.matches("ol > li")) element.setAttribute("value", `${place + 1}`);
      }
    }
    return matches;
  }
}

function folded(text: string): string {
  return text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
}

function sortedBy(rows: Row[], { column, descending }: Order): Row[] {
  const keyed = rows.map((row) => ({ row, key: keyOf(row.element, column) }));
  keyed.sort(({ key: a }, { key: b }) => {
    if (a === "" || b === "") return Number(a === "") - Number(b === "");
    return compare(a, b) * (descending ? -1 : 1);
  });
  return keyed.map(({ row }) => row);
}

function keyOf(row: HTMLElement, column: number): number | string {
  const cell =
    row instanceof HTMLTableRowElement
      ? row.cells[column]
      : row.querySelector<HTMLElement>(`[data-column="${column}"]`);
  return cell?.dataset.sort ? Number(cell.dataset.sort) : (cell?.textContent.trim() ?? "");
}

function compare(a: number | string, b: number | string): number {
  if (typeof a === "number") return typeof b === "number" ? a - b : -1;
  return typeof b === "number" ? 1 : collator.compare(a, b);
}
