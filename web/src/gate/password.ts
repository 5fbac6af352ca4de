// The password, as a sign-in form or HTTP Basic brings it.
import type { Environment } from "./settings";

const LONGEST_FORM = 8192; // bytes

/** The project's password; empty if it has none. */
export function passwordOf({ TEAPARTY_PASSWORD: password }: Environment): string {
  return typeof password === "string" ? tidy(password) : "";
}

/** The password of an HTTP Basic login, with any user name. Throws if that is not base64. */
export function basicPassword(request: Request): string | undefined {
  const encoded = request.headers.get("Authorization")?.match(/^Basic +(\S+)$/i)?.[1];
  if (!encoded) return;
  const bytes = Uint8Array.from(atob(encoded), (byte) => byte.charCodeAt(0));
  return new TextDecoder().decode(bytes).match(/:(.*)/s)?.[1];
}

/** The password that was typed into this site's own sign-in page. */
export async function formPassword(request: Request): Promise<string | undefined> {
  const { method, headers } = request;
  const isOurs = (headers.get("Sec-Fetch-Site") ?? "same-origin") === "same-origin";
  const isShort = Number(headers.get("Content-Length") ?? Infinity) <= LONGEST_FORM;
  if (method !== "POST" || !isOurs || !isShort) return;
  const typed = (await request.formData().catch(() => undefined))?.get("password");
  return typeof typed === "string" ? typed : undefined;
}

export async function isPassword(given: string | undefined, password: string): Promise<boolean> {
  if (given === undefined) return false;
  // Digests, compared to the last byte: the time taken tells neither a prefix nor the length.
  const [theirs, ours] = await Promise.all([digest(tidy(given)), digest(password)]);
  return ours.reduce((differs, byte, at) => differs | (byte ^ (theirs[at] ?? 0)), 0) === 0;
}

function tidy(password: string): string {
  return password.trim().normalize("NFC");
}

async function digest(text: string): Promise<Uint8Array> {
  return new Uint8Array(await crypto.subtle.digest("SHA-256", new TextEncoder().encode(text)));
}
