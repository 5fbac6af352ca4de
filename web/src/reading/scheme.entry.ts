// A blocking script in the head, so that the first paint has the right colours. It may import
// nothing, and the block keeps its names out of the page's globals.
{
  const key = "tp-scheme";
  const system = matchMedia("(prefers-color-scheme: dark)");
  const configured = document.currentScript?.dataset.scheme;
  let chosen: string | null = null;

  const recall = () => {
    try {
      chosen = localStorage.getItem(key);
    } catch {} // storage may be refused
  };
  const apply = () => {
    const scheme = chosen ?? configured ?? (system.matches ? "slate" : "default");
    document.body?.setAttribute("data-md-color-scheme", scheme);
    document
      .querySelector(".tp-scheme-button")
      ?.setAttribute("aria-pressed", `${scheme === "slate"}`);
  };

  recall();
  document.documentElement.classList.replace("no-js", "js");
  new MutationObserver((_, observer) => {
    if (!document.body) return;
    observer.disconnect();
    apply();
  }).observe(document.documentElement, { childList: true });

  system.addEventListener("change", apply);
  for (const event of ["DOMContentLoaded", "pageshow", "storage"]) {
    addEventListener(event, () => {
      recall();
      apply();
    });
  }
  addEventListener("click", ({ target }) => {
    if (!(target instanceof Element && target.closest(".tp-scheme-button"))) return;
    chosen = document.body.dataset.mdColorScheme === "slate" ? "default" : "slate";
    apply();
    try {
      localStorage.setItem(key, chosen);
    } catch {}
  });
}
