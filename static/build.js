// Bundles the page into dist/, under hashed names that dist/names.json lists.
import { readFile, rm, writeFile } from "node:fs/promises";
import { basename, extname, parse } from "node:path";
import { build } from "esbuild";

// The standalone player carries its fonts inside, so it takes only those that formulas use.
const PLAYER_FONTS = /KaTeX_(Main-Regular|Math-Italic|Caligraphic-Regular|Size)/;

// KaTeX lists each font in three formats, and every current browser takes the first.
const katexFonts = (wanted) => ({
  name: "katex-fonts",
  setup(bundler) {
    bundler.onLoad({ filter: /katex\.min\.css$/ }, async ({ path }) => ({
      contents: (await readFile(path, "utf8"))
        .replace(/,url\([^)]+\) format\("\w+"\)/g, "")
        .replace(/@font-face\{.*?\}/g, (face) => (wanted.test(face) ? face : "")),
      loader: "css",
    }));
  },
});

const shared = {
  outdir: "dist",
  entryNames: "[name]-[hash]",
  bundle: true,
  minify: true,
  metafile: true,
  charset: "utf8",
  target: ["chrome123", "firefox120", "safari17.5"],
};

await rm("dist", { recursive: true, force: true });
const builds = await Promise.all([
  build({
    ...shared,
    entryPoints: ["src/main.tsx", "src/icon.svg"],

    format: "esm",
    loader: { ".woff2": "file", ".svg": "copy" },
    plugins: [katexFonts(/./)],
  }),
  build({
    ...shared,
    entryPoints: ["src/player.tsx"],
    loader: { ".woff2": "dataurl" },
    plugins: [katexFonts(PLAYER_FONTS)],
  }),
]);

const names = {};
for (const path of builds.flatMap(({ metafile }) => Object.keys(metafile.outputs))) {
  names[parse(path).name.replace(/-\w+$/, "") + extname(path)] = basename(path);
}
await writeFile("dist/names.json", JSON.stringify(names, null, 2));
