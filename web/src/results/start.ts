/** The code for results is fetched only by a page that has some. */
export async function startResults(): Promise<void> {
  const found = document.querySelectorAll<HTMLElement>(".md-content .tp-results");
  if (!found.length) return;
  const [{ addTabs }, { addControls }] = await Promise.all([
    import("./tabs"),
    import("./controls"),
  ]);
  for (const [number, results] of found.entries()) {
    const views = [...results.querySelectorAll<HTMLElement>(":scope > .tp-result")];
    for (const view of views) addControls(view);
    if (views.length > 1) addTabs(views, `tp:view-${number}`);
    results.dataset.ready = "";
  }
}
