// HTTP Basic, with any user name.
import type { Environment } from "./settings";

/** The project's password; empty if it has none. */
export function passwordOf({ TEAPARTY_PASSWORD: password }: Environment): string {
  return typeof password === "string" ? tidy(password) : "";
}

export async function knowsPassword(request: Request, env: Environment): Promise<boolean> {
  const password = passwordOf(env);
  const encoded = request.headers.get("Authorization")?.match(/^Basic +(\S+)$/i)?.[1];
  if (!password || !encoded) return false;
  const bytes = Uint8Array.from(atob(encoded), (byte) => byte.charCodeAt(0));
  const login = new TextDecoder().decode(bytes);
  const colon = login.indexOf(":");
  if (colon < 0) return false;
  // Digests, compared to the last byte: the time taken tells neither a prefix nor the length.
  const [given, right] = await Promise.all([
    digest(tidy(login.slice(colon + 1))),
    digest(password),
  ]);
  return right.reduce((differs, byte, at) => differs | (byte ^ (given[at] ?? 0)), 0) === 0;
}

function tidy(password: string): string {
  return password.trim().normalize("NFC");
}

async function digest(text: string): Promise<Uint8Array> {
  return new Uint8Array(await crypto.subtle.digest("SHA-256", new TextEncoder().encode(text)));
}
