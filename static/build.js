// Bundles the page into dist/, under hashed names that dist/names.json lists.
import { createHash } from "node:crypto";
import { mkdir, readdir, readFile, rm, writeFile } from "node:fs/promises";
import { basename, extname, parse } from "node:path";
import { gzipSync } from "node:zlib";
import { build } from "esbuild";

// An offline page carries its fonts inside, so it takes only those that formulas use.
const OFFLINE_FONTS = /KaTeX_(Main-Regular|Math-Italic|Caligraphic-Regular|Size)/;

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

// The catalogues hold the server's sentences too, which the page has no use for.
const sources = (await readdir("src", { recursive: true })).filter((path) => /\.tsx?$/.test(path));
const source = (await Promise.all(sources.map((path) => readFile(`src/${path}`, "utf8")))).join();
const isUsed = (key) =>
  source.includes(`"${key.replace(/\.one$/, "")}"`) || source.includes(`\`${key.split(".")[0]}.`);
const usedMessages = {
  name: "used-messages",
  setup(bundler) {
    bundler.onLoad({ filter: /messages.\w+\.json$/ }, async ({ path }) => {
      const used = Object.entries(JSON.parse(await readFile(path, "utf8"))).filter(([key]) =>
        isUsed(key),
      );
      return { contents: JSON.stringify(Object.fromEntries(used)), loader: "json" };
    });
  },
};

const bundled = (options) =>
  build({
    outdir: "dist",
    entryNames: "[name]-[hash]",
    bundle: true,
    minify: true,
    metafile: true,
    write: false,
    charset: "utf8",
    target: ["chrome111", "firefox126", "safari16.4"],
    ...options,
  });

const [page, offline, others, supported] = await Promise.all([
  bundled({
    entryPoints: ["src/main.tsx", "src/icon.svg"],
    loader: { ".woff2": "file", ".svg": "copy" },
    plugins: [katexFonts(/./), usedMessages],
  }),
  bundled({
    entryPoints: ["src/app/index.css"],
    loader: { ".woff2": "dataurl" },
    plugins: [katexFonts(OFFLINE_FONTS)],
  }),
  bundled({ entryPoints: ["unpack", "worker", "keeper"].map((name) => `src/hosting/${name}.ts`) }),
  bundled({ entryPoints: ["src/hosting/supported.ts"], target: "es5" }),
]);

/** The licence of each package that a bundle takes anything from. */
async function notices() {
  const inputs = [page, others].flatMap(({ metafile }) => Object.keys(metafile.inputs));
  const folders = inputs.flatMap(
    (path) => path.match(/.*node_modules\/(@[^/]+\/)?[^/]+/)?.[0] ?? [],
  );
  const texts = [...new Set(folders)].sort().map(async (folder) => {
    const { name, version } = JSON.parse(await readFile(`${folder}/package.json`, "utf8"));
    const files = (await readdir(folder)).filter((file) => /^licen[cs]e/i.test(file));
    const [title, text] = [`${name} ${version}`, await readFile(`${folder}/${files[0]}`, "utf8")];
    return `${title}\n${"=".repeat(title.length)}\n\n${text.trim()}`;
  });
  const opening = "Backprop Explorer holds the following work by others.";
  return [opening, ...(await Promise.all(texts)), await readFile("font-notices.txt", "utf8")].join(
    "\n\n\n",
  );
}

const names = {};

async function write(file, contents) {
  names[parse(file).name.replace(/-\w+$/, "") + extname(file)] = file;
  await writeFile(`dist/${file}`, contents);
}

function hashed(name, contents) {
  const hash = createHash("sha256").update(contents).digest("hex").slice(0, 8);
  return write(name.replace(".", `-${hash}.`), contents);
}

await rm("dist", { recursive: true, force: true });
await mkdir("dist");
for (const { path, contents } of [page, others, supported].flatMap((one) => one.outputFiles))
  await write(basename(path), contents);
const script = page.outputFiles.find(({ path }) => path.endsWith(".js"));
await hashed("packed-script.bin", gzipSync(script.contents, { level: 9 }));
await hashed("packed-style.bin", gzipSync(offline.outputFiles[0].contents, { level: 9 }));
await hashed("notices.txt", await notices());
await writeFile("dist/names.json", JSON.stringify(names, null, 2));
