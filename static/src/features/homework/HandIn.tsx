import { api } from "../../api/client";
import type { Homework } from "../../model/types";
import { t } from "../../preferences";
import { Copyable } from "../../ui/Copyable";
import { Note } from "../../ui/controls";
import { Dialog } from "../../ui/Dialog";
import { download } from "../../ui/download";
import { Failure, useAnswer } from "../../ui/useAnswer";
import { type Paper, write } from "./papers";

type Names = Pick<Paper, "name" | "number">;

export const Who = ({ who, onChange }: { who: Names; onChange(change: Partial<Names>): void }) => (
  <div class="controls">
    {(["name", "number"] as const).map((field) => (
      <label class="field entry wide" key={field}>
        <span>{t(`homework.${field}`)}</span>
        <input
          required
          pattern=".*\S.*"
          maxLength={field === "name" ? 100 : 50}
          autocomplete="off"
          value={who[field]}
          onInput={({ currentTarget }) => onChange({ [field]: currentTarget.value })}
        />
      </label>
    ))}
  </div>
);

/** As 2027-01-04 09:30, which a spreadsheet reads as a time. */
const now = () => new Date().toLocaleString("sv", { dateStyle: "short", timeStyle: "short" });

export function HandIn({
  homework,
  paper,
  onClose,
}: {
  homework: Homework;
  paper: Paper;
  onClose(): void;
}) {
  const [name, number] = [paper.name.trim(), paper.number.trim()];
  const asked = useAnswer(
    name && number ? () => api.handIn({ ...paper, name, number, homework, time: now() }) : null,
    [JSON.stringify(paper)],
  );
  const receipt = asked.answer;
  const fileName = `${number} ${name} ${homework.title || homework.id}`.replace(
    /[^\p{L}\p{N}]+/gu,
    "-",
  );
  return (
    <Dialog title={t("ui.work.hand_in")} onClose={onClose}>
      <Who who={paper} onChange={(change) => write(homework.id, paper.sheet, () => change)} />
      <Failure of={asked} />
      {(["empty", "unreadable"] as const).map(
        (flaw) =>
          Boolean(receipt?.[flaw].length) && (
            <Note key={flaw} icon="alert">
              {t(`ui.work.${flaw}`, { blanks: receipt?.[flaw].join(", ") ?? "" })}
            </Note>
          ),
      )}
      <p class="sentence">{t("ui.work.hand_in.about")}</p>
      <fieldset class="receipt" disabled={!receipt || asked.isStale}>
        <button
          type="button"
          class="primary"
          onClick={() =>
            download(
              `${fileName.slice(0, 100)}.txt`,
              new Blob([receipt?.file ?? ""], { type: "text/plain" }),
            )
          }
        >
          {t("ui.work.save")}
        </button>
        <Copyable label={t("ui.work.line")} text={receipt?.line ?? ""} />
      </fieldset>
    </Dialog>
  );
}
