/** Runs in any browser, however old, and tells its user if the page will not. */
if (
  !(
    "DecompressionStream" in window &&
    CSS.supports("selector(:has(a)) and (color: color-mix(in srgb, red, red))")
  )
) {
  document.getElementById("too-old")?.removeAttribute("hidden");
  document.getElementById("app")?.remove();
}
