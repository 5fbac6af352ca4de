/** The server's verdicts as rows and columns. Nothing here decides access: it only counts. */
export interface Rule {
  kind: string;
  path: string;
  line: number;
  says: string;
}
export interface Verdict {
  readers: string[];
  owners: string[];
  /** For each seat that is let in, or denied, only as a member: the chain of groups. */
  through: Record<string, string[]>;
  deniedThrough: Record<string, string[]>;
  inDoubt: boolean;
  because: Rule[];
}
export interface Passage {
  line: number;
  readers: string[];
}
export interface Finding {
  path: string;
  line: number;
  level: "error" | "warn";
  code: string;
  message: string;
  help: string;
}

/** As `preview/overview.py` sends it. */
export interface Table {
  name: string;
  language: string;
  seats: string[];
  retired: string[];
  groups: { name: string; members: string[] }[];
  folders: { path: string; verdict: number }[];
  notes: { path: string; verdict: number; passages: Passage[] }[];
  verdicts: Verdict[];
}

export interface Row {
  path: string;
  name: string;
  isFolder: boolean;
  verdict: Verdict;
  passages: Passage[];
  children: Row[];
  /** Every note at or under this row. */
  notes: Row[];
}

export interface Column {
  name: string;
  kind: "group" | "seat" | "public" | "retired";
  members: string[];
}
export type Reach = "all" | "some" | "none";

export function columnsOf(table: Table): Column[] {
  const alone = (name: string, kind: Column["kind"]): Column => ({ name, kind, members: [name] });
  return [
    ...table.groups.map((group): Column => ({ ...group, kind: "group" })),
    ...table.seats.map((name) => alone(name, name === "public" ? "public" : "seat")),
    ...table.retired.map((name) => alone(name, "retired")),
  ];
}

/** Every row by its path. The workspace's root is at "". */
export function rowsOf(table: Table): Map<string, Row> {
  const rows = new Map<string, Row>();
  const add = (path: string, verdict: number, passages?: Passage[]) => {
    const row: Row = {
      path,
      name: path.slice(path.lastIndexOf("/") + 1) || table.name,
      isFolder: !passages,
      verdict: table.verdicts[verdict] as Verdict,
      passages: passages ?? [],
      children: [],
      notes: [],
    };
    rows.set(path, row);
    const above = foldersAbove(path);
    if (path) rows.get(above.at(-1) ?? "")?.children.push(row);
    if (passages) for (const holder of [...above, path]) rows.get(holder)?.notes.push(row);
  };
  for (const { path, verdict } of table.folders) add(path, verdict);
  for (const { path, verdict, passages } of table.notes) add(path, verdict, passages);
  const { compare } = new Intl.Collator(undefined, { numeric: true });
  for (const row of rows.values())
    row.children.sort((a, b) => Number(b.isFolder) - Number(a.isFolder) || compare(a.name, b.name));
  return rows;
}

export function foldersAbove(path: string): string[] {
  const parts = path.split("/");
  return parts.map((_, depth) => parts.slice(0, depth).join("/"));
}

export const reads = (row: Row, seat: string): boolean => row.verdict.readers.includes(seat);

export const hiddenPassages = (row: Row, seat: string): Passage[] =>
  row.passages.filter((passage) => !passage.readers.includes(seat));

/** How many of the notes at least one member reads. */
export const countRead = (notes: Row[], { members }: Column): number =>
  notes.filter((note) => members.some((seat) => reads(note, seat))).length;

/** "all" only if every member reads every passage of every note. */
export function reach(notes: Row[], column: Column): Reach {
  if (!countRead(notes, column)) return "none";
  const whole = (note: Row) =>
    column.members.every((seat) => reads(note, seat) && !hiddenPassages(note, seat).length);
  return notes.every(whole) ? "all" : "some";
}
