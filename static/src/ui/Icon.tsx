const PATHS = {
  play: "M6 4l10 6-10 6z",
  pause: "M5.5 4h2.5v12H5.5zM12 4h2.5v12H12z",
  back: "M12.5 4l-6 6 6 6",
  next: "M7.5 4l6 6-6 6",
  up: "M5 12l5-5 5 5",
  down: "M5 8l5 5 5-5",
  close: "M5 5l10 10M15 5L5 15",
  undo: "M7 4L3 8l4 4M3 8h9a4.5 4.5 0 010 9H9",
  redo: "M13 4l4 4-4 4M17 8H8a4.5 4.5 0 000 9h3",
  plus: "M10 4v12M4 10h12",
  minus: "M4 10h12",
  again: "M16 10a6 6 0 11-2-4.5M15 2v4h-4",
  check: "M4 10.5l4 4 8-9",
  alert: "M10 3l8 14H2zM10 8.5v3.5M10 14.5v.01",
  sigma: "M15 5V4H5l5.5 6L5 16h10v-1",
  sliders: "M3 6h7m4 0h3M3 14h3m4 0h7M12 4v4M8 12v4",
};

export type IconName = keyof typeof PATHS;

export function Icon({ name }: { name: IconName }) {
  return (
    <svg
      class={`icon ${name === "play" || name === "pause" ? "solid" : ""}`}
      viewBox="0 0 20 20"
      aria-hidden="true"
    >
      <path d={PATHS[name]} />
    </svg>
  );
}
