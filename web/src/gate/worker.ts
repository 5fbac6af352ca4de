// The `_worker.js` of a private site. It runs on Cloudflare, before every request.
import { hasAccess } from "./access";
import { passwordOf } from "./password";
import { pathInBuild } from "./paths";
import { sliced } from "./ranges";
import { own, refusal } from "./responses";
import type { Environment, Settings } from "./settings";
import { asksToSignOut, passwordGate, signOut } from "./signIn";

export function worker(settings: Settings) {
  const { gate, headers, notFound, signOutPath } = settings;
  const files = new Set(settings.files);

  /** The gate's own answer, or nothing if it lets the request through. */
  async function stop(request: Request, env: Environment): Promise<Response | undefined> {
    const password = passwordOf(env);
    if (gate?.kind === "password" && password) return passwordGate(request, settings, password);
    if (gate?.kind !== "access" || !(await hasAccess(request, env, gate))) return refusal(403);
    return asksToSignOut(request, signOutPath) ? signOut("/cdn-cgi/access/logout") : undefined;
  }

  async function serve(request: Request, env: Environment): Promise<Response> {
    if (!["GET", "HEAD"].includes(request.method)) return refusal(405, { Allow: "GET, HEAD" });
    const url = new URL(request.url);
    const path = pathInBuild(url.pathname, files);
    if (!path) return own(404, "text/html", notFound);
    url.pathname = path;
    const file = await env.ASSETS.fetch(
      new Request(url, { method: request.method, headers: request.headers, redirect: "manual" }),
    );
    return sliced(request, file);
  }

  function contentPolicy(request: Request, status: number): string | undefined {
    if (status === 401) return settings.signIn.policy;
    // A 304 too: its headers replace those that the browser has stored.
    const path = status < 400 && pathInBuild(new URL(request.url).pathname, files);
    if (path && settings.pages && path.startsWith(settings.pages.folder)) {
      return settings.pages.policy;
    }
  }

  return {
    async fetch(request: Request, env: Environment): Promise<Response> {
      // First of all, so that a stranger gets one answer whatever the path, host or method.
      const stopped = await stop(request, env).catch(() => refusal(403));
      const found = stopped ?? (await serve(request, env).catch(() => refusal(503)));
      const response = new Response(request.method === "HEAD" ? null : found.body, found);
      // Cloudflare does not promise to apply `_headers` to what a worker returns.
      for (const [name, value] of Object.entries(headers)) response.headers.set(name, value);
      const policy = contentPolicy(request, response.status);
      if (policy) response.headers.set("Content-Security-Policy", policy);
      if (stopped || response.status >= 400 || isPage(request, response)) {
        response.headers.set("Cache-Control", "private, no-store");
      }
      // Tells the page that a gate stands before it: see `reading/signOut.ts`.
      if (!stopped) response.headers.append("Server-Timing", `teaparty-gate;desc="${signOutPath}"`);
      response.headers.delete("Access-Control-Allow-Origin");
      return response;
    },
  };
}

/** What Back can return to. A browser would show its stored copy without asking the gate. */
function isPage(request: Request, response: Response): boolean {
  return (
    request.headers.get("Sec-Fetch-Dest") === "document" ||
    /^text\/html/.test(response.headers.get("Content-Type") ?? "")
  );
}
