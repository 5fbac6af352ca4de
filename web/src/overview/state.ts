/** What the page shows. The reader's choices are kept by name, so they outlive an edit. */
import { normalised } from "../text";
import type { Column, Finding, Row } from "./model";

export const PAGE_SIZE = 100;

export const state = {
  rows: new Map<string, Row>(),
  columns: [] as Column[],
  /** Undefined until the first check has finished. */
  findings: undefined as Finding[] | undefined,
  tab: "access" as "access" | "findings",
  filter: "",
  readBy: "",
  /** Folders start closed, but open under a filter. These are the other way round. */
  toggled: new Set<string>(),
  limit: PAGE_SIZE,
  chosen: undefined as { path: string; column?: string } | undefined,
};

/** A test of whether a text holds every word of the filter. */
export function filterTest(): (text: string) => boolean {
  const wanted = normalised(state.filter).split(/\s+/).filter(Boolean);
  return (text) => wanted.every((word) => normalised(text).includes(word));
}
