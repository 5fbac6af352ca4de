/**
 * The path to ask Pages for, if a file of this build answers it or is where it redirects to.
 * Any other path is never asked for: Pages may still hold an older build's page for a week.
 */
export function pathInBuild(pathname: string, files: ReadonlySet<string>): string | undefined {
  const path = decoded(pathname).replace(/^\/+/, "");
  const isFolder = !path || path.endsWith("/");
  const candidates = isFolder
    ? [`${path}index.html`, `${path.slice(0, -1)}.html`]
    : [path, `${path}.html`, `${path}/index.html`];
  if (!candidates.some((file) => files.has(file.replace(/(^|\/)index\.html$/, "$1")))) return;
  // Encoded afresh, so that Pages reads the very path that was checked.
  return `/${path.split("/").map(encodeURIComponent).join("/")}`;
}

/** As Pages does it: once, and not at all if the encoding is broken. */
function decoded(pathname: string): string {
  try {
    return decodeURIComponent(pathname);
  } catch {
    return pathname;
  }
}
