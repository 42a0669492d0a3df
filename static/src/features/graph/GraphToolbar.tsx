import { Refusal } from "../../api/transport";
import { formatNumber } from "../../model/format";
import type { Computation, Schemas } from "../../model/types";
import { t } from "../../preferences";
import { choices } from "../../session/catalogue";
import { useSession } from "../../session/context";
import type { GraphWork } from "../../session/graphPart";
import { UndoRedo } from "../../session/UndoRedo";
import { Menu, Select, Toggle } from "../../ui/controls";
import { Entry, typedNumber, wholeNumber } from "../../ui/Entry";
import { ExamplePicker } from "../../ui/ExamplePicker";
import { complain } from "../../ui/status";
import { isChecking } from "../stepper/GradientCheck";
import { DigitsChoice, ThemeChoice } from "../stepper/Settings";

type Example = Schemas["GraphExample"];

export function GraphToolbar({ work, examples }: { work: GraphWork; examples: Example[] }) {
  const { history, graph } = useSession();
  const { configure, player, look } = graph;
  const [rate, optimizer] = [
    <Setting key="rate" name="learning_rate" of={work.graph} />,
    <Select
      key="optimizer"
      label={t("setting.optimizer")}
      value={work.graph.optimizer}
      options={
        choices.value?.optimizers.map((name) => [name, t(`optimizer.${name}`)] as const) ?? []
      }
      onChange={(name) => configure({ optimizer: name }).catch(complain)}
    />,
  ];
  return (
    <div class="toolbar">
      <Examples work={work} examples={examples} />
      <div class="tools">
        <UndoRedo history={history} />
        <div class="rate wide-only">{optimizer}</div>
        <div class="rate wide-only">{rate}</div>
        <Menu label={t("ui.settings")} icon="sliders">
          <div class="controls narrow-only">
            {optimizer}
            {rate}
          </div>
          <div class="controls">
            <div class="field">
              <span>{t("ui.graph.run_length")}</span>
              <Entry
                label={t("ui.graph.run_length")}
                text={`${work.graph.steps}`}
                submit={async (text) => configure({ steps: wholeNumber(text, 1) })}
              />
            </div>
            <Setting name="momentum" of={work.graph} />
          </div>
          <p class="hint">{t("ui.graph.restarts")}</p>
          <hr />
          <Toggle
            label={t("ui.predict")}
            value={player.predicting.value}
            onChange={(on) => (player.predicting.value = on)}
          />
          <button type="button" onClick={() => (isChecking.value = true)}>
            {t("ui.check.all")}
          </button>
          <hr />
          <DigitsChoice value={work.lens.digits} onChange={(digits) => look({ digits })} />
          <ThemeChoice />
          <p class="hint wide-only">{t("ui.keys")}</p>
        </Menu>
      </div>
    </div>
  );
}

function Setting({ name, of }: { name: "learning_rate" | "momentum"; of: Computation }) {
  const [{ configure }, label] = [useSession().graph, t(`setting.${name}`)];
  async function submit(text: string) {
    const value = typedNumber(text);
    if (!(value >= 0 && value < Infinity))
      throw new Refusal(t("ui.graph.not_a_rate"), "not_a_rate");
    return configure({ [name]: value });
  }
  return (
    <div class="field">
      <span>{label}</span>
      <Entry label={label} text={formatNumber(of[name], 6)} submit={submit} />
    </div>
  );
}

function Examples({ work, examples }: { work: GraphWork; examples: Example[] }) {
  const { start, text } = useSession().graph;
  const origin = examples.find(({ id }) => id === work.example);
  const title = origin ? t("ui.example.edited", { title: origin.title }) : t("ui.graph.own");
  return (
    <ExamplePicker
      examples={examples}
      inForce={examples.find(({ graph }) => graph.program === text.value) ?? { title }}
      groupTitle={(group) => t(`ui.graph.examples.${group as "scalars"}`)}
      onChoose={({ id, graph }) => start(graph as Computation, { example: id }).catch(complain)}
    />
  );
}
