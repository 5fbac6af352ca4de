/**
 * What is typed, as words, phrases and filters: the twin of `teaparty_site/recall/query.py`.
 * `tests/browser/query_cases.json` holds both to the same answers.
 */
import { normalised } from "../text";
import type { Groups, Store } from "./store";

export type Field = "tag" | "folder" | "project" | "kind" | "since" | "until";
export interface Filter {
  field: Field;
  value: string;
  wanted: boolean;
}
export interface Query {
  /** All that is looked for, the phrases' words included. */
  text: string;
  phrases: string[];
  /** The words and phrases that no result may have. */
  without: string[];
  filters: Filter[];
  /** The tag, folder or project that the query ends in, if nothing has closed it. */
  open?: { field: "tag" | "folder" | "project"; value: string; start: number };
}

// A Chinese input method writes its own colon and quotation marks.
const QUOTES = /["“”]/g;
const QUOTED = '["“][^"“”]+["”](?![A-Za-z0-9])';
const FILTER = `(-)?(tag|folder|project|kind|since|until)[:：](${QUOTED}|\\S+)`;
const SYNTAX = `${FILTER}|-(${QUOTED}|\\p{L}\\S*)|(${QUOTED})`;
const OPEN = /(^|\s)(-?)(tag|folder|project)[:：](["“][^"“”]*|[^\s"“”]*)$/i;
const DATE = /^(\d{4})(?:[-/.](\d{1,2})(?:[-/.](\d{1,2}))?)?$/;

/** Never fails: what is not clearly syntax is words. */
export function parse(typed: string): Query {
  const query: Query = { text: "", phrases: [], without: [], filters: [] };
  // With a quotation mark astray, nothing tells which two of them belong together.
  const paired = (typed.match(QUOTES)?.length ?? 0) % 2 === 0;
  const syntax = new RegExp(SYNTAX, "giu");
  let done = 0;
  for (let found = syntax.exec(typed); found; found = syntax.exec(typed)) {
    const [, denied, name, value = "", excluded, phrase] = found;
    // Checked here, because Safari before 16.4 cannot look behind in a pattern.
    if ((phrase ? /[A-Za-z0-9]/ : /\S/).test(typed[found.index - 1] ?? "")) {
      syntax.lastIndex = found.index + 1;
      continue;
    }
    const filter = name && filterOf(name.toLowerCase() as Field, value, !denied);
    if (filter) query.filters.push(filter);
    else if (excluded) query.without.push(excluded);
    else {
      if (phrase && paired) query.phrases.push(phrase);
      continue;
    }
    query.text += `${typed.slice(done, found.index)} `;
    done = syntax.lastIndex;
  }
  query.text += typed.slice(done);
  const open = OPEN.exec(typed);
  if (open) {
    const [, space = "", denied = "", name = "", value = ""] = open;
    const field = name.toLowerCase() as "tag" | "folder" | "project";
    const start = open.index + space.length + denied.length;
    query.open = { field, value: filterOf(field, value, true)?.value ?? "", start };
  }
  return query;
}

/** Upper case first, so that "ß" and "ss" are alike, as they are in Python's `casefold`. */
const folded = (name: string) => normalised(name.toUpperCase()).replace(QUOTES, "");

function filterOf(field: Field, typed: string, wanted: boolean): Filter | undefined {
  let value = folded(typed);
  if (field === "tag") value = value.replace(/^[#/]+|[#/]+$/g, "");
  else if (field === "folder") value = value.replace(/^\/+|\/+$/g, "");
  else if (field === "kind") value = /^(note|fact)s?$/.exec(value)?.[1] ?? "";
  else if (field !== "project") value = period(value);
  return value ? { field, value, wanted } : undefined;
}

/** A year, a month or a day, as the start of an ISO date; "" if it is none of them. */
function period(typed: string): string {
  const parts = DATE.exec(typed)?.slice(1).filter(Boolean) ?? [];
  const start = parts.map((part) => part.padStart(2, "0")).join("-");
  return start && new Date(start).toJSON()?.startsWith(start) ? start : "";
}

export function written(field: Field, value: string): string {
  const bare = value.replace(QUOTES, "");
  return `${field}:${/\s/.test(bare) ? `"${bare}"` : bare} `;
}

export const withoutKind = (typed: string): string =>
  typed.replace(/(^|\s)-?kind[:：]\S*/gi, "").trimStart();

/** Whether an entry passes every filter. */
export async function sieve(store: Store, filters: Filter[]): Promise<(entry: number) => boolean> {
  const tests = await Promise.all(filters.map((filter) => holder(store, filter)));
  return (entry) => tests.every((holds, place) => holds(entry) === filters[place]?.wanted);
}

async function holder(store: Store, { field, value }: Filter): Promise<(entry: number) => boolean> {
  if (field === "kind") return (entry) => (entry < store.index.notes ? "note" : "fact") === value;
  const fits = {
    tag: (name: string) => `${name}/`.startsWith(`${value}/`),
    folder: (name: string) => `/${name}/`.includes(`/${value}/`),
    project: (name: string) => name === value,
    since: (day: string) => day >= value,
    until: (day: string) => day.slice(0, value.length) <= value,
  }[field];
  const groups = await store.groups(field === "since" || field === "until" ? "date" : field);
  const entries = new Set(groups.flatMap(([name, members]) => (fits(folded(name)) ? members : [])));
  return (entry) => entries.has(entry);
}

/** The names that contain `part`, with their sizes: an exact match, then the largest. */
export function completions(groups: Groups, part: string): [string, number][] {
  const members = new Map<string, Set<number>>();
  for (const [name, entries] of groups) {
    const steps = name.split("/");
    for (let depth = 1; depth <= steps.length; depth++) {
      const above = steps.slice(0, depth).join("/");
      if (!folded(above).includes(part)) continue;
      const found = members.get(above) ?? new Set();
      for (const entry of entries) found.add(entry);
      members.set(above, found);
    }
  }
  const exact = (name: string) => Number(`/${folded(name)}`.endsWith(`/${part}`));
  return [...members]
    .map(([name, entries]): [string, number] => [name, entries.size])
    .sort((a, b) => exact(b[0]) - exact(a[0]) || b[1] - a[1]);
}
