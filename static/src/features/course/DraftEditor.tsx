import { useState } from "preact/hooks";
import { recipeOf } from "../../model/run";
import { t } from "../../preferences";
import { sharing } from "../../session/files";
import { own } from "../../session/own";
import { UndoRedo } from "../../session/UndoRedo";
import { IconButton, Toggle } from "../../ui/controls";
import { navigate } from "../../ui/route";
import { attempt } from "../../ui/status";
import type { DraftScene } from "./shelf";
import { changeShelf, saveDraft } from "./shelf";

const CAPTIONS = ["title", "text", "task", "answer"] as const;

/** It is stored a moment after each keystroke, so the field itself holds what is being typed. */
function Caption({
  label,
  text,
  rows,
  onText,
}: {
  label: string;
  text: string;
  rows: number;
  onText(text: string): Promise<void>;
}) {
  const [typed, setTyped] = useState<string | null>(null);
  return (
    <textarea
      rows={rows}
      maxLength={5000}
      aria-label={label}
      placeholder={label}
      value={typed ?? text}
      onInput={({ currentTarget: { value } }) => {
        setTyped(value);
        onText(value).then(() => setTyped((latest) => (latest === value ? null : latest)));
      }}
    />
  );
}

export function DraftEditor({ title, scenes }: { title: string; scenes: DraftScene[] }) {
  const arrange = (change: (all: DraftScene[]) => DraftScene[], typing?: string) =>
    changeShelf((present) => ({ scenes: change(present.scenes) }), typing);
  const amend = (
    { id }: DraftScene,
    change: Partial<Pick<DraftScene, "predict" | (typeof CAPTIONS)[number]>>,
    typing?: string,
  ) => arrange((all) => all.map((one) => (one.id === id ? { ...one, ...change } : one)), typing);
  const move = ({ id }: DraftScene, by: number) =>
    arrange((all) => {
      const i = all.findIndex((one) => one.id === id);
      return all[i] && all[i + by] ? all.with(i, all[i + by]).with(i + by, all[i]) : all;
    });
  return (
    <section class="card draft">
      <div class="panel-bar">
        <h2>{t("ui.draft")}</h2>
        <UndoRedo history={own.history} />
      </div>
      <p class="hint">{t("ui.draft.about")}</p>
      {scenes.length > 0 && (
        <Caption
          label={t("ui.draft.name")}
          rows={1}
          text={title}
          onText={(text) => changeShelf(() => ({ title: text }), "title")}
        />
      )}
      <ol>
        {scenes.map((scene, i) => (
          <li key={scene.id}>
            <div class="panel-bar">
              <h3>
                {i + 1} ·{" "}
                {t(
                  scene.problem
                    ? "ui.page.practice"
                    : scene.race
                      ? "ui.race"
                      : `ui.page.${scene.viewpoint.page ?? "step"}`,
                )}{" "}
                {!scene.graph && `· ${recipeOf(scene.experiment).sizes.join("-")}`}
              </h3>
              <IconButton
                icon="up"
                label={t("ui.draft.earlier")}
                disabled={i === 0}
                onClick={() => move(scene, -1)}
              />
              <IconButton
                icon="down"
                label={t("ui.draft.later")}
                disabled={i === scenes.length - 1}
                onClick={() => move(scene, 1)}
              />
              <IconButton
                icon="close"
                label={t("ui.draft.remove")}
                onClick={() => arrange((all) => all.filter(({ id }) => id !== scene.id))}
              />
            </div>
            {CAPTIONS.map((name) => (
              <Caption
                key={name}
                label={t(`ui.draft.${name}`)}
                rows={name === "text" ? 2 : 1}
                text={scene[name]}
                onText={(text) => amend(scene, { [name]: text }, `${scene.id} ${name}`)}
              />
            ))}
            {!scene.problem && (scene.graph || scene.viewpoint.page === "step") && (
              <Toggle
                label={t("ui.predict")}
                value={scene.predict}
                onChange={(predict) => amend(scene, { predict })}
              />
            )}
          </li>
        ))}
      </ol>
      {scenes.length > 0 && (
        <div class="controls">
          <button type="button" class="primary" onClick={() => navigate("lessons", "mine", 1)}>
            {t("ui.draft.play")}
          </button>
          <button type="button" onClick={() => attempt(saveDraft())}>
            {t("ui.draft.save")}
          </button>
          <button type="button" onClick={() => (sharing.value = "lesson")}>
            {t("ui.draft.share")}
          </button>
        </div>
      )}
    </section>
  );
}
