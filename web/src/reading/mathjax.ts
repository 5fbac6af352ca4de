/** Rewrites what MathJax, and so Obsidian, accepts into what KaTeX does. */

export type Formula = { tex: string; display: boolean };

export const MACROS: Record<string, string> = {
  "\\mbox": "\\text{#1}",
  "\\require": "\\@firstoftwo{}{#1}",
  "\\class": "\\@secondoftwo{#1}{#2}",
  "\\cssId": "\\@secondoftwo{#1}{#2}",
  "\\style": "\\@secondoftwo{#1}{#2}",
  "\\displaylines": "\\begin{gathered}#1\\end{gathered}",
  "\\cancelto": "\\cancel{#2}^{\\,#1}",
  "\\shoveleft": "#1",
  "\\shoveright": "#1",
};

const ROWS =
  /\\begin\{(equation|align|flalign|alignat|gather|eqnarray|multline)(\*?)\}(.*?)\\end\{\1\2\}/gs;
const DRAWN_AS: Record<string, string> = {
  eqnarray: "align",
  flalign: "align",
  multline: "gather",
};
const LABEL = /\\label\s*\{([^{}]*)\}/g;
const TAG = /\\tag\*?\s*\{((?:[^{}]|\{[^{}]*\})*)\}/;
const UNNUMBERED = /\\(?:notag|nonumber)\b/;

/** A page's formulas, in order. They are numbered here, so that `\eqref` can know the numbers. */
export function forKatex(formulas: Formula[]): Formula[] {
  const numbers = new Map<string, string>();
  let count = 0;
  const tagged = (row: string, numbered: boolean): string => {
    const labels = [...row.matchAll(LABEL)];
    const own = row.match(TAG)?.[1];
    const wanted = own === undefined && (numbered || labels.length > 0) && !UNNUMBERED.test(row);
    if (wanted) count += 1;
    for (const [, label = ""] of labels) numbers.set(label, own ?? `${count}`);
    return row.replace(LABEL, "") + (wanted ? `\n\\tag{${count}}` : "");
  };

  const rewritten = formulas.map(({ tex, display }) => {
    let hasRows = false;
    const withRows = commands(tex).replace(ROWS, (_, name: string, star: string, body: string) => {
      hasRows = true;
      const rows = name === "equation" ? [body] : rowsOf(body);
      const drawn = rows.map((row, place) => {
        const numbered = !star && (name !== "multline" || place === rows.length - 1);
        return tagged(name === "eqnarray" ? row.replace(/&([^&]*)&/, "&$1 ") : row, numbered);
      });
      const environment = `{${DRAWN_AS[name] ?? name}*}`;
      return `\\begin${environment}${drawn.join("\\\\")}\\end${environment}`;
    });
    const rest = display && !hasRows ? tagged(withRows, false) : withRows.replace(LABEL, "");
    return { tex: rest, display: display || hasRows || TAG.test(rest) };
  });

  return rewritten.map(({ tex, display }) => ({
    display,
    tex: tex.replace(/\\(eq)?ref\s*\{([^{}]*)\}/g, (_, bracketed, label) => {
      const number = numbers.get(label) ?? "???";
      return bracketed ? `\\text{(${number})}` : `\\text{${number}}`;
    }),
  }));
}

/** The rows of an environment, without parting those of a matrix or a group inside it. */
function rowsOf(body: string): string[] {
  const rows: string[] = [];
  let [depth, start] = [0, 0];
  for (const { 0: token, index } of body.matchAll(/\\(?:begin|end)\b|\\.|[{}]/gs)) {
    if (token === "{" || token === "\\begin") depth += 1;
    else if (token === "}" || token === "\\end") depth -= 1;
    else if (token === "\\\\" && !depth) {
      rows.push(body.slice(start, index));
      start = index + token.length;
    }
  }
  const last = body.slice(start);
  return last.trim() ? [...rows, last] : rows;
}

/** The commands that no macro can stand in for. */
function commands(tex: string): string {
  return tex
    .replace(/\\bbox\s*(?:\[([^\]]*)\])?/g, (_, options = "") => box(options))
    .replace(/\\unicode\{(x?)([0-9a-fA-F]+)\}/g, (_, hex, code) => `{\\char${hex && '"'}${code}}`)
    .replace(
      /\\DeclareMathOperator(\*?)\s*\{?(\\[a-zA-Z]+)\}?\s*\{((?:[^{}]|\{[^{}]*\})*)\}/g,
      "\\gdef$2{\\operatorname$1{$3}}",
    )
    .replace(
      // MathJax lets either command define any name; KaTeX minds whether the name exists.
      /\\(?:re)?newcommand\s*(?:\{(\\[a-zA-Z]+)\}|(\\[a-zA-Z]+))/g,
      "\\providecommand{$1$2}{}\\renewcommand{$1$2}",
    );
}

/** `\bbox[yellow, 5px, border: 1px solid red]`, as a macro that takes the box's content. */
function box(options: string): string {
  const parts = options.split(",").map((part) => part.trim());
  const fill = parts.find((part) => /^(?:[a-z]+|#[0-9a-f]{3,6})$/i.test(part));
  const border = parts.find((part) => part.startsWith("border"));
  const edge = border?.match(/\s(?!solid|dashed|dotted|double)([a-z]+|#[0-9a-f]{3,6})$/i)?.[1];
  const content = fill ? "{$\\color{black}\\displaystyle #1$}" : "{$\\displaystyle #1$}";
  const colours = `{${edge ?? (border ? "gray" : "transparent")}}{${fill ?? "transparent"}}`;
  // Inside a macro's text, `#` would be an argument; KaTeX reads six digits as a colour without it.
  const plain = colours.replace(/#(\w)(\w)(\w)\b/g, "$1$1$2$2$3$3").replaceAll("#", "");
  return `\\def\\bboxed#1{\\fcolorbox${plain}${content}}\\bboxed`;
}
