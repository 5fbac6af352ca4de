// Signing in to a password gate, and out of either kind of gate.
import { basicPassword, formPassword, isPassword } from "./password";
import { CLOSED, own, seeOther } from "./responses";
import { endSession, hasSession, hasSignedOutOfBasic, startSession } from "./session";
import type { Settings } from "./settings";

/** The answer of a password gate, or nothing if it lets the request through. */
export async function passwordGate(
  request: Request,
  { seat, signIn, signOutPath }: Settings,
  password: string,
): Promise<Response | undefined> {
  const url = new URL(request.url);
  if (asksToSignOut(request, signOutPath)) return signOut("/", endSession(request));
  const typed = await formPassword(request);
  if (typed !== undefined) {
    if (!(await isPassword(typed, password))) return signInPage(request, signIn.wrongPassword);
    // The form is sent to the address that was asked for. Two slashes would name another host.
    const asked = url.pathname.replace(/^\/+/, "/") + url.search;
    return seeOther(asked, [await startSession(url, seat, password)]);
  }
  const isIn =
    (await hasSession(request, seat, password)) ||
    (await hasBasicLogin(request, password).catch(() => false));
  return isIn ? undefined : signInPage(request, signIn.page);
}

/** A picture, a link's preview or a prefetch of the address signs nobody out. */
export function asksToSignOut({ url, method, headers }: Request, path: string): boolean {
  const isVisit = (headers.get("Sec-Fetch-Dest") ?? "document") === "document";
  return (
    new URL(url).pathname === path && method === "GET" && isVisit && !headers.has("Sec-Purpose")
  );
}

export function signOut(location: string, cookies: string[] = []): Response {
  const response = seeOther(location, cookies);
  // Not "storage": a hand-made page may keep its reader's work there.
  response.headers.set("Clear-Site-Data", '"cache"');
  return response;
}

async function hasBasicLogin(request: Request, password: string): Promise<boolean> {
  return !hasSignedOutOfBasic(request) && isPassword(basicPassword(request), password);
}

function signInPage(request: Request, page: string): Response {
  // Some scripts send their login only after a Basic challenge. A browser would answer that with
  // its own password box, and shows the page if it does not know the scheme.
  const challenge = isBrowser(request.headers)
    ? 'Cookie realm="Private"'
    : 'Basic realm="Private", charset="UTF-8"';
  return own(401, "text/html", page, { ...CLOSED, "WWW-Authenticate": challenge });
}

function isBrowser(headers: Headers): boolean {
  if (headers.has("Sec-Fetch-Dest")) return true;
  // Safari before 16.4. PowerShell calls itself Mozilla too, but names no language.
  const namesLanguage = /[a-z]/i.test(headers.get("Accept-Language") ?? "");
  return namesLanguage && /^Mozilla\//.test(headers.get("User-Agent") ?? "");
}
