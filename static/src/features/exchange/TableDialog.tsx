import { useState } from "preact/hooks";
import { api } from "../../api/client";
import { keepTable } from "../../api/tables";
import { range } from "../../model/maths";
import type { Schemas } from "../../model/types";
import { own } from "../../session/own";
import { Note, Select } from "../../ui/controls";
import { Dialog } from "../../ui/Dialog";
import { FilePicker } from "../../ui/FilePicker";
import { language, t } from "../../ui/preferences";
import { describe } from "../../ui/status";
import { Failure, useAnswer } from "../../ui/useAnswer";
import { openFile, upload } from "./opening";

const [COLUMNS_AT_A_TIME, MOST_REMARKS] = [30, 40];
const KINDS = ["number", "category", "skip"] as const;

const [USUAL_TEST_FRACTION, FEWEST_ROWS_TO_SPLIT] = [0.2, 30];

type Corrections = Pick<Schemas["TableData"], "target" | "kinds" | "header" | "decimal">;

async function parse(file: Blob, wanted: Corrections, known?: Schemas["TableData"]) {
  const ask = (test_fraction: number) => {
    const { kinds = {}, target, header, decimal } = wanted;
    const options = Object.entries({
      target,
      header,
      decimal,
      test_fraction,
      seed: known?.seed,
      samples: false,
    }).filter(([, value]) => value != null);
    const pairs = [...options, ...Object.entries(kinds).map(([column, kind]) => [kind, column])];
    return api.parse(
      language.value,
      file,
      new URLSearchParams(pairs.map((pair) => pair.map(String))),
    );
  };
  const answer = await ask(known?.test_fraction ?? USUAL_TEST_FRACTION);
  return !known && answer.rows < FEWEST_ROWS_TO_SPLIT ? ask(0) : answer;
}

export function TableDialog() {
  const { file, known } = upload.value ?? {};
  const [wanted, read] = useState<Corrections>(known ?? {});
  const [problem, setProblem] = useState<string | null>(null);
  const asked = useAnswer(file ? () => parse(file, wanted, known) : null, [file, wanted]);
  const table = asked.answer;

  async function trainOnTable() {
    if (!file || !table) return;
    await keepTable(table.data.table, file);
    await own.training.fitTo(() => table.data, known ? undefined : false);
    upload.value = null;
    own.go("train");
  }

  return (
    <Dialog title={t("ui.table.title")} onClose={() => (upload.value = null)}>
      {!file && <p class="sentence">{t("ui.table.about")}</p>}
      {!file && (
        <textarea
          rows={6}
          aria-label={t("ui.table.paste")}
          placeholder={t("ui.table.paste")}
          onPaste={({ clipboardData }) =>
            (upload.value = { file: new Blob([clipboardData?.getData("text") ?? ""]) })
          }
          onChange={({ currentTarget }) =>
            (upload.value = { file: new Blob([currentTarget.value]) })
          }
        />
      )}
      {file && (
        <div class="controls">
          {table && (
            <Select
              label={t("ui.table.target")}
              value={table.columns.findIndex((column) => column.is_target)}
              options={table.columns.map(({ name }, i) => [i, name])}
              onChange={(i) => read({ ...wanted, target: table.columns[i].name })}
            />
          )}
          <Select
            label={t("ui.table.header")}
            value={wanted.header ?? null}
            options={[
              [null, t("ui.theme.system")],
              [true, t("ui.table.header.names")],
              [false, t("ui.table.header.data")],
            ]}
            onChange={(header) => read({ header, decimal: wanted.decimal })}
          />
          <Select<typeof wanted.decimal>
            label={t("ui.table.decimal")}
            value={wanted.decimal ?? null}
            options={[
              [null, t("ui.theme.system")],
              ["point", "1,234.5"],
              ["comma", "1.234,5"],
            ]}
            onChange={(decimal) => read({ ...wanted, decimal })}
          />
        </div>
      )}
      <Failure of={{ ...asked, failure: asked.failure ?? problem }} />
      {file && !table && !asked.failure && <p role="status">{t("ui.working")}</p>}
      {table && <Preview table={table} wanted={wanted} read={read} />}
      {table && <Report lines={table.report} />}
      <div class="controls">
        <FilePicker label={t(file ? "ui.table.other_file" : "ui.table.file")} onFile={openFile} />
        {table && (
          <button
            type="button"
            class="primary"
            disabled={asked.isStale}
            onClick={() => trainOnTable().catch((error) => setProblem(describe(error)))}
          >
            {t("ui.table.train")}
          </button>
        )}
      </div>
    </Dialog>
  );
}

function Preview({
  table,
  wanted,
  read,
}: {
  table: Schemas["ParsedTable"];
  wanted: Corrections;
  read(wanted: Corrections): void;
}) {
  const [count, setCount] = useState(COLUMNS_AT_A_TIME);
  const columns = table.columns.slice(0, count);
  const look = ({ is_target, kind }: Schemas["ColumnPreview"]) =>
    is_target ? "target" : kind === "skip" ? "skip" : "";
  return (
    <div class="table preview">
      <table>
        <thead>
          <tr>
            {columns.map((column) => (
              <th key={column.name} class={look(column)}>
                <b title={column.name}>
                  {column.is_target && "→ "}
                  {column.name}
                </b>
                <Select
                  bare
                  label={column.name}
                  value={column.kind}
                  options={KINDS.filter((kind) => kind !== "skip" || !column.is_target).map(
                    (kind) => [kind, t(`ui.table.kind.${kind}`)],
                  )}
                  onChange={(kind) =>
                    read({ ...wanted, kinds: { ...wanted.kinds, [column.name]: kind } })
                  }
                />
              </th>
            ))}
            {count < table.columns.length && (
              <th>
                <button type="button" onClick={() => setCount(2 * count)}>
                  {t("ui.train.more_units", { count: table.columns.length - count })}
                </button>
              </th>
            )}
          </tr>
        </thead>
        <tbody>
          {range(columns[0].cells.length).map((row) => (
            <tr key={row}>
              {columns.map((column) => (
                <td key={column.name} class={look(column)}>
                  {column.cells[row]}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}

function Report({ lines }: { lines: Schemas["ReportLine"][] }) {
  const [isWhole, setWhole] = useState(false);
  const sorted = lines.toSorted((a, b) => Number(b.is_warning) - Number(a.is_warning));
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it
    <section class="report" tabIndex={0}>
      <h3>{t("ui.table.report")}</h3>
      <ul>
        {sorted.slice(0, isWhole ? undefined : MOST_REMARKS).map(({ message, is_warning }) => (
          <li key={message}>{is_warning ? <Note icon="alert">{message}</Note> : message}</li>
        ))}
      </ul>
      {!isWhole && lines.length > MOST_REMARKS && (
        <button type="button" class="link" onClick={() => setWhole(true)}>
          {t("ui.train.more_units", { count: lines.length - MOST_REMARKS })}
        </button>
      )}
    </section>
  );
}
