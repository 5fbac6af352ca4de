/** All that the reader has chosen stands in the address, so that Back and a copied link keep it. */

export interface Choice {
  node?: string;
  to?: string;
  depth: number;
  hiddenKinds: string[];
  hiddenRelations: string[];
  colour: string;
}

export const DEEPEST = 3;

export function readChoice(): Choice {
  const address = new URLSearchParams(location.hash.slice(1));
  return {
    node: address.get("node") ?? undefined,
    to: address.get("to") ?? undefined,
    depth: Math.min(Math.max(Math.round(Number(address.get("depth"))) || 1, 1), DEEPEST),
    hiddenKinds: address.getAll("hide-kind"),
    hiddenRelations: address.getAll("hide-relation"),
    colour: address.get("colour") ?? "community",
  };
}

/** The address after a change, without its `#`. */
export function addressWith(change: Partial<Choice>): string {
  const { node, to, depth, hiddenKinds, hiddenRelations, colour } = { ...readChoice(), ...change };
  const address = new URLSearchParams();
  if (node !== undefined) address.set("node", node);
  if (to !== undefined) address.set("to", to);
  if (depth > 1) address.set("depth", String(depth));
  for (const kind of hiddenKinds) address.append("hide-kind", kind);
  for (const relation of hiddenRelations) address.append("hide-relation", relation);
  if (colour !== "community") address.set("colour", colour);
  return String(address);
}
