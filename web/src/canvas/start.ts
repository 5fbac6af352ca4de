/** Runs on every page, so it only looks for canvases. */
export async function startCanvases(text: HTMLElement): Promise<void> {
  const canvases = text.querySelectorAll<HTMLElement>(".tp-canvas");
  if (!canvases.length) return;
  const { openCanvas } = await import("./open");
  for (const canvas of canvases) openCanvas(canvas);
}
