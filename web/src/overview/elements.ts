/** Small pieces of the page. A user's words only ever become text nodes. */
import type { Finding, Reach } from "./model";
import { words } from "./words";

export type Child = Node | string | false | undefined;

export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Partial<HTMLElementTagNameMap[Tag]> = {},
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  const made = Object.assign(document.createElement(tag), properties);
  fill(made, ...children);
  return made;
}

export function fill(parent: HTMLElement, ...children: Child[]): void {
  parent.replaceChildren(...children.filter((child): child is Node | string => Boolean(child)));
}

export const span = (className: string, ...children: Child[]) =>
  element("span", { className }, ...children);
export const quiet = (text: string) => element("p", { className: "quiet" }, text);
export const mark = (reach: Reach) => span(`mark ${reach}`);

export const findingItem = (finding: Finding, place: Child) =>
  element(
    "li",
    {},
    element(
      "p",
      {},
      span(`badge ${finding.level}`, words.levels[finding.level]),
      place,
      span("quiet", finding.code),
    ),
    element("p", { lang: "en" }, finding.message),
    finding.help && element("p", { className: "quiet", lang: "en" }, finding.help),
  );
