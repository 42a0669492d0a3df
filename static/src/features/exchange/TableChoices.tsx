/** A table as it was read, with a way to overrule each decision. */

import { useState } from "preact/hooks";
import { Refusal } from "../../api/transport";
import { range } from "../../model/maths";
import type { Key } from "../../model/messages";
import type { Schemas, TableData } from "../../model/types";
import { t } from "../../preferences";
import { Findings, Select } from "../../ui/controls";
import { Entry, wholeNumber } from "../../ui/Entry";

const [COLUMNS_AT_A_TIME, MOST_REMARKS, MOST_LINES] = [30, 40, 1000];
const KINDS = ["number", "category", "skip"] as const;
const ENCODINGS = {
  "utf-8": "UTF-8",
  "utf-16": "UTF-16",
  cp949: "한국어 (cp949)",
  cp1252: "Western (cp1252)",
  cp1250: "Central European (cp1250)",
  cp1251: "Кириллица (cp1251)",
  cp932: "日本語 (cp932)",
  gb18030: "简体中文 (gb18030)",
  big5: "繁體中文 (big5)",
  "mac-roman": "Mac Roman",
} satisfies Record<NonNullable<TableData["encoding"]>, string>;

export type Corrections = Partial<TableData>;

interface Props {
  table: Required<Schemas["Preview"]>;
  wanted: Corrections;
  correct(change: Corrections): void;
}

// Other names and other lines make the earlier choices of columns and rows meaningless.
const NEW_COLUMNS = { target: null, kinds: {} };
const NEW_LINES = { ...NEW_COLUMNS, header: null, header_line: null, leave_out: [], keep: [] };

export function ReadingControls({ table, wanted, correct }: Props) {
  const automatic = [null, t("ui.theme.system")] as const;
  const { form, columns, sheets, top } = table;
  return (
    <div class="controls reading" data-question={table.question_about}>
      {columns.length > 0 && (
        <Select
          label={t("ui.table.target")}
          value={columns.find((column) => column.is_target)?.name}
          options={columns.map(({ name }) => [name, name])}
          onChange={(target) => correct({ target })}
        />
      )}
      {sheets.length > 1 && (
        <Select
          label={t("ui.table.sheet")}
          value={wanted.sheet ?? null}
          options={[automatic, ...sheets.map((name) => [name, name] as const)]}
          onChange={(sheet) => correct({ ...NEW_LINES, sheet })}
        />
      )}
      {form === "text" && (
        <Select
          name="encoding"
          label={t("ui.table.encoding")}
          value={wanted.encoding ?? null}
          options={[automatic, ...Object.entries(ENCODINGS)]}
          onChange={(name) =>
            correct({ ...NEW_COLUMNS, encoding: name as Corrections["encoding"] })
          }
        />
      )}
      {top.length > 0 && (
        <Select<number | null>
          label={t("ui.table.header")}
          value={wanted.header === false ? 0 : (wanted.header_line ?? null)}
          options={[
            automatic,
            [0, t("ui.table.header.none")],
            ...top.map(
              ({ line, text }) => [line, `${t("ui.table.line", { line })}: ${text}`] as const,
            ),
          ]}
          onChange={(line) =>
            correct({
              ...NEW_COLUMNS,
              header: line === 0 ? false : null,
              header_line: line || null,
            })
          }
        />
      )}
      {top.length > 0 && (
        <Select<Corrections["decimal"]>
          name="decimal"
          label={t("ui.table.decimal")}
          value={wanted.decimal ?? null}
          options={[automatic, ["point", "1,234.5"], ["comma", "1.234,5"]]}
          onChange={(decimal) => correct({ decimal })}
        />
      )}
      {(top.length > 0 || form === "stored") && (
        <div class="field">
          <span>{t("ui.table.leave_out")}</span>
          <Entry
            label={t("ui.table.leave_out")}
            text={wanted.leave_out?.join(", ") ?? ""}
            submit={async (text) => correct({ leave_out: linesIn(text) })}
          />
        </div>
      )}
    </div>
  );
}

/** Such as "3, 7-9". */
function linesIn(text: string): number[] {
  const lines = (text.match(/[^\s,;]+/g) ?? []).flatMap((part) => {
    const [first, last = first] = part.split(/[-–~]/).map((end) => wholeNumber(end, 1));
    return range(Math.min(Math.abs(last - first), MOST_LINES) + 1, Math.min(first, last));
  });
  if (lines.length > MOST_LINES)
    throw new Refusal(t("ui.table.many_lines", { count: MOST_LINES }), "lines");
  return lines;
}

export function TablePreview({ table, wanted, correct }: Props) {
  const [count, setCount] = useState(COLUMNS_AT_A_TIME);
  const columns = table.columns.slice(0, count);
  const look = ({ is_target, kind }: Schemas["ColumnPreview"]) =>
    is_target ? "target" : kind === "skip" ? "skip" : "";
  if (!columns.length) return null;
  return (
    <div class="table preview">
      <table>
        <thead>
          <tr>
            <td class="hint">{t("ui.table.lines")}</td>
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
                  onChange={(kind) => correct({ kinds: { ...wanted.kinds, [column.name]: kind } })}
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
          {table.lines.map((line, row) => (
            <tr key={line}>
              <td class="hint">{line}</td>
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

export function TableReport({ table, wanted: { leave_out = [], keep = [] }, correct }: Props) {
  const [isWhole, setWhole] = useState(false);
  const [warnings, others] = [true, false].map((is) =>
    table.report.filter((line) => line.is_warning === is),
  );
  const use = (line: number) =>
    correct({ keep: [...keep, line], leave_out: leave_out.filter((other) => other !== line) });
  const rows = (lines: Schemas["LinePreview"][], action: Key, act: (line: number) => void) => (
    <ul class="lines">
      {lines.map(({ line, text }) => (
        <li key={line}>
          {t("ui.table.line", { line })}: {text}{" "}
          <button type="button" class="link" onClick={() => act(line)}>
            {t(action)}
          </button>
        </li>
      ))}
    </ul>
  );
  if (!table.report.length && !table.left_out.length) return null;
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it
    <section class="report" tabIndex={0}>
      <Findings messages={warnings.map(({ message }) => message)} most={MOST_REMARKS} />
      {rows(table.far_out, "ui.table.row.leave_out", (line) =>
        correct({ leave_out: [...leave_out, line] }),
      )}
      {table.left_out.length > 0 && <h3>{t("ui.table.left_out")}</h3>}
      {rows(table.left_out, "ui.table.row.use", use)}
      <h3>{t("ui.table.report")}</h3>
      <ul>
        {others.slice(0, isWhole ? undefined : MOST_REMARKS).map(({ message }) => (
          <li key={message}>{message}</li>
        ))}
      </ul>
      {!isWhole && others.length > MOST_REMARKS && (
        <button type="button" class="link" onClick={() => setWhole(true)}>
          {t("ui.train.more_units", { count: others.length - MOST_REMARKS })}
        </button>
      )}
    </section>
  );
}
