/** A picture or a diagram fills the window on a click, Enter or Space. */
import { element, say } from "../site";

const PICTURES = ":is(.tp-body, .tp-cover) img";
const LEFT_ALONE = 'a, summary, .tp-canvas, [src$="#icon"]';
const SMALLEST = 64; // pixels; anything smaller is an icon

export function startEnlarging(article: HTMLElement): void {
  const offer = (image: EventTarget | null) => {
    if (!(image instanceof HTMLImageElement && image.matches(PICTURES))) return;
    if (image.closest(LEFT_ALONE) || Math.max(image.width, image.height) < SMALLEST) return;
    image.classList.add("tp-enlarges");
    image.tabIndex = 0;
    image.setAttribute("role", "button");
    image.setAttribute("aria-label", say("Enlarge: ", "放大：") + image.alt);
  };
  for (const image of article.querySelectorAll("img")) if (image.naturalWidth) offer(image);
  article.addEventListener("load", ({ target }) => offer(target), true);

  const open = (event: Event) => {
    if (!(event.target as Element).matches(".tp-enlarges")) return;
    event.preventDefault();
    enlarge(event.target as HTMLImageElement);
  };
  article.addEventListener("click", open);
  article.addEventListener("keydown", (event) => {
    if (event.key === "Enter" || event.key === " ") open(event);
  });
}

function enlarge(original: HTMLImageElement): void {
  const image = element("img", { src: original.currentSrc, alt: original.alt });
  image.dataset.ink = original.dataset.ink ?? "";
  const view = element("div", { class: "tp-enlarged__view", tabindex: "0" }, image);
  const button = (words: string) => element("button", { type: "button" }, words);
  const [zoom, close] = [button(say("Zoom", "缩放")), button(say("Close", "关闭"))];
  close.autofocus = true;
  const dialog = element(
    "dialog",
    { class: "tp-enlarged", "aria-label": say("Enlarged picture", "放大的图片") },
    element("div", { class: "tp-enlarged__buttons" }, zoom, close),
    view,
  );
  document.body.append(dialog);
  dialog.showModal();

  const { naturalWidth, width, height } = original;
  const isDrawing = /^data:image\/svg|\.svg(#|$)/i.test(image.src); // which stays sharp at any size
  const room = Math.min(view.clientWidth, (view.clientHeight * width) / height);
  const fitted = Math.floor(Math.min(room, isDrawing ? room : 2 * naturalWidth));
  const setZoomed = (zoomed: boolean) => {
    zoom.setAttribute("aria-pressed", `${zoomed}`);
    image.style.width = `${zoomed ? Math.max(2 * fitted, naturalWidth) : fitted}px`;
    view.scrollLeft = (view.scrollWidth - view.clientWidth) / 2;
    view.scrollTop = (view.scrollHeight - view.clientHeight) / 2;
    if (zoomed) view.focus(); // so that the arrow keys move about the picture
  };
  setZoomed(false);
  dialog.addEventListener("click", ({ target }) => {
    if (target === zoom || target === image) setZoomed(zoom.ariaPressed !== "true");
    else dialog.close();
  });
  dialog.addEventListener("close", () => dialog.remove());
}
