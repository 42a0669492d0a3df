import { useLayoutEffect, useState } from "preact/hooks";
import { api } from "../../api/client";
import { keepTable } from "../../api/tables";
import { isEqual } from "../../model/equality";
import { t } from "../../preferences";
import { own } from "../../session/own";
import { asRead } from "../../session/stored";
import { Dialog } from "../../ui/Dialog";
import { FilePicker } from "../../ui/FilePicker";
import { describe, waitFor } from "../../ui/status";
import { Failure, useAnswer } from "../../ui/useAnswer";
import { openFile, upload } from "./opening";
import type { Corrections } from "./TableChoices";
import { ReadingControls, TablePreview, TableReport } from "./TableChoices";

const [USUAL_TEST_FRACTION, FEWEST_ROWS_TO_SPLIT] = [0.2, 30];

async function previewOf(file: Blob, wanted: Corrections, isNew: boolean) {
  const ask = (test_fraction = wanted.test_fraction) => {
    const {
      kinds = {},
      target,
      sheet,
      encoding,
      header,
      header_line,
      decimal,
      leave_out,
      keep,
      seed,
    } = wanted;
    const options = {
      target,
      sheet,
      encoding,
      header,
      header_line,
      decimal,
      leave_out,
      keep,
      seed,
      test_fraction,
    };
    const columnsOf = (kind: string) => Object.keys(kinds).filter((name) => kinds[name] === kind);
    const [number, category, skip] = ["number", "category", "skip"].map(columnsOf);
    return api.preview(file, { ...options, number, category, skip });
  };
  if (!isNew) return ask();
  const answer = await ask(USUAL_TEST_FRACTION);
  return answer.rows && answer.rows < FEWEST_ROWS_TO_SPLIT ? ask(0) : answer;
}

export function TableDialog() {
  const { file, known, inUse } = upload.value ?? {};
  const [wanted, setWanted] = useState<Corrections>(known ?? {});
  const [problem, setProblem] = useState<string | null>(null);
  const asked = useAnswer(file ? () => previewOf(file, wanted, !known) : null, [wanted]);
  const table = asked.answer;
  const correct = (change: Corrections) => {
    setProblem(null);
    setWanted({ ...wanted, ...change });
  };

  async function trainOnTable() {
    if (!file || !table) return;
    await keepTable(table.data.table, { file });
    const data = await asRead(table.data);
    if (!inUse || !isEqual(data, await asRead(inUse)))
      await own.training.fitTo(() => data, inUse ? undefined : false);
    upload.value = null;
    own.go("train");
  }

  // The click may also have ended an entry, whose reading is then waited for.
  const [isConfirmed, setIsConfirmed] = useState(false);
  useLayoutEffect(() => {
    if (!isConfirmed || (asked.isStale && !asked.failure)) return;
    setIsConfirmed(false);
    if (!asked.failure && !table?.question)
      waitFor(trainOnTable()).catch((error) => setProblem(describe(error)));
  }, [isConfirmed, asked]);

  const paste = (text = "") => (upload.value = { file: new Blob([text]) });
  return (
    <Dialog title={t("ui.table.title")} onClose={() => (upload.value = null)}>
      {!file && <p class="sentence">{t("ui.table.about")}</p>}
      {!file && (
        <textarea
          rows={6}
          aria-label={t("ui.table.paste")}
          placeholder={t("ui.table.paste")}
          onPaste={({ clipboardData }) => paste(clipboardData?.getData("text"))}
          onChange={({ currentTarget }) => paste(currentTarget.value)}
        />
      )}
      {table && <ReadingControls {...{ table, wanted, correct }} />}
      <Failure of={{ ...asked, failure: asked.failure ?? problem ?? table?.question ?? null }} />
      {file && !table && !asked.failure && <p role="status">{t("ui.working")}</p>}
      {table && <TablePreview {...{ table, wanted, correct }} />}
      {table && <TableReport {...{ table, wanted, correct }} />}
      <div class="controls">
        <FilePicker label={t(file ? "ui.table.other_file" : "ui.table.file")} onFile={openFile} />
        {table && (
          <button
            type="button"
            class="primary"
            disabled={asked.failure !== null || table.question !== null}
            onClick={() => setIsConfirmed(true)}
          >
            {t("ui.table.train")}
          </button>
        )}
      </div>
    </Dialog>
  );
}
