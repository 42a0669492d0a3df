import { useLayoutEffect, useState } from "preact/hooks";
import { range } from "../../model/maths";
import type { Schemas } from "../../model/types";
import { openFile, upload } from "../../state/exchange/opening";
import { corrections, parsed, problem, read, trainOnTable } from "../../state/exchange/table";
import { t } from "../../state/preferences";
import { Note, Select } from "../common/controls";
import { Dialog } from "../common/Dialog";
import { FilePicker } from "../common/FilePicker";

const [COLUMNS_AT_A_TIME, MOST_REMARKS] = [30, 40];
const KINDS = ["number", "category", "skip"] as const;

export function TableDialog() {
  const { file, known } = upload.value ?? {};
  useLayoutEffect(() => {
    [parsed.value, problem.value] = [null, null];
    read(known ?? {});
  }, [file]);
  const [table, wanted] = [parsed.value, corrections.value];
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
      {problem.value && (
        <div role="alert">
          <Note icon="alert">{problem.value}</Note>
        </div>
      )}
      {file && !table && !problem.value && <p role="status">{t("ui.working")}</p>}
      {table && <Preview table={table} />}
      {table && <Report lines={table.report} />}
      <div class="controls">
        <FilePicker label={t(file ? "ui.table.other_file" : "ui.table.file")} onFile={openFile} />
        {table && (
          <button type="button" class="primary" disabled={!!problem.value} onClick={trainOnTable}>
            {t("ui.table.train")}
          </button>
        )}
      </div>
    </Dialog>
  );
}

function Preview({ table }: { table: Schemas["ParsedTable"] }) {
  const [count, setCount] = useState(COLUMNS_AT_A_TIME);
  const [columns, wanted] = [table.columns.slice(0, count), corrections.value];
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
