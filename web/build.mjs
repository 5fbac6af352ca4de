// Bundles the browser code into the Python package. A site gets `math/` and `mermaid/` only if
// one of its notes needs them, so each is a bundle of its own.
import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";

const here = dirname(fileURLToPath(import.meta.url));
const target = join(here, "..", "teaparty_site", "site", "bundle");

// KaTeX lists three formats for each font; every browser that runs our code reads the first.
const onlyWoff2 = {
  name: "only-woff2",
  setup(bundler) {
    bundler.onLoad({ filter: /katex.*\.css$/ }, ({ path }) => ({
      contents: readFileSync(path, "utf8").replace(/,\s*url\([^)]*\.(woff|ttf)\)[^,;}]*/g, ""),
      loader: "css",
    }));
  },
};

const bundles = {
  core: {
    main: "src/main.ts",
    theme: "src/styles/main.css",
    ...Object.fromEntries(
      readdirSync(join(here, "src"), { recursive: true })
        .filter((file) => file.endsWith(".entry.ts"))
        .map((file) => [file.replace(/^.*[\\/]|\.entry\.ts$/g, ""), join("src", file)]),
    ),
  },
  math: { main: "src/reading/math.ts" },
  mermaid: { main: "src/reading/mermaid.ts" },
  // The page of who reads what, under `teaparty serve`. No site gets it.
  overview: { main: "src/overview/main.ts", theme: "src/overview/overview.css" },
};

const files = new Map();
for (const [name, entryPoints] of Object.entries(bundles)) {
  const result = await build({
    absWorkingDir: here,
    entryPoints,
    outdir: join(target, name),
    bundle: true,
    splitting: true,
    format: "esm",
    target: ["es2022", "safari16"],
    minify: true,
    charset: "utf8",
    loader: { ".woff2": "file", ".svg": "dataurl" },
    plugins: [onlyWoff2],
    metafile: true,
    write: false,
  });
  for (const file of result.outputFiles) files.set(file.path, file.contents);
  files.set(join(target, name, "licences.txt"), licences(Object.keys(result.metafile.inputs)));
}

// The gate runs on Cloudflare and is no asset: `site/gate.py` makes each `_worker.js` from it.
const gate = await build({
  absWorkingDir: here,
  entryPoints: ["src/gate/worker.ts"],
  bundle: true,
  format: "iife",
  globalName: "teaparty",
  target: "es2022",
  minify: true,
  charset: "utf8",
  metafile: true,
  write: false,
});
files.set(
  join(target, "gate", "worker.js"),
  `/*! ${licences(Object.keys(gate.metafile.inputs))}*/\n${gate.outputFiles[0].text}`,
);

// New files first, then the stale ones go: a build that reads the bundle meanwhile finds it whole.
for (const [path, contents] of files) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, contents);
}
for (const entry of readdirSync(target, { recursive: true, withFileTypes: true })) {
  const path = join(entry.parentPath ?? entry.path, entry.name);
  if (entry.isFile() && !files.has(path)) rmSync(path, { force: true });
}

/** The licence of each library that went into a bundle. */
function licences(inputs) {
  const packages = inputs.map((input) => input.match(/^.*node_modules\/(@[^/]+\/)?[^/]+/)?.[0]);
  return [...new Set(packages.filter(Boolean))]
    .sort()
    .map((folder) => {
      const { name, license } = JSON.parse(
        readFileSync(join(here, folder, "package.json"), "utf8"),
      );
      const file = readdirSync(join(here, folder)).find((entry) => /^licen[cs]e/i.test(entry));
      return `${name}\n\n${file ? readFileSync(join(here, folder, file), "utf8") : license}\n`;
    })
    .join("\n---\n\n");
}
