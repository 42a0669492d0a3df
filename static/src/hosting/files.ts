/** The files of a static site. Each is named by its content, so a copy that is kept never ages. */

/** Sites on one host share its storage, so each has a cache of its own. */
export const cacheOf = (root: string) => caches.open(`backprop-explorer ${root}`);

export async function fetched(path: string, root: string, onBytes?: (count: number) => void) {
  const address = new URL(path, root).href;
  // There is no cache on an insecure origin, nor in some private windows and frames.
  const cache = "caches" in self ? await cacheOf(root).catch(() => null) : null;
  const kept = await cache?.match(address);
  const response = kept ?? (await fetch(address));
  // A host, or a network's sign-in page, may answer any address with a page of its own.
  const isPage = response.headers.get("Content-Type")?.includes("html");
  if (!response.ok || !response.body || isPage)
    throw new Error(`${response.status} for ${address}`);
  if (!kept) cache?.put(address, response.clone()).catch(() => {});
  const counting = new TransformStream<Uint8Array<ArrayBuffer>, Uint8Array<ArrayBuffer>>({
    transform(chunk, stream) {
      onBytes?.(chunk.length);
      stream.enqueue(chunk);
    },
  });
  return response.body.pipeThrough(counting);
}

export const unpacked = (packed: ReadableStream<Uint8Array<ArrayBuffer>>, type = "") =>
  new Response(packed.pipeThrough(new DecompressionStream("gzip")), {
    headers: { "Content-Type": type },
  });

export const rootOfPage = () => new URL(".", location.href).href;
