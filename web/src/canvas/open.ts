/** Pan and zoom for one canvas, by mouse, touch and keyboard. */
import { select } from "d3-selection";
import { type D3ZoomEvent, zoom, zoomIdentity, zoomTransform } from "d3-zoom";
import { element, say } from "../site";

const [ZOOM_STEP, LARGEST] = [1.4, 4];
const PAN_STEP = 80; // pixels
const READABLE = 0.7; // the least scale at which a card that gets the focus is shown

export function openCanvas(canvas: HTMLElement): void {
  const frame = canvas.querySelector(".tp-canvas__window") as HTMLElement;
  const plane = frame.firstElementChild as HTMLElement;
  const view = select(frame);
  const isList = () => canvas.hasAttribute("data-list");
  let moved = false; // by the reader, since the canvas was last fitted

  const camera = zoom<HTMLElement, unknown>()
    .extent(() => [
      [0, 0],
      [frame.clientWidth, frame.clientHeight],
    ])
    .clickDistance(4)
    .wheelDelta(({ deltaY, deltaMode }) => clamp(-deltaY * (deltaMode ? 0.1 : 0.01), 0.4))
    .filter((event) => !isList() && movesCanvas(event))
    .on("zoom", ({ transform: { x, y, k } }: D3ZoomEvent<HTMLElement, unknown>) => {
      moved = true;
      plane.style.setProperty("--camera", `translate(${x}px, ${y}px) scale(${k})`);
      plane.style.setProperty("--scale", String(k));
    });

  const fit = () => {
    if (isList() || !frame.clientWidth) return;
    const [width, height] = [plane.offsetWidth, plane.offsetHeight];
    const scale = Math.min(frame.clientWidth / width, frame.clientHeight / height, 1);
    camera.scaleExtent([scale / 2, LARGEST]).transform(view, zoomIdentity.scale(scale));
    camera.translateTo(view, width / 2, height / 2);
    moved = false;
    canvas.toggleAttribute("data-ready", true);
    for (const card of plane.querySelectorAll<HTMLElement>(".tp-canvas__card")) {
      if (scrolls(card)) card.tabIndex = 0;
    }
  };
  new ResizeObserver(() => moved || fit()).observe(frame);
  // Inside a card or a preview, a canvas is only a picture of itself.
  if (canvas.parentElement?.closest(".tp-canvas, .tp-preview")) return;

  const zoomIn = () => camera.scaleBy(view, ZOOM_STEP);
  const zoomOut = () => camera.scaleBy(view, 1 / ZOOM_STEP);
  const pan = (right: number, down: number) => {
    const { k } = zoomTransform(frame);
    camera.translateBy(view, -right / k, -down / k);
  };
  const keys: Record<string, () => void> = {
    "+": zoomIn,
    "=": zoomIn,
    "-": zoomOut,
    "0": fit,
    ArrowLeft: () => pan(-PAN_STEP, 0),
    ArrowRight: () => pan(PAN_STEP, 0),
    ArrowUp: () => pan(0, -PAN_STEP),
    ArrowDown: () => pan(0, PAN_STEP),
  };

  view.call(camera);
  frame.tabIndex = 0;
  frame.setAttribute("role", "group");
  const help = say(
    "Arrow keys move; + and - zoom; 0 fits.",
    "方向键移动，+ 和 - 缩放，0 显示全部。",
  );
  frame.setAttribute("aria-label", `${canvas.dataset.title}. ${help}`);
  frame.addEventListener("keydown", (event) => {
    const act = keys[event.key];
    const target = event.target as HTMLElement;
    if (!act || isList() || event.ctrlKey || event.metaKey || event.altKey) return;
    if (target.matches("input, select") || (event.key.startsWith("Arrow") && inText(target)))
      return;
    event.preventDefault();
    act();
  });
  // The wheel scrolls the page until the reader has clicked into the canvas.
  frame.addEventListener("wheel", (event) => {
    if (isList() || event.ctrlKey || event.metaKey || !frame.matches(":focus-within")) return;
    if (inText(event.target as Element)) return;
    event.preventDefault();
    pan(event.deltaX, event.deltaY);
  });
  plane.addEventListener("focusin", ({ target }) => {
    const focused = target as HTMLElement;
    if (isList() || !focused.matches(":focus-visible")) return;
    if (zoomTransform(frame).k < READABLE) camera.scaleTo(view, READABLE);
    const [inner, outer] = [focused.getBoundingClientRect(), frame.getBoundingClientRect()];
    const across = inner.left < outer.left || inner.right > outer.right;
    if (across || inner.top < outer.top || inner.bottom > outer.bottom) {
      const right = inner.left + inner.right - outer.left - outer.right;
      pan(right / 2, (inner.top + inner.bottom - outer.top - outer.bottom) / 2);
    }
  });

  const list = button(say("List", "列表"), "", () => {
    list.setAttribute("aria-pressed", String(canvas.toggleAttribute("data-list")));
    fit();
  });
  list.setAttribute("aria-pressed", "false");
  const tools = [
    button("−", say("Zoom out", "缩小"), zoomOut),
    button("+", say("Zoom in", "放大"), zoomIn),
    button(say("Fit", "显示全部"), "", fit),
  ];
  if (document.fullscreenEnabled) {
    const toggle = () =>
      document.fullscreenElement ? document.exitFullscreen() : canvas.requestFullscreen();
    tools.push(button(say("Full screen", "全屏"), "", toggle));
  }
  canvas.prepend(element("div", { class: "tp-canvas__tools" }, ...tools, list));
}

/** Whether a gesture is for the canvas, and not for the page or for a card's own text. */
function movesCanvas(event: MouseEvent): boolean {
  const target = event.target as HTMLElement;
  if (event.type === "wheel") return event.ctrlKey || event.metaKey; // also a trackpad's pinch
  if (target.closest("input, select, audio, video")) return false;
  if (event.type === "touchstart") return !inText(target);
  const onScrollbar = scrolls(target) && event.offsetX >= target.clientWidth;
  return !event.button && !onScrollbar;
}

/** Whether this is in a card that the reader has chosen, and that has more to scroll to. */
function inText(target: Element): boolean {
  const card = target.closest(".tp-canvas__card:focus-within");
  return !!card && scrolls(card);
}

function scrolls(card: Element): boolean {
  if (!card.matches('.tp-canvas__card:not([data-card="group"])')) return false;
  return card.scrollHeight > card.clientHeight || card.scrollWidth > card.clientWidth;
}

function clamp(value: number, limit: number): number {
  return Math.max(-limit, Math.min(value, limit));
}

function button(text: string, label: string, act: () => void): HTMLElement {
  const named: Record<string, string> = label ? { "aria-label": label, title: label } : {};
  const made = element("button", { type: "button", ...named }, text);
  made.addEventListener("click", act);
  return made;
}
