// The answers that the gate makes itself.

/** What `teaparty deploy` looks for in a refusal. */
export const CLOSED = { "X-TeaParty-Gate": "closed" };

export function own(status: number, type: string, body: string, headers = {}): Response {
  return new Response(body, {
    status,
    headers: { ...headers, "Content-Type": `${type}; charset=utf-8` },
  });
}

export function refusal(status: number, headers: Record<string, string> = {}): Response {
  const text = "This site is private.\n本站不对外开放。\n";
  return own(status, "text/plain", text, { ...headers, ...CLOSED });
}

export function seeOther(location: string, cookies: string[]): Response {
  const headers = new Headers({ Location: location });
  for (const cookie of cookies) headers.append("Set-Cookie", cookie);
  return new Response(null, { status: 303, headers });
}
