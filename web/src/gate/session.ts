// The cookie that keeps a reader of a password gate signed in.
import { jwtVerify, SignJWT } from "jose";

const SESSION = "teaparty";
const SIGNED_OUT = "teaparty-signed-out";
const SECONDS = 30 * 24 * 60 * 60;

/** The `Set-Cookie` that signs a reader in. */
export async function startSession(url: URL, seat: string, password: string): Promise<string> {
  const token = await new SignJWT()
    .setProtectedHeader({ alg: "HS256" })
    .setAudience(url.host)
    .setExpirationTime(`${SECONDS}s`)
    .sign(await signingKey(seat, password));
  return setCookie(url, SESSION, token, SECONDS);
}

export async function hasSession(
  request: Request,
  seat: string,
  password: string,
): Promise<boolean> {
  const token = cookie(request, SESSION);
  if (!token) return false;
  return jwtVerify(token, await signingKey(seat, password), {
    algorithms: ["HS256"],
    audience: new URL(request.url).host,
    requiredClaims: ["exp"],
  }).then(
    () => true,
    () => false,
  );
}

/** The `Set-Cookie`s that sign a reader out. */
export function endSession(request: Request): string[] {
  const url = new URL(request.url);
  const ended = setCookie(url, SESSION, "", 0);
  // A browser cannot be made to forget an HTTP Basic login, so it is marked to have it ignored.
  if (!request.headers.has("Authorization")) return [ended];
  return [ended, setCookie(url, SIGNED_OUT, "1", SECONDS)];
}

export function hasSignedOutOfBasic(request: Request): boolean {
  return cookie(request, SIGNED_OUT) !== undefined;
}

/** Derived from the password, so that a new password ends every session. */
async function signingKey(seat: string, password: string): Promise<CryptoKey> {
  const bytes = (text: string) => new TextEncoder().encode(text);
  const secret = await crypto.subtle.importKey("raw", bytes(password), "HKDF", false, [
    "deriveKey",
  ]);
  return crypto.subtle.deriveKey(
    { name: "HKDF", hash: "SHA-256", salt: bytes(seat), info: bytes("teaparty session") },
    secret,
    { name: "HMAC", hash: "SHA-256", length: 256 },
    false,
    ["sign", "verify"],
  );
}

function cookie(request: Request, name: string): string | undefined {
  const start = `${fullName(new URL(request.url), name)}=`;
  const pairs = request.headers.get("Cookie")?.split(/;\s*/);
  return pairs?.find((pair) => pair.startsWith(start))?.slice(start.length);
}

function setCookie(url: URL, name: string, value: string, seconds: number): string {
  const pair = `${fullName(url, name)}=${value}`;
  const secure = url.protocol === "https:" ? "; Secure" : "";
  return `${pair}; Max-Age=${seconds}; Path=/; HttpOnly; SameSite=Lax${secure}`;
}

/** No other host can set a `__Host-` cookie. It needs HTTPS, which `wrangler pages dev` lacks. */
function fullName(url: URL, name: string): string {
  return url.protocol === "https:" ? `__Host-${name}` : name;
}
