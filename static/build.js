// Bundles the page into dist/, under hashed names that dist/names.json lists.
import { readFile, rm, writeFile } from "node:fs/promises";
import { basename, extname, parse } from "node:path";
import { build } from "esbuild";

// KaTeX lists each font in three formats, and every current browser takes the first.
const woff2Only = {
  name: "woff2-only",
  setup(bundler) {
    bundler.onLoad({ filter: /katex\.min\.css$/ }, async ({ path }) => ({
      contents: (await readFile(path, "utf8")).replace(/,url\([^)]+\) format\("\w+"\)/g, ""),
      loader: "css",
    }));
  },
};

await rm("dist", { recursive: true, force: true });
const { metafile } = await build({
  entryPoints: ["src/main.tsx", "src/icon.svg"],
  outdir: "dist",
  entryNames: "[name]-[hash]",
  bundle: true,
  splitting: true,
  minify: true,
  metafile: true,
  format: "esm",
  charset: "utf8",
  target: ["chrome123", "firefox120", "safari17.5"],
  loader: { ".woff2": "file", ".svg": "copy" },
  plugins: [woff2Only],
});

const names = {};
for (const path of Object.keys(metafile.outputs)) {
  names[parse(path).name.replace(/-\w+$/, "") + extname(path)] = basename(path);
}
await writeFile("dist/names.json", JSON.stringify(names, null, 2));
