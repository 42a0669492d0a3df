import { useEffect, useState } from "preact/hooks";
import { recipeOf } from "../../model/run";
import { changeDraft, type DraftScene, draft, saveDraft } from "../../state/course/draft";
import { dialog } from "../../state/exchange/opening";
import { t } from "../../state/preferences";
import { navigate } from "../../state/route";
import { complain } from "../../state/status";
import { IconButton, Toggle } from "../common/controls";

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
  onText(text: string): void;
}) {
  const [typed, setTyped] = useState<string | null>(null);
  return (
    <textarea
      rows={rows}
      maxLength={5000}
      aria-label={label}
      placeholder={label}
      value={typed ?? text}
      onBlur={() => changeDraft().then(() => setTyped(null))}
      onInput={({ currentTarget }) => {
        setTyped(currentTarget.value);
        onText(currentTarget.value);
      }}
    />
  );
}

export function DraftEditor() {
  useEffect(() => void changeDraft(), []);
  const [removed, setRemoved] = useState<[number, DraftScene] | null>(null);
  const { title, scenes } = draft.value;
  const arrange = (change: (all: DraftScene[]) => DraftScene[]) =>
    changeDraft((present) => ({ scenes: change(present.scenes) }));
  const amend = (i: number, change: Partial<DraftScene>) =>
    arrange((all) => all.with(i, { ...all[i], ...change }));
  const swap = (i: number) => arrange((all) => all.toSpliced(i, 2, all[i + 1], all[i]));
  return (
    <section class="card draft">
      <h2>{t("ui.draft")}</h2>
      <p class="hint">{t("ui.draft.about")}</p>
      {scenes.length > 0 && (
        <Caption
          label={t("ui.draft.name")}
          rows={1}
          text={title}
          onText={(text) => changeDraft(() => ({ title: text }))}
        />
      )}
      <ol>
        {scenes.map((scene, i) => (
          <li key={i}>
            <div class="panel-bar">
              <h3>
                {i + 1} · {t(`ui.page.${scene.viewpoint.page ?? "step"}`)} ·{" "}
                {recipeOf(scene.experiment).sizes.join("-")}
              </h3>
              <IconButton
                icon="up"
                label={t("ui.draft.earlier")}
                disabled={i === 0}
                onClick={() => swap(i - 1)}
              />
              <IconButton
                icon="down"
                label={t("ui.draft.later")}
                disabled={i === scenes.length - 1}
                onClick={() => swap(i)}
              />
              <IconButton
                icon="close"
                label={t("ui.draft.remove")}
                onClick={() =>
                  arrange((all) => all.toSpliced(i, 1)).then(() => setRemoved([i, scene]))
                }
              />
            </div>
            {CAPTIONS.map((name) => (
              <Caption
                key={name}
                label={t(`ui.draft.${name}`)}
                rows={name === "text" ? 2 : 1}
                text={scene[name]}
                onText={(text) => amend(i, { [name]: text })}
              />
            ))}
            {scene.viewpoint.page === "step" && (
              <Toggle
                label={t("ui.predict")}
                value={scene.predict}
                onChange={(predict) => amend(i, { predict })}
              />
            )}
          </li>
        ))}
      </ol>
      {removed && (
        <button
          type="button"
          class="link"
          onClick={() =>
            arrange((all) => all.toSpliced(removed[0], 0, removed[1])).then(() => setRemoved(null))
          }
        >
          {t("ui.draft.restore")}
        </button>
      )}
      {scenes.length > 0 && (
        <div class="controls">
          <button type="button" class="primary" onClick={() => navigate("lessons", "mine", 1)}>
            {t("ui.draft.play")}
          </button>
          <button type="button" onClick={() => saveDraft().catch(complain)}>
            {t("ui.draft.save")}
          </button>
          <button type="button" onClick={() => (dialog.value = "share_lesson")}>
            {t("ui.draft.share")}
          </button>
        </div>
      )}
    </section>
  );
}
