import { announced, element, say } from "../site";

/** Adds "Sign out" to the header, if a gate served this page. Elsewhere it would lead nowhere. */
export function offerSignOut(): void {
  const href = announced("teaparty-gate");
  if (!href) return;
  const title = say("Sign out", "退出登录");
  const link = element(
    "a",
    { class: "tp-icon-button tp-sign-out", href, title },
    element("span", {}, title),
  );
  document.querySelector(".tp-header")?.append(link);

  const otherTabs = new BroadcastChannel("tp-sign-out");
  link.addEventListener("click", () => otherTabs.postMessage(null));
  otherTabs.onmessage = () => location.replace(href);

  // A browser may keep a page in memory for Back, whatever its headers say. Ask the gate again.
  addEventListener("pagehide", ({ persisted }) => {
    if (persisted) document.documentElement.style.visibility = "hidden";
  });
  addEventListener("pageshow", async ({ persisted }) => {
    if (!persisted) return;
    const asked = fetch(location.href, { method: "HEAD", redirect: "manual" });
    if ((await asked.catch(() => undefined))?.ok) document.documentElement.style.visibility = "";
    else location.reload();
  });
}
