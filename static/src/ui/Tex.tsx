import katex from "katex";
import { useLayoutEffect, useRef } from "preact/hooks";

const OPTIONS: katex.KatexOptions = {
  strict: false,
  throwOnError: false,
  trust: ({ command }) => command === "\\htmlData",
};

/** Inline, so that a long line can wrap; `large` gives it the size of a displayed formula. */
export function Tex({ source, large = false }: { source: string; large?: boolean }) {
  const element = useRef<HTMLSpanElement>(null);
  useLayoutEffect(() => {
    if (element.current)
      katex.render(large ? `\\displaystyle ${source}` : source, element.current, OPTIONS);
  }, [source, large]);
  return <span class="tex" ref={element} />;
}

export function Formulas({ title, lines }: { title?: string; lines: (string | null)[] }) {
  return (
    <div class={`formulas ${lines.join("").split(/ [+-] |\\times/).length > 9 ? "long" : ""}`}>
      {title && <h3>{title}</h3>}
      {lines.map(
        (line, i) =>
          line && (
            <p key={i}>
              <Tex source={line} large />
            </p>
          ),
      )}
    </div>
  );
}
