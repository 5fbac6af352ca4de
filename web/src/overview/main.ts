/** The page of who reads what: its frame, and following the workspace's changes. */
import { element, fill, findingItem, mark, quiet, span } from "./elements";
import { grid, moreButton } from "./grid";
import { columnsOf, type Finding, rowsOf, type Table } from "./model";
import { reasons } from "./reasons";
import { filterTest, PAGE_SIZE, state } from "./state";
import { setLanguage, words } from "./words";

const header = element("header");
const tools = element("div", { className: "tools" });
const content = element("div", { className: "content" });
const panel = element("aside", { ariaLive: "polite" });
// The toolbar is filled once and only relabelled: replacing the field would break off Chinese input.
const filter = element("input", { type: "search", className: "control", oninput: narrow });
const readBy = element("select", { className: "control", onchange: narrow });
const foldAll = element("button", {
  className: "control",
  onclick: () => {
    filter.value = "";
    narrow();
  },
});
const legend = span("legend");
let chosenLanguage = "";
let isChecking = false;
let trouble: "unreadable" | "stopped" | undefined;

function narrow(): void {
  Object.assign(state, { filter: filter.value, readBy: readBy.value, limit: PAGE_SIZE });
  state.toggled.clear();
  draw();
  content.scrollTop = 0;
}

function draw(): void {
  const focused = document.activeElement?.id;
  drawHeader();
  drawTools();
  if (trouble) fill(content, element("p", { role: "alert" }, words[trouble]));
  else fill(content, ...(state.tab === "access" ? grid(draw) : findings()));
  const row = state.chosen && state.rows.get(state.chosen.path);
  fill(panel, ...(row ? reasons(row, draw) : [quiet(words.choose)]));
  panel.className = row ? "" : "empty";
  if (focused) document.getElementById(focused)?.focus({ preventScroll: true });
}

function drawHeader(): void {
  const root = state.rows.get("");
  document.title = root ? `${words.title} · ${root.name}` : words.title;
  const tab = (name: typeof state.tab, badge?: HTMLElement) => {
    const onclick = () => {
      Object.assign(state, { tab: name, limit: PAGE_SIZE });
      draw();
    };
    return element(
      "button",
      { id: name, ariaPressed: String(state.tab === name), onclick },
      words[name],
      badge,
    );
  };
  const switchLanguage = () => {
    chosenLanguage = document.documentElement.lang === "zh" ? "en" : "zh";
    setLanguage(chosenLanguage);
    draw();
  };
  fill(
    header,
    element("h1", {}, words.title),
    root && span("quiet", `${root.name} · ${words.notes(root.notes.length)}`),
    element(
      "nav",
      {},
      tab("access"),
      tab(
        "findings",
        span(
          `badge ${state.findings?.[0]?.level ?? ""}`,
          `${state.findings?.length ?? ""}${isChecking ? "…" : ""}`,
        ),
      ),
    ),
    element(
      "button",
      { id: "language", className: "control", onclick: switchLanguage },
      words.otherLanguage,
    ),
  );
}

function drawTools(): void {
  filter.placeholder = filter.ariaLabel = words.filter;
  readBy.ariaLabel = words.readBy;
  fill(
    readBy,
    new Option(words.anyone, ""),
    ...state.columns.map(
      ({ name }) => new Option(words.onlyReadBy(name), name, false, name === state.readBy),
    ),
  );
  fill(foldAll, words.foldAll);
  fill(
    legend,
    ...(["all", "some", "none"] as const).map((reach) => span("", mark(reach), words.reach[reach])),
  );
  readBy.hidden = foldAll.hidden = legend.hidden = state.tab !== "access";
}

function findings(): HTMLElement[] {
  if (!state.findings) return [quiet(words.checking)];
  const matches = filterTest();
  const kept = state.findings.filter(({ path, code }) => matches(`${path} ${code}`));
  if (!kept.length) return [quiet(state.findings.length ? words.nothing : words.noFindings)];
  const items = kept.slice(0, state.limit).map((finding) => {
    const place = element("code", {}, `${finding.path}:${finding.line}`);
    const onclick = () => {
      state.chosen = { path: finding.path };
      draw();
    };
    return findingItem(
      finding,
      state.rows.has(finding.path)
        ? element("button", { className: "link", onclick }, place)
        : place,
    );
  });
  return [element("ul", { className: "findings" }, ...items), ...moreButton(kept.length, draw)];
}

async function ask<Answer>(path: string): Promise<Answer> {
  return (await fetch(path)).json();
}

function show(table: Table | null, otherwise: typeof trouble): void {
  trouble = table ? undefined : otherwise;
  state.rows = table ? rowsOf(table) : new Map();
  state.columns = table ? columnsOf(table) : [];
  if (table) setLanguage(chosenLanguage || table.language);
  else state.findings = undefined;
  draw();
}

let checks = Promise.resolve();
let newest = "";

/** Checking is slow, so checks run one at a time, and one that an edit has overtaken is skipped. */
function check(version: string): void {
  newest = version;
  isChecking = true;
  checks = checks.then(async () => {
    if (version !== newest) return;
    const answer = await ask<{ findings: Finding[] }>("/findings").catch(() => undefined);
    isChecking = version !== newest;
    if (trouble) return;
    state.findings = answer?.findings;
    draw();
  });
}

async function follow(): Promise<void> {
  for (;;) {
    const { version, table } = await ask<{ version: string; table: Table | null }>("/table");
    check(version);
    show(table, "unreadable");
    let changed = false;
    while (!changed) ({ changed } = await ask<{ changed: boolean }>(`/changed?since=${version}`));
    // A hidden tab waits, so that its checks do not slow the page that is being looked at.
    if (document.hidden)
      await new Promise((shown) =>
        document.addEventListener("visibilitychange", shown, { once: true }),
      );
  }
}

const dark = matchMedia("(prefers-color-scheme: dark)");
const setScheme = () => {
  document.body.dataset.mdColorScheme = dark.matches ? "slate" : "default";
};
dark.onchange = setScheme;
setScheme();
fill(tools, filter, readBy, foldAll, legend);
fill(document.body, header, element("main", {}, tools, content), panel);
follow().catch(() => show(null, "stopped"));
