/** An experiment file in a link's fragment. zlib's checksum shows when a link has been damaged. */

export const LINK_PREFIX = "#x=";
export const LONGEST_LINK = 16_000;
const LARGEST_UNPACKED = 5_000_000;

export async function fragmentOf(json: string): Promise<string> {
  const packed = new Blob([json]).stream().pipeThrough(new CompressionStream("deflate"));
  const bytes = new Uint8Array(await new Response(packed).arrayBuffer());
  const base64 = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  return LINK_PREFIX + base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

/** Null for a damaged link. Spaces and a full stop that an email has added do no harm. */
export async function fileIn(fragment: string): Promise<Blob | null> {
  try {
    const text = decodeURIComponent(fragment.slice(LINK_PREFIX.length)).replace(
      /\s|[.,;)>]+$/g,
      "",
    );
    const bytes = Uint8Array.from(atob(text.replaceAll("-", "+").replaceAll("_", "/")), (letter) =>
      letter.charCodeAt(0),
    );
    let size = 0;
    const bounded = new TransformStream({
      transform(chunk, stream) {
        size += chunk.length;
        if (size > LARGEST_UNPACKED) throw new RangeError();
        stream.enqueue(chunk);
      },
    });
    return await new Response(
      new Blob([bytes])
        .stream()
        .pipeThrough(new DecompressionStream("deflate"))
        .pipeThrough(bounded),
    ).blob();
  } catch {
    return null;
  }
}

/** An address that only the same network can reach. */
export const isPrivate = (host: string) =>
  /^(10\.|192\.168\.|172\.(1[6-9]|2\d|3[01])\.|169\.254\.|\[f[cde])[\d.:a-f\]]+$|\.local$|^[^.:]+$/.test(
    host,
  );

export const isLoopback = (host: string) =>
  /^(localhost|.*\.localhost|127\..*|0\.0\.0\.0|\[::1?\])$/.test(host);
