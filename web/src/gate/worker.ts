// The `_worker.js` of a private site. It runs on Cloudflare, before every request.
import { hasAccess } from "./access";
import { knowsPassword, passwordOf } from "./password";
import { pathInBuild } from "./paths";
import type { Environment, Gate, Settings } from "./settings";

export function worker(settings: Settings) {
  const { gate, headers, notFound } = settings;
  const files = new Set(settings.files);

  async function answer(request: Request, env: Environment): Promise<Response> {
    // First of all, so that a stranger gets one answer whatever the path, host or method.
    if (!(await admits(request, env, gate).catch(() => false))) {
      return gate?.kind === "password" && passwordOf(env)
        ? refusal(401, { "WWW-Authenticate": 'Basic realm="Private", charset="UTF-8"' })
        : refusal(403);
    }
    if (!["GET", "HEAD"].includes(request.method)) return refusal(405, { Allow: "GET, HEAD" });
    const url = new URL(request.url);
    const path = pathInBuild(url.pathname, files);
    if (!path) return own(404, "text/html", notFound);
    url.pathname = path;
    return env.ASSETS.fetch(
      new Request(url, { method: request.method, headers: request.headers, redirect: "manual" }),
    );
  }

  return {
    async fetch(request: Request, env: Environment): Promise<Response> {
      const found = await answer(request, env).catch(() => refusal(503));
      const response = new Response(request.method === "HEAD" ? null : found.body, found);
      // Cloudflare does not promise to apply `_headers` to what a worker returns.
      for (const [name, value] of Object.entries(headers)) response.headers.set(name, value);
      // A 304 too: its headers replace those that the browser has stored.
      const path = response.status < 400 && pathInBuild(new URL(request.url).pathname, files);
      if (path && settings.pages && path.startsWith(settings.pages.folder)) {
        response.headers.set("Content-Security-Policy", settings.pages.policy);
      }
      if (response.status >= 400) response.headers.set("Cache-Control", "private, no-store");
      response.headers.delete("Access-Control-Allow-Origin");
      return response;
    },
  };
}

async function admits(request: Request, env: Environment, gate: Gate | null): Promise<boolean> {
  if (gate?.kind === "access") return hasAccess(request, env, gate);
  return gate?.kind === "password" && knowsPassword(request, env);
}

function refusal(status: number, headers: Record<string, string> = {}): Response {
  const text = "This site is private.\n本站不对外开放。\n";
  return own(status, "text/plain", text, { ...headers, "X-TeaParty-Gate": "closed" });
}

function own(status: number, type: string, body: string, headers = {}): Response {
  return new Response(body, {
    status,
    headers: { ...headers, "Content-Type": `${type}; charset=utf-8` },
  });
}
