/** A video's card becomes its player on a click. Until then its host is asked for nothing. */
import { element } from "../site";

export function startPlayers(article: HTMLElement): void {
  article.addEventListener("click", (event) => {
    const card = (event.target as Element).closest<HTMLElement>("a[data-player]");
    if (!card || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    const player = element("iframe", {
      class: "tp-player",
      src: card.dataset.player ?? "",
      title: card.textContent,
      allow: "autoplay; encrypted-media; fullscreen; picture-in-picture",
      sandbox: "allow-scripts allow-same-origin allow-popups allow-popups-to-escape-sandbox",
      // YouTube plays only for a site that names itself. The page's path is not sent.
      referrerpolicy: "strict-origin",
    });
    card.replaceWith(player);
    player.focus();
  });
}
