import { useLayoutEffect, useRef } from "preact/hooks";
import type { Images } from "../../model/types";

const [UP, DOWN] = [
  [240, 130, 45],
  [55, 130, 220],
];

/** Three or more classes have no sign, so each takes a colour of Okabe and Ito's set. */
export const CLASS_COLOURS = [
  [0, 114, 178],
  [230, 159, 0],
  [0, 158, 115],
  [204, 121, 167],
  [86, 180, 233],
  [213, 94, 0],
  [240, 228, 66],
  [130, 130, 130],
];

const decoded = new WeakMap<Images, string>();

/** One of a set of images. Size shows as opacity, so it suits either theme. */
export function Pixels({
  images,
  index = 0,
  sharp = false,
}: {
  images: Images;
  index?: number;
  sharp?: boolean;
}) {
  const canvas = useRef<HTMLCanvasElement>(null);
  const { width, height, shows } = images;
  useLayoutEffect(() => {
    const bytes = decoded.get(images) ?? atob(images.pixels);
    decoded.set(images, bytes);
    const image = new ImageData(width, height);
    for (let i = 0; i < width * height; i++) {
      const value = (bytes.charCodeAt(index * width * height + i) << 24) >> 24;
      const isClass = shows === "classes";
      const colour = isClass ? CLASS_COLOURS[value % CLASS_COLOURS.length] : value < 0 ? DOWN : UP;
      for (let part = 0; part < 3; part++) image.data[4 * i + part] = colour[part];
      image.data[4 * i + 3] = isClass ? 200 : sharp ? 255 : 2 * Math.abs(value);
    }
    canvas.current?.getContext("2d")?.putImageData(image, 0, 0);
  }, [images, index, sharp]);
  return (
    <canvas
      ref={canvas}
      class={`pixels ${["response", "output"].includes(shows) ? "" : "blocky"}`}
      width={width}
      height={height}
    />
  );
}
