const letters = (text: string) => text.toLowerCase().replace(/[^\p{L}\p{N}]/gu, "");

/** Other tools spell a heading's fragment differently, as in `#Add+a+link`. Find it all the same. */
export function landOnOldAnchor(): void {
  if (!location.hash || document.querySelector(":target")) return;
  const wanted = letters(new URLSearchParams(`f=${location.hash.slice(1)}`).get("f") ?? "");
  const places = [...document.querySelectorAll(".tp-body [id]")];
  const place = wanted && places.find(({ id }) => letters(id) === wanted);
  if (place) location.replace(`#${place.id}`);
}
