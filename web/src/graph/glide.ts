/** Where a frame takes too long to draw, a gesture slides the last picture, which is redrawn at rest. */
import type Sigma from "sigma";

const SLOW = 60; // milliseconds for two frames
const REST = 150; // milliseconds without a move

export function glideWhenSlow(sigma: Sigma): void {
  const camera = sigma.getCamera();
  const { style } = sigma.getContainer();
  let drawn = camera.getState();
  let slow = true; // until a frame proves otherwise
  let timer: number | undefined;

  camera.removeAllListeners("updated"); // Sigma's own, which draws on every move
  camera.on("updated", (now) => {
    clearTimeout(timer);
    if (!slow) return void sigma.scheduleRender();
    const { width, height } = sigma.getDimensions();
    const { x, y } = sigma.framedGraphToViewport(drawn, { cameraState: now });
    const moved = `translate(${x - width / 2}px, ${y - height / 2}px)`;
    style.setProperty("--glide", `${moved} scale(${drawn.ratio / now.ratio})`);
    timer = setTimeout(() => sigma.scheduleRender(), REST);
  });
  sigma.on("afterRender", async () => {
    drawn = camera.getState();
    style.removeProperty("--glide");
    // The drawing itself happens outside our script, and shows only in how late frames come.
    const start = performance.now();
    await new Promise(requestAnimationFrame);
    await new Promise(requestAnimationFrame);
    slow = performance.now() - start > SLOW;
  });
}
