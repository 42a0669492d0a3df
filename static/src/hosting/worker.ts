/** Runs the Python package, through Pyodide, and gives it the page's requests. */
import { fetched, unpacked } from "./files";
import type { EngineFiles } from "./hosting";

export interface Asked {
  id: number;
  method: string;
  path: string;
  query: string;
  body: ArrayBuffer;
}

export type Told =
  | { loaded: number }
  | { isReady: true }
  | { failure: string }
  | { id: number; status: number; headers: [string, string][]; body: Uint8Array<ArrayBuffer> };

interface Pyodide {
  FS: {
    mkdirTree(path: string): void;
    writeFile(path: string, content: Uint8Array, options: object): void;
  };
  runPython(code: string): unknown;
}
type Answer = (
  ...request: unknown[]
) => Promise<[number, [string, string][], Uint8Array<ArrayBuffer>]>;

const PACKAGES = "/lib/python3.14/site-packages";
const START = `
import gc
gc.disable()
from backprop_explorer.site.inside import answer
from pyodide.ffi import to_js

async def from_js(method, path, query, body):
    return to_js(await answer(method, path, query, body.to_bytes()))

from_js
`;

const tell = (told: Told) => postMessage(told);

async function started({ files, info, pageParts }: EngineFiles, root: string) {
  let loaded = 0;
  function count(bytes: number) {
    loaded += bytes;
    tell({ loaded });
  }
  const load = async (name: keyof typeof files, type?: string) =>
    unpacked(await fetched(files[name], root, count), type);
  const moduleOf = async (name: keyof typeof files) =>
    import(URL.createObjectURL(await (await load(name, "text/javascript")).blob()));
  const bytesOf = async (response: Response) => new Uint8Array(await response.arrayBuffer());

  // All download at once. Pyodide fetches two of them itself, so it is handed those.
  const [wasm, standard] = [load("wasm", "application/wasm"), load("standard")];
  const bundles = Promise.all([load("libraries").then(bytesOf), load("package").then(bytesOf)]);
  const ownFetch = fetch;
  self.fetch = (address, options) =>
    `${address}`.endsWith(".wasm")
      ? wasm
      : `${address}`.endsWith(".zip")
        ? standard
        : ownFetch(address, options);
  const [{ loadPyodide }, glue] = await Promise.all([
    moduleOf("loader"),
    moduleOf("glue"),
    wasm,
    standard,
  ]);
  const [pyodide, contents]: [Pyodide, Uint8Array[]] = await Promise.all([
    loadPyodide({
      indexURL: root,
      createPyodideModule: glue.default,
      lockFileContents: { info, packages: {} },
      packageBaseUrl: root,
      env: { PYTHONOPTIMIZE: "2" },
    }),
    bundles,
  ]);

  function write(path: string, content: Uint8Array) {
    pyodide.FS.mkdirTree(`${PACKAGES}/${path}`.replace(/\/[^/]*$/, ""));
    pyodide.FS.writeFile(`${PACKAGES}/${path}`, content, { canOwn: true });
  }
  for (const bundle of contents) {
    let at = bundle.indexOf(10) + 1;
    for (const [path, size] of JSON.parse(new TextDecoder().decode(bundle.subarray(0, at)))) {
      write(path, bundle.subarray(at, at + size));
      at += size;
    }
  }
  const answer = pyodide.runPython(START) as Answer;

  return async ({ id, method, path, query, body }: Asked) => {
    if (/\/export\/(html|page)$/.test(path))
      for (const [place, file] of Object.entries(pageParts))
        write(place, await bytesOf(new Response(await fetched(file, root))));
    const [status, headers, content] = await answer(method, path, query, new Uint8Array(body));
    tell({ id, status, headers, body: content });
  };
}

const fail = (error: unknown) => tell({ failure: `${error}` });

self.onmessage = ({ data: { engine, root } }) => {
  const ready = started(engine, root);
  ready.then(() => tell({ isReady: true }), fail);
  self.onmessage = ({ data }) => ready.then((answer) => answer(data)).catch(fail);
};
