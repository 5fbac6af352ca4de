/** Formulas. A bundle of its own, which only a page with a formula loads. */
import katex from "katex";
import "katex/dist/katex.min.css";

const styled = new Promise((settle) => {
  const link = document.createElement("link");
  link.rel = "stylesheet";
  link.href = new URL("main.css", import.meta.url).href;
  link.onload = link.onerror = settle;
  document.head.append(link);
});

export async function draw(formulas: HTMLElement[]): Promise<void> {
  await styled;
  const macros = {}; // what one formula defines, the later ones may use
  for (const formula of formulas) {
    if (formula.hasAttribute("data-drawn")) continue;
    const source = formula.textContent ?? "";
    try {
      katex.render(source, formula, {
        displayMode: formula.classList.contains("tp-math--display"),
        trust: false,
        strict: "ignore", // Chinese may stand in a formula
        maxSize: 50,
        globalGroup: true,
        macros,
      });
      formula.setAttribute("data-drawn", "");
    } catch (error) {
      formula.textContent = source;
      formula.title = error instanceof Error ? error.message : "";
      formula.setAttribute("data-failed", "");
    }
  }
}
