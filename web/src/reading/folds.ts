/** Back finds callouts and other folds open or shut as they were left. */
import { asLeft } from "./storage";

export function restoreFolds(): void {
  const folds = [...document.querySelectorAll("details")];
  const left = asLeft("folds", () => folds.map((fold) => fold.open));
  if (left?.length !== folds.length) return; // the page has changed since
  for (const [place, fold] of folds.entries()) fold.open = Boolean(left[place]);
}
