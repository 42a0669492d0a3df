/** Holds the built page, dependencies included, to MDN's tables of what each browser has.
 * tsc cannot: it reads neither CSS nor dependencies, and its DOM types have no editions. */
import { readFileSync } from "node:fs";
import tables from "@mdn/browser-compat-data" with { type: "json" };
import type { Identifier } from "@mdn/browser-compat-data";
import { expect, test } from "vitest";

const OLDEST = { safari: 16.4, safari_ios: 16.4, chrome: 111, firefox: 126 } as const;

const HARMLESS = new RegExp(
  [
    "^(cursor|resize|scrollbar-width|selection|font-family: ui-monospace)", // not missed
    "^user-select$", // esbuild adds the prefix
    "^(moveBefore|Symbol.dispose)$", // Preact does without them
    "^(escape|handler|side)$", // other methods of the same name
  ].join("|"),
);

function isInAll(feature: Identifier) {
  return Object.entries(OLDEST).every(([browser, oldest]) =>
    [feature.__compat?.support[browser as keyof typeof OLDEST] ?? []]
      .flat()
      .some(
        (entry) =>
          !(entry.flags || entry.prefix || entry.alternative_name) &&
          Number.parseFloat(`${entry.version_added}`.replace("≤", "")) <= oldest,
      ),
  );
}

const parts = (feature: Identifier) =>
  Object.entries(feature).filter(([name]) => name !== "__compat") as [string, Identifier][];

const lacking = (feature: Identifier) =>
  parts(feature).flatMap(([name, part]) => (part.__compat && !isInAll(part) ? [name] : []));

const found = (text: string, pattern: RegExp) =>
  new Set([...text.matchAll(pattern)].map((match) => match[1]));

function tooNewInCss(css: string) {
  const { properties, selectors, types, "at-rules": rules } = tables.css;
  const among = (pattern: RegExp, names: string[]) =>
    [...found(css, pattern)].filter((name) => names.includes(name));
  const functions = [types, types.color, types.image, types.gradient].flatMap(lacking);
  const values = [...found(css, /[{;]([a-z][a-z-]*:[^;{}]+)(?=[;}])/g)].flatMap((declaration) => {
    const [name, ...words] = declaration.split(/[: ,!]/);
    const newer = lacking(properties[name] ?? {});
    return words.filter((word) => newer.includes(word)).map((word) => `${name}: ${word}`);
  });
  return [
    ...among(/[{;]([a-z-]+):/g, lacking(properties)),
    ...among(/:([a-z-]+)(?=[^;{}]*\{)/g, lacking(selectors)),
    ...among(/@([a-z-]+)/g, lacking(rules)),
    ...among(/([a-z-]+)\(/g, functions),
    ...among(/[: (]-?[\d.]+([a-z]+)/g, lacking(types.length)),
    ...values,
    // The tables have these under names that no style sheet holds.
    ...found(css, /(align-\w+:safe|text-decoration:[a-z-]+ |\w\(from |&)/g),
  ];
}

/** A bundle has no types, so a method counts where every method of that name is too new. */
function tooNewInScript(script: string) {
  const owners = [...parts(tables.javascript.builtins), ...parts(tables.api)];
  const globals = owners.filter(([, owner]) => !isInAll(owner)).map(([name]) => name);
  const statics = owners.flatMap(([owner, members]) =>
    lacking(members).map((name) => `${owner}.${name.replace("_static", "")}`),
  );
  const members = owners.filter(([, o]) => isInAll(o)).flatMap(([, owner]) => parts(owner));
  const old = new Set(members.filter(([, member]) => isInAll(member)).map(([name]) => name));
  const methods = members.map(([name]) => name).filter((name) => !old.has(name));
  const among = (pattern: RegExp, names: string[]) =>
    [...found(script, pattern)].filter((name) => names.includes(name));
  return [
    ...among(/(?:new |[^\w$."'` ])([A-Za-z]{4,})[.(]/g, globals),
    ...among(/\b([A-Z]\w+\.\w+)/g, statics),
    ...among(/\.(\w+)\(/g, methods),
    // esbuild leaves a pattern that is too new for its target to fail as the page runs.
    ...found(script, /(RegExp\("(?:[^"\\]|\\.)*","\w*v\w*"\))/g),
  ];
}

const built = (name: string) => readFileSync(new URL(`../dist/${name}`, import.meta.url), "utf8");
const names = JSON.parse(built("names.json"));

const BUNDLES = ["main.css", "main.js", "unpack.js", "worker.js", "keeper.js"];

test.each(BUNDLES)("%s uses nothing that the oldest browsers lack", (bundle) => {
  const used = (bundle.endsWith(".css") ? tooNewInCss : tooNewInScript)(built(names[bundle]));
  expect(used.filter((name) => !HARMLESS.test(name))).toEqual([]);
});

test("what is too new is found", () => {
  const css = `@starting-style{a:popover-open{color:light-dark(red,tan);field-sizing:content;
    top:0;text-wrap:balance;align-content:safe center}}`;
  expect(tooNewInCss(css).join()).toMatch(
    /field-sizing.*popover-open.*starting-style.*light-dark.*balance.*safe/,
  );
  expect(tooNewInScript("a=new Highlight(Map.groupBy(b.union(c)))")).toEqual([
    "Highlight",
    "Map.groupBy",
    "groupBy",
    "union",
  ]);
  expect(tooNewInScript('new RegExp("[a--b]","gv")')).toHaveLength(1);
});
