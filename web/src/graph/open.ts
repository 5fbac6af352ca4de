/** Opens the explorer, or says why it cannot and leaves the list of hubs. */
import { element, fetchJson, say } from "../site";
import type { GraphFile } from "./model";

export async function openExplorer(host: HTMLElement): Promise<void> {
  const notice = element("p", { class: "tp-quiet", role: "status" });
  host.querySelector("h1")?.after(notice);
  if (!hasWebGl()) {
    notice.textContent = say(
      "Sorry, the graph needs WebGL, which this browser does not offer. These notes are good places to start.",
      "抱歉，绘制图谱需要 WebGL，而当前浏览器未提供。你可以从下面这些笔记读起。",
    );
    return;
  }
  notice.textContent = say("Loading the graph…", "正在载入图谱…");
  host.dataset.state = "loading";
  try {
    const [file, { explore }] = await Promise.all([
      fetchJson<GraphFile>("graph.json"),
      import("./explorer"),
    ]);
    if (file.nodes.length) await explore(host, file);
    notice.remove();
  } catch (error) {
    console.warn(error);
    host.querySelector(".tp-explorer__app")?.remove();
    delete host.dataset.state;
    notice.textContent = say(
      "The graph could not be loaded. Reload the page to try again.",
      "图谱未能载入，请刷新页面重试。",
    );
  }
}

function hasWebGl(): boolean {
  const canvas = element("canvas");
  const context = canvas.getContext("webgl2") ?? canvas.getContext("webgl");
  context?.getExtension("WEBGL_lose_context")?.loseContext();
  return context !== null;
}
