import { groupBy } from "../model/grouping";
import { t } from "../preferences";
import { wished } from "./controls";

interface Props<Example> {
  examples: Example[];
  /** The id of the one in view, or else what to call what is. */
  inForce: { id: string } | { title: string };
  groupTitle(group: string): string;
  onChoose(example: Example): void;
}

export function ExamplePicker<Example extends Record<"id" | "group" | "title", string>>({
  examples,
  inForce,
  groupTitle,
  onChoose,
}: Props<Example>) {
  const value = "id" in inForce ? inForce.id : "";
  const choose = (wanted: string) => onChoose(examples.find(({ id }) => id === wanted) as Example);
  return (
    <label class="presets">
      <span class="caption">{t("ui.example")}</span>
      <select
        aria-label={t("ui.example")}
        value={value}
        onChange={(event) => choose(wished(event, value))}
      >
        {!("id" in inForce) && <option value="">{inForce.title}</option>}
        {[...groupBy(examples, ({ group }) => group)].map(([group, members]) => (
          <optgroup key={group} label={groupTitle(group)}>
            {members.map(({ id, title }) => (
              <option key={id} value={id}>
                {title}
              </option>
            ))}
          </optgroup>
        ))}
      </select>
    </label>
  );
}
