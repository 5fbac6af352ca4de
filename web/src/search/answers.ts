/** A query's answer, as rows that are made, and downloaded, only when they are to be seen. */
import { element, say, siteUrl } from "../site";
import { normalised } from "../text";
import { excerpt, focus, leadAt, marked, type Sought, telling, termsIn } from "./excerpt";
import { describe } from "./landing";
import { AT_ONCE, NO_ROWS, type Rows } from "./list";
import { narrow } from "./narrow";
import { Phrase } from "./phrase";
import { preview, type Subject } from "./preview";
import { completions, parse, type Query, written } from "./query";
import { type Hit, rank } from "./rank";
import { Stale, Store } from "./store";
import { queryTokens, RUN } from "./tokens";

export interface Answer {
  summary: string;
  rows: Rows;
}
type Open = NonNullable<Query["open"]>;

// Roughly what a passage adds to its page once gzipped, and the most that a preview fetches unasked.
const PASSAGE_BYTES = { narrow: 500, wide: 1200 };
const LARGE = 15_000;

const subjects = new WeakMap<HTMLElement, Subject>();

let opened: Promise<Store> | undefined;

/** Hands the answer to `show`; once more, from the new index, if the site was rebuilt meanwhile. */
export async function respond(
  typed: string,
  show: (found: Answer) => Promise<void>,
  again = true,
): Promise<void> {
  if (!typed.trim()) return show({ summary: "", rows: NO_ROWS });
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
  if (query.open) return choices(store, typed, query.open);
  const ranking = await rank(store, query);
  let narrowed = await narrow(store, query, ranking.hits);
  await narrowed.fill(AT_ONCE);
  if (!narrowed.hits.length && query.phrases.length && /[?？]\s*$/.test(query.text)) {
    // A quotation in a question may be misremembered, so try its words alone.
    query.phrases = [];
    narrowed = await narrow(store, query, ranking.hits);
    await narrowed.fill(AT_ONCE);
  }
  const { hits, fill, isComplete } = narrowed;
  const meant = new Map(ranking.corrections);
  const words = normalised(query.text).replace(RUN, (word) => meant.get(word) ?? word);
  const sought = { terms: telling(ranking.terms), phrases: query.phrases, words };
  const [typos, fixes] = [[...meant.keys()].join(" "), [...meant.values()].join(" ")];
  const corrected = meant.size
    ? [say(`Searched for “${fixes}” instead of “${typos}”`, `已将“${typos}”更正为“${fixes}”`)]
    : [];
  let asked = 0; // the first rows are those that the summary counts
  const count = hits.length.toLocaleString("en") + (isComplete() ? "" : "+");
  return {
    summary: hits.length
      ? [
          ...corrected,
          say(`${count} ${count === "1" ? "result" : "results"}`, `${count} 条结果`),
        ].join(" · ")
      : isComplete()
        ? say("No results", "没有结果")
        : say("None among the likeliest notes", "最可能的笔记中没有结果"),
    async rows(from, to) {
      if (from || asked++) await fill(to);
      const made = await Promise.all(hits.slice(from, to).map((hit) => row(store, hit, sought)));
      return { made, more: hits.length > to || !isComplete() };
    },
  };
}

async function choices(store: Store, typed: string, open: Open): Promise<Answer> {
  const { field, value, start } = open;
  const names = completions(await store.groups(field), value);
  const [english, chinese] = [field, { tag: "标签", folder: "文件夹", project: "项目" }[field]];
  const choice = ([name, size]: [string, number]) =>
    element(
      "div",
      { class: "tp-search-choice", "data-query": typed.slice(0, start) + written(field, name) },
      element("span", {}, field === "tag" ? `#${name}` : name),
      element("small", {}, String(size)),
    );
  return {
    summary: names.length
      ? say(`Choose a ${english}`, `选择${chinese}`)
      : say(`No such ${english}`, `没有这个${chinese}`),
    rows: async (from, to) => ({
      made: names.slice(from, to).map(choice),
      more: names.length > to,
    }),
  };
}

export async function showPreview(pane: HTMLElement, row: HTMLElement, asked: boolean) {
  const subject = subjects.get(row);
  if (subject) await preview(pane, subject, asked);
}

async function row(store: Store, hit: Hit, sought: Sought): Promise<HTMLElement> {
  const { title, aliases, url, place, tags, superseded, text } = await store.passage(hit.passage);
  const fact = hit.entry >= store.index.notes;
  const whole = text.normalize("NFC");
  const body = !fact && whole.startsWith(`${title}\n`) ? whole.slice(title.length) : whole;
  const match = focus(body, sought);
  const share = (name: string) => termsIn(name, sought).size;
  const name =
    hit.alias ??
    aliases.reduce((best, alias) => (share(alias) > share(best) ? alias : best), title);
  // Whoever types a note's name wants the note, not some later mention of that name in it.
  const named = sought.phrases.length
    ? sought.phrases.every((phrase) => new Phrase(phrase).isIn(name))
    : !!hit.alias || share(name) >= Math.max(telling(unweighted(sought.words)).size, 1);
  const aim = { ...sought, lead: match === undefined ? "" : leadAt(body, match) };
  const label = superseded ? say("Superseded fact", "已被取代的事实") : say("Fact", "事实");
  const about = [place.replaceAll("/", " / "), ...tags.map((tag) => `#${tag}`)].filter(Boolean);
  const link = element(
    "a",
    { class: "tp-search-hit", href: siteUrl(url), tabindex: "-1" },
    element(
      "span",
      { class: "tp-search-title" },
      fact ? element("span", { class: "tp-search-kind" }, label) : "",
      ...marked(title, sought),
    ),
    name === title
      ? ""
      : element(
          "span",
          { class: "tp-search-alias" },
          say("Also called ", "又名 "),
          ...marked(name, sought),
        ),
    element(
      superseded ? "s" : "span",
      { class: "tp-search-excerpt" },
      ...marked(excerpt(body, match), sought),
    ),
    element("small", {}, about.join(" · ")),
  );
  if (!fact && !named && sought.terms.size) link.dataset.match = describe(aim);
  const passages =
    (store.starts[hit.entry + 1] ?? store.owners.length) - (store.starts[hit.entry] ?? 0);
  const large = passages * PASSAGE_BYTES[/[^ -\u2e7f\s]/.test(text) ? "wide" : "narrow"] > LARGE;
  const page = fact ? undefined : link.href;
  subjects.set(link, { title, text: body, sought: aim, page, named, large });
  return link;
}

const unweighted = (words: string) => new Map(queryTokens(words).map((term) => [term, 1]));
