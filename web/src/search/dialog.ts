/** The search dialog's behaviour. */
import { say } from "../site";
import { answer } from "./answers";
import { close, dialog, fields, input, kinds, list, scroller, status } from "./layout";
import { parse, without, written } from "./query";
import { Stale, Store } from "./store";

const PAUSE = 120; // milliseconds: a word typed in one go downloads one set of excerpts

let store: Promise<Store> | undefined;
let turn = 0;
let timer: number | undefined;
let composing = false;
let settled = Promise.resolve();

export function openSearch(typed: string): void {
  if (!dialog.isConnected) wire();
  if (!dialog.open) dialog.showModal();
  if (typed || !input.value) ask(typed);
  else input.select();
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
  const kind = parse(typed).filters.find(({ field }) => field === "kind")?.value ?? "";
  for (const button of kinds) {
    button.setAttribute("aria-pressed", String(button.value[0] === kind[0]));
  }
  dialog.dataset.state = "busy";
  settled = search(typed, () => mine === turn);
}

async function search(typed: string, wanted: () => boolean, again = true): Promise<void> {
  let summary = "";
  try {
    const found = typed.trim() ? await answer(await opened(), typed) : { summary, rows: [] };
    if (wanted()) await list.show(found.rows, wanted);
    summary = found.summary;
  } catch (error) {
    store = undefined;
    if (error instanceof Stale && again) return search(typed, wanted, false);
    await list.show([], wanted);
    summary = say("Search could not load. Type to try again.", "搜索加载失败，继续输入即可重试。");
  }
  if (!wanted()) return;
  status.textContent = summary;
  dialog.dataset.state = "ready";
}

function opened(): Promise<Store> {
  store ??= Store.open();
  return store;
}

function schedule(): void {
  clearTimeout(timer);
  turn++;
  dialog.dataset.state = "busy";
  timer = setTimeout(update, PAUSE);
}

async function onKey(event: KeyboardEvent): Promise<void> {
  // Safari ends a composition before the key that ended it arrives, and marks that key 229.
  if (composing || event.isComposing || event.keyCode === 229) return;
  if (!["ArrowDown", "ArrowUp", "Enter"].includes(event.key)) return;
  event.preventDefault();
  if (timer !== undefined) update();
  await settled;
  const row = list.active;
  if (event.key !== "Enter") await list.move(event.key === "ArrowDown").catch(update);
  else if (row instanceof HTMLAnchorElement && (event.ctrlKey || event.metaKey)) {
    window.open(row.href, "_blank", "noopener");
  } else if (dialog.open) row?.click();
}

function wire(): void {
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
      ask((button.value && written("kind", button.value)) + without("kind", input.value));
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
