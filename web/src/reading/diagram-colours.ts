/** Mermaid's theme, from the colours that the page has now. */

const SERIES = ["accent", "warn", "info", "violet", "bad", "good", "muted"];
const SECTIONS = 12; // how many colours a mind map or a timeline asks for

export function diagramColours() {
  const style = getComputedStyle(document.body);
  const brush = document.createElement("canvas").getContext("2d", { willReadFrequently: true });
  // Painted and read back, since a palette's colours come in notations that Mermaid cannot mix.
  const colour = (name: string, strength = 1): string => {
    const value = style.getPropertyValue(`--tp-${name}`).trim();
    if (!brush) return value;
    const paint = (fill: string, alpha: number) => {
      brush.fillStyle = fill;
      brush.globalAlpha = alpha;
      brush.fillRect(0, 0, 1, 1);
    };
    paint(style.getPropertyValue("--tp-bg"), 1);
    paint(value, strength);
    const channels = [...brush.getImageData(0, 0, 1, 1).data.slice(0, 3)];
    return `#${channels.map((channel) => channel.toString(16).padStart(2, "0")).join("")}`;
  };
  const tint = (name: string) => colour(name, 0.28); // the page's text can be read on it
  const all = (value: string, names: string) => names.split(" ").map((name) => [name, value]);
  const [text, ground] = [colour("text"), colour("bg")];

  const series = Array.from({ length: SECTIONS }, (_, place) => {
    const name = SERIES[place % SERIES.length] as string;
    return [
      ...all(tint(name), `cScale${place} fillType${place}`),
      ...all(colour(name), `cScaleInv${place} cScalePeer${place} git${place}`),
      [`pie${place + 1}`, colour(name, place < SERIES.length ? 1 : 0.75)],
      [`cScaleLabel${place}`, text],
      [`gitBranchLabel${place}`, ground],
    ];
  });
  const themeVariables = Object.fromEntries([
    ["darkMode", document.body.dataset.mdColorScheme === "slate"],
    ["pieOpacity", "1"],
    ...all(ground, "background edgeLabelBackground pieSectionTextColor altSectionBkgColor"),
    ...all(text, "primaryTextColor textColor noteTextColor titleColor taskTextColor"),
    ...all(text, "taskTextDarkColor taskTextLightColor taskTextOutsideColor"),
    ...all(colour("accent-soft"), "primaryColor"),
    ...all(colour("accent"), "primaryBorderColor taskBorderColor"),
    ...all(colour("sunken"), "secondaryColor doneTaskBkgColor excludeBkgColor rowEven"),
    ...all(colour("surface"), "tertiaryColor rowOdd"),
    ...all(colour("muted"), "lineColor doneTaskBorderColor"),
    ...all(colour("line"), "clusterBorder gridColor"),
    ...all(colour("mark"), "noteBkgColor"),
    ...all(tint("muted"), "sectionBkgColor sectionBkgColor2"),
    ...all(tint("accent"), "taskBkgColor"),
    ...all(tint("info"), "activeTaskBkgColor"),
    ...all(colour("info"), "activeTaskBorderColor"),
    ...all(tint("bad"), "critBkgColor"),
    ...all(colour("bad"), "critBorderColor todayLineColor"),
    ...series.flat(),
  ]);
  // Lines that Mermaid draws in black, whatever its theme says.
  const themeCSS = `
    .lineWrapper line, .grid .tick line { stroke: ${colour("muted")}; }
    marker[id$="arrowhead"] path { fill: ${colour("muted")}; }`;
  return { themeVariables, themeCSS };
}
