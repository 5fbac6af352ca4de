/** Formulas. A bundle of its own, which only a page with a formula loads. */
import katex from "katex";
import "katex/dist/katex.min.css";
import "katex/contrib/mhchem";
import { forKatex, MACROS } from "./mathjax";

const styled = new Promise((settle) => {
  const link = document.createElement("link");
  link.rel = "stylesheet";
  link.href = new URL("main.css", import.meta.url).href;
  link.onload = link.onerror = settle;
  document.head.append(link);
});

export async function draw(formulas: HTMLElement[]): Promise<void> {
  await styled;
  const macros = { ...MACROS }; // what one formula defines, the later ones may use
  const waiting = formulas.filter((formula) => !formula.hasAttribute("data-drawn"));
  const typed = waiting.map((formula) => ({
    tex: formula.textContent,
    display: formula.classList.contains("tp-math--display"),
  }));
  for (const [place, { tex, display }] of forKatex(typed).entries()) {
    const formula = waiting[place] as HTMLElement;
    const source = formula.textContent;
    try {
      katex.render(tex, formula, {
        displayMode: display,
        trust: false,
        strict: "ignore", // Chinese may stand in a formula
        maxSize: 50,
        globalGroup: true,
        macros,
      });
      formula.classList.toggle("tp-math--display", display);
      formula.setAttribute("data-drawn", "");
    } catch (error) {
      formula.textContent = source;
      formula.title = error instanceof Error ? error.message : "";
      formula.setAttribute("data-failed", "");
    }
  }
}
