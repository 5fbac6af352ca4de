// Cloudflare Access. Anyone can send its header, so only a verified token counts.
import { createRemoteJWKSet, type JWTVerifyGetKey, jwtVerify } from "jose";
import type { Environment, Gate } from "./settings";

const LOOPBACK = /^http:\/\/(127\.0\.0\.1|\[::1\]):\d+\//;
const keySets = new Map<string, JWTVerifyGetKey>();

export async function hasAccess(request: Request, env: Environment, gate: Gate): Promise<boolean> {
  const token = request.headers.get("Cf-Access-Jwt-Assertion");
  if (!token || !gate.team || !gate.audiences.length) return false;
  const issuer = `https://${gate.team}.cloudflareaccess.com`;
  const { payload } = await jwtVerify(token, keysOf(issuer, env), {
    algorithms: ["RS256"],
    issuer,
    audience: gate.audiences,
    requiredClaims: ["exp"],
    clockTolerance: 30,
  });
  const { email, common_name: client } = payload;
  if (email) return typeof email === "string" && gate.emails.includes(lowerAscii(email));
  return typeof client === "string" && gate.service_tokens.includes(client);
}

/** A token that names an unknown key has the set fetched again, which follows a rotation. */
function keysOf(issuer: string, { TEAPARTY_TEST_KEYS: local }: Environment): JWTVerifyGetKey {
  const isLocal = typeof local === "string" && LOOPBACK.test(local);
  const url = isLocal ? local : `${issuer}/cdn-cgi/access/certs`;
  const keys =
    keySets.get(url) ??
    createRemoteJWKSet(new URL(url), { cooldownDuration: 1000, cacheMaxAge: 600_000 });
  keySets.set(url, keys);
  return keys;
}

// `toLowerCase` alone would turn the Kelvin sign in a stranger's address into a "k".
function lowerAscii(text: string): string {
  return text.replace(/[A-Z]/g, (letter) => letter.toLowerCase());
}
