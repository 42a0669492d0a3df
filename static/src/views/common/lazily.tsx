import { signal } from "@preact/signals";
import type { FunctionComponent, VNode } from "preact";
import { useEffect } from "preact/hooks";
import { Unreachable } from "../../api/client";
import { complain, waitFor } from "../../state/status";

/** A view whose script is fetched when it is first shown. */
export function lazily<Props extends object>(
  load: () => Promise<FunctionComponent<Props>>,
  meanwhile: VNode | null = <main class="blank" />,
) {
  const loaded = signal<FunctionComponent<Props> | null>(null);
  return (props: Props) => {
    useEffect(() => {
      waitFor(load()).then(
        (view) => (loaded.value = view),
        () => complain(new Unreachable()),
      );
    }, []);
    return loaded.value ? <loaded.value {...props} /> : meanwhile;
  };
}
