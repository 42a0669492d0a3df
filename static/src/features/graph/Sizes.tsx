/** The gradient's size along each chain, on a logarithmic scale. */
import { formatNumber } from "../../model/format";
import type { Schemas } from "../../model/types";
import { t } from "../../preferences";
import { useSize } from "../../ui/useSize";

const LABEL_ROOM = 56;

export function Sizes({ chains }: { chains: Schemas["ChainSizes"][] }) {
  if (!chains.length) return <p class="hint gradient-sizes">{t("ui.graph.sizes.none")}</p>;
  return (
    <div class="gradient-sizes">
      {chains.slice(0, 2).map((chain) => (
        <Bars key={chain.name} chain={chain} />
      ))}
    </div>
  );
}

function Bars({ chain: { labels, sizes } }: { chain: Schemas["ChainSizes"] }) {
  const [frame, room] = useSize<HTMLOListElement>();
  const decades = sizes.filter(Boolean).map((size) => Math.log10(size ?? 1));
  const high = Math.max(...decades);
  const low = Math.min(...decades.map((decade) => decade - 0.3), high - 2);
  const stride = Math.ceil((LABEL_ROOM * sizes.length) / (room?.width || 1));
  const last = sizes.length - 1;
  return (
    <figure>
      <figcaption class="hint">
        {t("ui.graph.sizes", { first: labels[0], last: labels[last] })}
      </figcaption>
      <ol ref={frame}>
        {sizes.map((size, i) => {
          const text = formatNumber(size ?? NaN, 1);
          const isLabelled = i === last || (i % stride === 0 && last - i >= stride);
          return (
            <li key={i} title={`${labels[i]}: ${text}`}>
              <b>{isLabelled && text}</b>
              <i
                style={{ height: `${size ? (100 * (Math.log10(size) - low)) / (high - low) : 0}%` }}
              />
              <span>{isLabelled && labels[i]}</span>
            </li>
          );
        })}
      </ol>
    </figure>
  );
}
