/** On a narrow screen the sidebar and the contents open over the page, and hold the reader. */
import { asLeft } from "./storage";

const openDrawer = () =>
  document.querySelector<HTMLElement>(":is(.tp-sidebar, .tp-toc):popover-open");

export function startDrawers(): void {
  const sidebar = document.querySelector<HTMLElement>(".tp-sidebar");
  if (!sidebar?.showPopover) return;
  closeOnTapBeside();
  addEventListener("keydown", keepTabInside);
  if (asLeft("drawer", () => sidebar.matches(":popover-open"))) sidebar.showPopover();
}

/** The browser closes a popover as the finger lifts, and then clicks whatever lay under it. */
function closeOnTapBeside(): void {
  let beside: HTMLElement | null = null;
  const press = ({ target }: Event) => {
    const drawer = openDrawer();
    beside = drawer?.contains(target as Node) ? null : drawer;
  };
  const click = (event: MouseEvent) => {
    const drawer = beside;
    beside = null;
    if (!drawer || !event.detail) return; // a click made by a key has no detail
    event.preventDefault();
    event.stopImmediatePropagation();
    if (drawer.matches(":popover-open")) drawer.hidePopover();
  };
  addEventListener("pointerdown", press, true);
  addEventListener("click", click, true);
}

function keepTabInside(event: KeyboardEvent): void {
  const drawer = event.key === "Tab" && openDrawer();
  if (!drawer) return;
  const stops = [...drawer.querySelectorAll<HTMLElement>("a, button, summary")].filter((stop) =>
    stop.checkVisibility(),
  );
  if (event.shiftKey) stops.reverse();
  if (drawer.contains(document.activeElement) && document.activeElement !== stops.at(-1)) return;
  event.preventDefault();
  stops[0]?.focus();
}
