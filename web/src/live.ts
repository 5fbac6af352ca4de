import { announced, siteUrl } from "./site";

/** Under `teaparty serve`, which announces itself in a header, reload when the workspace changes. */
export function reloadOnChange(): void {
  const live = announced("teaparty-live");
  if (live === undefined) return;
  let changes: EventSource | undefined;
  // A browser allows six connections to a host, so hidden tabs let go of theirs.
  const listen = () => {
    changes?.close();
    if (document.hidden) return;
    changes = new EventSource(siteUrl(`-/live?${live}`));
    changes.onmessage = () => {
      changes?.close();
      location.reload();
    };
  };
  document.addEventListener("visibilitychange", listen);
  listen();
}
