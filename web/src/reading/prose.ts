/** What a note's text gains from JavaScript. It can be read without any of it. */
import { startCanvases } from "../canvas/start";
import { element, say, siteUrl } from "../site";
import { startEnlarging } from "./enlarge";
import { watchLineArt } from "./line-art";
import { startPlayers } from "./players";

const DRAWN = { math: ".tp-math", mermaid: ".tp-mermaid" };
const WORDY = 16; // characters

export function startProse(): void {
  const article = document.querySelector<HTMLElement>(".md-content");
  if (!article) return;
  for (const heading of article.querySelectorAll(".tp-body :is(h1, h2, h3, h4, h5, h6)[id]")) {
    const label = say("Link to this section", "本节链接");
    heading.append(
      element("a", { class: "tp-anchor", href: `#${heading.id}`, "aria-label": label }),
    );
  }
  // Browsers offer the clipboard only to HTTPS and localhost.
  if (navigator.clipboard) {
    for (const block of article.querySelectorAll(".highlight")) block.append(copyButton(block));
  }
  startPlayers(article);
  startEnlarging(article);
  void enrich(article);
}

/** Readies text for reading, in the page or in a preview. */
export async function enrich(text: HTMLElement): Promise<void> {
  void startCanvases(text);
  watchLineArt(text);
  for (const box of text.querySelectorAll(".tp-body [type=checkbox]")) {
    box.setAttribute(
      "aria-label",
      box.parentElement?.textContent?.trim().slice(0, 120) || say("Task", "任务"),
    );
  }
  // Chinese may break anywhere, so a crowded table would leave a sentence three characters a line.
  for (const cell of text.querySelectorAll(".tp-body td")) {
    if (cell.textContent.length > WORDY) cell.classList.add("tp-wordy");
  }
  for (const wide of text.querySelectorAll(".tp-body :is(table, pre, .tp-math--display)")) {
    overflow.observe(wide);
  }
  await Promise.all(
    Object.entries(DRAWN).map(async ([bundle, selector]) => {
      const found = [...text.querySelectorAll<HTMLElement>(selector)];
      if (!found.length) return;
      const { draw } = await import(siteUrl(`-/assets/${bundle}/main.js`));
      await draw(found);
      for (const drawn of found) reachByKeyboard(drawn);
    }),
  );
}

const overflow = new ResizeObserver((changes) => {
  for (const { target } of changes) reachByKeyboard(target);
});

function reachByKeyboard(box: Element): void {
  if (box.scrollWidth > box.clientWidth) box.setAttribute("tabindex", "0");
}

function copyButton(block: Element): HTMLElement {
  const label = say("Copy", "复制");
  const button = element("button", {
    type: "button",
    class: "tp-icon-button tp-copy",
    title: label,
    "aria-label": label,
    "aria-live": "polite",
  });
  const tell = (words: string, copied: boolean) => {
    button.title = words;
    button.setAttribute("aria-label", words);
    button.toggleAttribute("data-copied", copied);
  };
  button.addEventListener("click", async () => {
    const code = block.querySelector("code")?.cloneNode(true) as HTMLElement;
    for (const shown of code.querySelectorAll(".gp")) shown.remove(); // a session's prompts
    try {
      // Without its last newline, a pasted command waits to be read.
      await navigator.clipboard.writeText(code.textContent.replace(/\n$/, ""));
      tell(say("Copied", "已复制"), true);
    } catch {
      tell(say("Could not copy", "无法复制"), false);
    }
    setTimeout(() => tell(label, false), 2000);
  });
  return button;
}
