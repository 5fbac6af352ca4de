/** The listbox of results. It grows as the reader moves down it. */
import { element, say } from "../site";

export const AT_ONCE = 6;

/** Makes the rows of a range, and tells whether more may follow. */
export type Rows = (from: number, to: number) => Promise<{ made: HTMLElement[]; more: boolean }>;
export const NO_ROWS: Rows = async () => ({ made: [], more: false });

export class List {
  readonly box = element("div", {
    id: "tp-search-list",
    role: "listbox",
    "aria-label": say("Results", "搜索结果"),
  });
  readonly more = element(
    "button",
    { type: "button", class: "tp-search-more", hidden: "" },
    say("Show more", "显示更多"),
  );
  active: HTMLElement | undefined;
  /** Told of each newly selected row, and whether the reader chose it. */
  onSelect: (row: HTMLElement | undefined, chosen: boolean) => void = () => {};
  private rows = NO_ROWS;

  constructor(private readonly input: HTMLInputElement) {
    this.box.addEventListener("pointermove", ({ target }) => {
      const row = (target as Element).closest<HTMLElement>("[role=option]");
      if (row && row !== this.active) this.select(row);
    });
  }

  /** The old rows stay until the new are ready, and for good if these are no longer `wanted`. */
  async show(rows: Rows, wanted = () => true): Promise<void> {
    const { made, more } = await rows(0, AT_ONCE);
    if (!wanted()) return;
    this.rows = rows;
    this.box.replaceChildren();
    this.active = undefined;
    this.append(made, more);
    this.box.parentElement?.scrollTo(0, 0);
  }

  async grow(): Promise<void> {
    const { rows } = this;
    const from = this.box.childElementCount;
    const { made, more } = await rows(from, from + AT_ONCE);
    if (rows === this.rows && from === this.box.childElementCount) this.append(made, more);
  }

  async move(down: boolean): Promise<void> {
    if (down && !this.active?.nextElementSibling) await this.grow();
    const next = down ? this.active?.nextElementSibling : this.active?.previousElementSibling;
    if (!next) return;
    this.select(next as HTMLElement);
    next.scrollIntoView({ block: "nearest" });
  }

  private append(made: HTMLElement[], more: boolean): void {
    for (const row of made) {
      row.id = `tp-search-row-${this.box.childElementCount}`;
      row.setAttribute("role", "option");
      row.setAttribute("aria-selected", "false");
      this.box.append(row);
    }
    if (!this.active) this.select(made[0], false);
    this.box.hidden = !this.box.childElementCount;
    this.more.hidden = !more;
    this.input.setAttribute("aria-expanded", String(!this.box.hidden));
  }

  private select(row: HTMLElement | undefined, chosen = true): void {
    this.active?.setAttribute("aria-selected", "false");
    this.active = row;
    row?.setAttribute("aria-selected", "true");
    if (row) this.input.setAttribute("aria-activedescendant", row.id);
    else this.input.removeAttribute("aria-activedescendant");
    this.onSelect(row, chosen);
  }
}
