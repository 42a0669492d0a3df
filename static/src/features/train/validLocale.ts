/** On Linux a browser may give its language as "C" or "en-US@posix". uPlot hands that to Intl as
 * it loads, and the error would leave the whole page blank. So this is imported first. */
try {
  Intl.getCanonicalLocales(navigator.language);
} catch {
  Object.defineProperty(navigator, "language", { value: "en" });
}
