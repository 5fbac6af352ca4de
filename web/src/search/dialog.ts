/** The search dialog's behaviour. The ranking code and the index load only once it is open. */
import { say } from "../site";
import type { Answer } from "./answers";
import { close, dialog, fields, input, kinds, list, pane, scroller, status } from "./layout";
import { NO_ROWS } from "./list";
import { parse, withoutKind, written } from "./query";

export const LANDING = "#tp:match=";
const PAUSE = 120; // milliseconds: a word typed in one go downloads one set of excerpts

let turn = 0; // searches begun; only the last is shown
let edits = 0; // times that the reader changed the query
let timer: number | undefined;
let composing = false;
let settled = Promise.resolve();
let pressed = Promise.resolve();

export function openSearch(): void {
  if (!dialog.isConnected) wire();
  if (!dialog.open) dialog.showModal();
  if (!input.value) update();
  input.select();
  input.focus();
}

function ask(typed: string): void {
  input.value = typed;
  input.focus();
  update();
}

function update(): void {
  clearTimeout(timer);
  timer = undefined;
  const typed = input.value;
  const mine = ++turn;
  const { filters } = parse(typed);
  const kind = filters.find(({ field, wanted }) => field === "kind" && wanted)?.value ?? "";
  for (const button of kinds) {
    button.setAttribute("aria-pressed", String(button.value === kind));
  }
  dialog.dataset.state = "busy";
  settled = search(typed, () => mine === turn);
}

async function search(typed: string, wanted: () => boolean): Promise<void> {
  const show = async ({ rows, summary }: Answer) => {
    if (wanted()) await list.show(rows, wanted);
    if (!wanted()) return;
    status.textContent = summary;
    dialog.dataset.state = "ready";
  };
  try {
    await (await import("./answers")).respond(typed, show);
  } catch {
    const summary = say(
      "Search could not load. Type to try again, or reload the page.",
      "搜索未能加载，请重新输入或刷新页面。",
    );
    await show({ summary, rows: NO_ROWS });
  }
}

function schedule(): void {
  clearTimeout(timer);
  turn++;
  edits++;
  dialog.dataset.state = "busy";
  timer = setTimeout(update, PAUSE);
}

/** Keys wait for the results of what was typed before them, and then act in their order. */
function onKey(event: KeyboardEvent): void {
  // Safari ends a composition before the key that ended it arrives, and marks that key 229.
  if (composing || event.isComposing || event.keyCode === 229) return;
  if (!["ArrowDown", "ArrowUp", "Enter"].includes(event.key)) return;
  event.preventDefault();
  if (timer !== undefined) update();
  const meant = edits;
  pressed = pressed
    .then(() => settled)
    .then(() => (dialog.open && edits === meant ? obey(event) : undefined))
    .catch(update);
}

async function obey({ key, ctrlKey, metaKey }: KeyboardEvent): Promise<void> {
  const row = list.active;
  if (key !== "Enter") await list.move(key === "ArrowDown");
  else if (row instanceof HTMLAnchorElement && (ctrlKey || metaKey)) {
    window.open(aimed(row), "_blank", "noopener");
  } else row?.click();
}

/** Adds the match to a result's link. Until it is followed, the link is the note's plain address. */
function aimed(link: HTMLAnchorElement): string {
  if (link.dataset.match) link.hash = LANDING + link.dataset.match;
  return link.href;
}

function previewRow(row: HTMLElement | undefined, chosen: boolean): void {
  pane.hidden = !(row instanceof HTMLAnchorElement);
  // A narrow screen has no pane, and downloads nothing for it.
  if (row && pane.offsetWidth) {
    void import("./answers").then(({ showPreview }) => showPreview(pane, row, chosen));
  }
}

function wire(): void {
  list.onSelect = previewRow;
  pane.hidden = true;
  pane.addEventListener("pointerenter", () => previewRow(list.active, true));
  pane.addEventListener("focus", () => previewRow(list.active, true));
  for (const press of ["click", "auxclick"]) {
    list.box.addEventListener(press, ({ target }) => {
      const link = (target as Element).closest("a");
      if (link) aimed(link);
    });
  }
  document.body.append(dialog);
  input.addEventListener("keydown", onKey);
  input.addEventListener("input", () => composing || schedule());
  input.addEventListener("compositionstart", () => {
    composing = true;
  });
  // Android keyboards compose plain English too, and its results should not wait for a space.
  input.addEventListener("compositionupdate", () => {
    if (/Android/.test(navigator.userAgent)) schedule();
  });
  input.addEventListener("compositionend", () => {
    composing = false;
    schedule();
  });
  dialog.addEventListener("cancel", (event) => composing && event.preventDefault());
  dialog.addEventListener("mousedown", ({ target }) => target === dialog && dialog.close());
  close.addEventListener("click", () => dialog.close());
  list.box.addEventListener("click", (event) => {
    const row = (event.target as Element).closest<HTMLElement>("[role=option]");
    if (row?.dataset.query) ask(row.dataset.query);
    else if (row && !event.ctrlKey && !event.metaKey) dialog.close();
  });
  list.more.addEventListener("click", () => {
    if (matchMedia("(hover: hover)").matches) input.focus();
    list.grow().catch(update);
  });
  scroller.addEventListener("scroll", () => {
    const { scrollTop, scrollHeight, clientHeight } = scroller;
    if (scrollTop && scrollHeight - scrollTop - clientHeight < 120) list.grow().catch(update);
  });
  for (const button of kinds) {
    button.addEventListener("click", () => {
      ask((button.value && written("kind", button.value)) + withoutKind(input.value));
    });
  }
  for (const button of fields) {
    button.addEventListener("click", () => {
      const { open } = parse(input.value);
      const kept = open && !open.value ? input.value.slice(0, open.start) : input.value;
      ask(`${kept.trim()} ${button.value}:`.trimStart());
    });
  }
}
