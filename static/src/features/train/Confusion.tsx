import { scaleOf } from "../../model/maths";
import type { Description } from "../../model/types";
import { t } from "../../preferences";

export function Confusion({
  counts,
  description: { target_names, test_size },
}: {
  counts: number[][];
  description: Description;
}) {
  const most = scaleOf(counts.flat());
  const name = (label: number) => target_names[label] ?? label;
  return (
    <section class={`curve confusion ${counts.length > 4 ? "dense" : ""}`}>
      <header>
        <h2>{t(test_size ? "ui.train.confusion.test" : "ui.train.confusion")}</h2>
      </header>
      <p class="keys">{t("ui.train.confusion.axes")}</p>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it may scroll, so the keyboard must reach it */}
      <div tabIndex={0}>
        <table>
          <thead>
            <tr>
              <td />
              {counts.map((_, label) => (
                <th key={label} title={`${name(label)}`}>
                  {name(label)}
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {counts.map((row, label) => (
              <tr key={label}>
                <th title={`${name(label)}`}>{name(label)}</th>
                {row.map((count, answer) => (
                  <td
                    key={answer}
                    style={{
                      background: `color-mix(in srgb, var(--ink) ${count ? 6 + Math.round((24 * count) / most) : 0}%, transparent)`,
                    }}
                  >
                    {count || (counts.length > 4 ? "" : 0)}
                  </td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
    </section>
  );
}
