/** A query's answer, as rows that are made, and downloaded, only when they are to be seen. */
import { element, say, siteUrl } from "../site";
import { excerpt, marked } from "./excerpt";
import { completions, parse, written } from "./query";
import { type Hit, rank } from "./rank";
import { Stale, Store } from "./store";

export interface Answer {
  summary: string;
  rows: (() => Promise<HTMLElement>)[];
}

let opened: Promise<Store> | undefined;

/** Hands the answer to `show`; once more, from the new index, if the site was rebuilt meanwhile. */
export async function respond(
  typed: string,
  show: (found: Answer) => Promise<void>,
  again = true,
): Promise<void> {
  if (!typed.trim()) return show({ summary: "", rows: [] });
  try {
    opened ??= Store.open();
    await show(await answer(await opened, typed));
  } catch (error) {
    opened = undefined;
    if (!(error instanceof Stale && again)) throw error;
    await respond(typed, show, false);
  }
}

async function answer(store: Store, typed: string): Promise<Answer> {
  const query = parse(typed);
  if (query.open && query.open.field !== "kind") {
    const { field, value, start } = query.open;
    const names = completions((await store.filters())[field], value);
    const tag = field === "tag";
    return {
      summary: [
        tag ? say("No such tag", "没有这个标签") : say("No such folder", "没有这个文件夹"),
        tag ? say("Choose a tag", "选择标签") : say("Choose a folder", "选择文件夹"),
      ][Number(names.length > 0)] as string,
      rows: names.map(([name, size]) => async () => {
        const completed = typed.slice(0, start) + written(field, name);
        return element(
          "div",
          { class: "tp-search-choice", "data-query": completed },
          element("span", {}, tag ? `#${name}` : name),
          element("small", {}, String(size)),
        );
      }),
    };
  }
  const { hits, terms } = await rank(store, query);
  const count = hits.length.toLocaleString("en");
  return {
    summary: hits.length
      ? say(`${count} ${hits.length === 1 ? "result" : "results"}`, `${count} 条结果`)
      : say("No results", "没有结果"),
    rows: hits.map((hit) => () => row(store, hit, terms)),
  };
}

async function row(store: Store, hit: Hit, terms: Map<string, number>): Promise<HTMLElement> {
  const { title, url, place, tags, superseded, text } = await store.passage(hit.passage);
  const fact = hit.entry >= store.index.notes;
  const body = !fact && text.startsWith(`${title}\n`) ? text.slice(title.length) : text;
  const label = superseded ? say("Superseded fact", "已被取代的事实") : say("Fact", "事实");
  const about = [place.replaceAll("/", " / "), ...tags.map((tag) => `#${tag}`)].filter(Boolean);
  return element(
    "a",
    { class: "tp-search-hit", href: siteUrl(url), tabindex: "-1" },
    element(
      "span",
      { class: "tp-search-title" },
      fact ? element("span", { class: "tp-search-kind" }, label) : "",
      ...marked(title, terms),
    ),
    element(
      superseded ? "s" : "span",
      { class: "tp-search-excerpt" },
      ...marked(excerpt(body, terms), terms),
    ),
    element("small", {}, about.join(" · ")),
  );
}
