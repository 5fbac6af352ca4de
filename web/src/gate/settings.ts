/** A seat's `gate:` in `site.yml`. */
export interface Gate {
  kind: string;
  team: string;
  audiences: string[];
  emails: string[];
  service_tokens: string[];
}

/** What `site/gate.py` writes into each site's worker. */
export interface Settings {
  seat: string;
  gate: Gate | null;
  /** The sign-in page, the same after a wrong password, and their content policy. */
  signIn: { page: string; wrongPassword: string; policy: string };
  signOutPath: string;
  headers: Record<string, string>;
  /** Where hand-made pages stand, and the content policy that they have instead of the site's. */
  pages?: { folder: string; policy: string };
  notFound: string;
  /** The files that may be served. A folder's `index.html` is listed as the folder. */
  files: string[];
}

export interface Environment {
  ASSETS: { fetch(request: Request): Promise<Response> };
  TEAPARTY_PASSWORD?: unknown;
  TEAPARTY_TEST_KEYS?: unknown;
}
