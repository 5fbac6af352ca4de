// Sends a reader on from a former address, with the query and fragment that they came with.
// A stub page names one address. The 404 page lists those that could not have a stub.
(() => {
  const script = document.currentScript as HTMLScriptElement;

  function listedTarget(list: string): string | undefined {
    const root = new URL("../../../", script.src);
    const path = decodeURIComponent(location.pathname.slice(root.pathname.length));
    const target = new Map<string, string>(JSON.parse(list)).get(path.replace(/\/$/, ""));
    return target && new URL(target, root).href;
  }

  const target = script.dataset.to ?? listedTarget(script.dataset.list ?? "[]");
  if (target) {
    const url = new URL(target, location.href);
    url.search ||= location.search;
    url.hash ||= location.hash;
    location.replace(url);
  }
})();
