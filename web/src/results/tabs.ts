/** The views of a base as tabs. Without JavaScript they stand one under another. */
import { element, say } from "../site";

export function addTabs(views: HTMLElement[], id: string): void {
  const names = views.map(
    (view, place) => view.querySelector(".tp-result__name")?.textContent ?? `${place + 1}`,
  );
  const tabs = views.map((view, place) => {
    const [tabId, panelId] = [`${id}-tab-${place}`, `${id}-${place}`];
    const given = { type: "button", role: "tab", id: tabId, "aria-controls": panelId };
    const tab = element("button", given, names[place] ?? "");
    tab.addEventListener("click", () => choose(place));
    view.id = panelId;
    view.setAttribute("role", "tabpanel");
    view.setAttribute("aria-labelledby", tabId);
    return tab;
  });
  let chosen = 0;

  function choose(wanted: number): void {
    chosen = wanted;
    for (const [place, view] of views.entries()) view.hidden = place !== chosen;
    for (const [place, tab] of tabs.entries()) {
      tab.setAttribute("aria-selected", `${place === chosen}`);
      tab.tabIndex = place === chosen ? 0 : -1;
    }
  }

  const label = say("Views", "视图");
  const list = element("div", { class: "tp-tabs", role: "tablist", "aria-label": label }, ...tabs);
  list.addEventListener("keydown", (event) => {
    const wanted = { ArrowLeft: chosen - 1, ArrowRight: chosen + 1, Home: 0, End: -1 }[event.key];
    if (wanted === undefined) return;
    event.preventDefault();
    choose((wanted + tabs.length) % tabs.length);
    tabs[chosen]?.focus();
  });
  views[0]?.before(list);
  // A link to one view of a base ends in `#view=Name`.
  const linked = new URLSearchParams(location.hash.slice(1)).get("view");
  choose(Math.max(names.indexOf(linked ?? ""), 0));
}
