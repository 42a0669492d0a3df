/** Runs in any browser, however old, and tells its user if the page will not. */
if (
  !(
    "CompressionStream" in window &&
    CSS.supports("(zoom: 1) and (color: color-mix(in srgb, red, red))")
  )
) {
  document.getElementById("too-old")?.removeAttribute("hidden");
  document.getElementById("app")?.remove();
}
