import { formatNumber } from "../../model/format";
import type { Schemas } from "../../model/types";
import { t } from "../../preferences";
import { Note } from "../../ui/controls";

interface Props {
  report: Schemas["GradientReport"];
  showStep(bug: Schemas["Bug"]): void;
}

export function BugReport({ report, showStep }: Props) {
  const { verdict, bugs, followers, notes, experiment, graph } = report;
  return (
    <>
      {verdict && <Note icon="check">{verdict}</Note>}
      {bugs.map((bug) => (
        <div class="miss" key={bug.message}>
          <b>{bug.message}</b>
          {bug.hint && <p>{bug.hint}</p>}
          {bug.cells && (
            <div class="compared">
              <Cells cells={bug.cells} side="theirs" />
              <Cells cells={bug.cells} side="ours" />
            </div>
          )}
          {bug.viewpoint && (experiment || graph) && (
            <button type="button" class="link" onClick={() => showStep(bug)}>
              {t("ui.bug.step")}
            </button>
          )}
        </div>
      ))}
      {followers && <p>{followers}</p>}
      {notes.map((note) => (
        <p class="hint" key={note}>
          {note}
        </p>
      ))}
    </>
  );
}

function Cells({ cells, side }: { cells: Schemas["SideBySide"]; side: "theirs" | "ours" }) {
  const [top, left] = cells.first;
  return (
    <table>
      <caption>{t(`ui.bug.${side}`)}</caption>
      <tbody>
        <tr>
          <td />
          {cells[side][0].map((_, j) => (
            <th key={j}>{left + j}</th>
          ))}
        </tr>
        {cells[side].map((row, i) => (
          <tr key={i}>
            <th>{top + i}</th>
            {row.map((value, j) => (
              <td key={j} class={cells.differs[i][j] ? "differs" : ""}>
                {value === null ? "nan" : formatNumber(value, 4)}
              </td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}
