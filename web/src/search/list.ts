/** The listbox of results. It grows as the reader moves down it. */
import { element, say } from "../site";
import type { Answer } from "./answers";

const AT_ONCE = 6;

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
  private rows: Answer["rows"] = [];

  constructor(private readonly input: HTMLInputElement) {
    this.box.addEventListener("pointermove", ({ target }) => {
      const row = (target as Element).closest<HTMLElement>("[role=option]");
      if (row) this.select(row);
    });
  }

  /** The old rows stay until the new are ready, and for good if these are no longer `wanted`. */
  async show(rows: Answer["rows"], wanted = () => true): Promise<void> {
    const made = await Promise.all(rows.slice(0, AT_ONCE).map((make) => make()));
    if (!wanted()) return;
    this.rows = rows;
    this.box.replaceChildren();
    this.append(made);
    this.select(made[0]);
    this.box.parentElement?.scrollTo(0, 0);
  }

  async grow(): Promise<void> {
    const { rows } = this;
    const from = this.box.childElementCount;
    const made = await Promise.all(rows.slice(from, from + AT_ONCE).map((make) => make()));
    if (rows === this.rows && from === this.box.childElementCount) this.append(made);
  }

  async move(down: boolean): Promise<void> {
    if (down && !this.active?.nextElementSibling) await this.grow();
    const next = down ? this.active?.nextElementSibling : this.active?.previousElementSibling;
    if (!next) return;
    this.select(next as HTMLElement);
    next.scrollIntoView({ block: "nearest" });
  }

  private append(made: HTMLElement[]): void {
    for (const row of made) {
      row.id = `tp-search-row-${this.box.childElementCount}`;
      row.setAttribute("role", "option");
      row.setAttribute("aria-selected", "false");
      this.box.append(row);
    }
    this.box.hidden = !this.rows.length;
    this.more.hidden = this.box.childElementCount >= this.rows.length;
    this.input.setAttribute("aria-expanded", String(this.rows.length > 0));
  }

  private select(row: HTMLElement | undefined): void {
    this.active?.setAttribute("aria-selected", "false");
    this.active = row;
    row?.setAttribute("aria-selected", "true");
    if (row) this.input.setAttribute("aria-activedescendant", row.id);
    else this.input.removeAttribute("aria-activedescendant");
  }
}
