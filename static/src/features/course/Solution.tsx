import type { ComponentChildren } from "preact";
import type { Session } from "../../session/session";
import { Icon } from "../../ui/Icon";
import { ExplorerOf } from "./Explorer";
import { closeSolution } from "./workedSolution";

interface Props {
  session: Session;
  back: string;
  children?: ComponentChildren;
}

/** A worked pass, in place of the page that led to it. */
export const Solution = ({ session, back, children }: Props) => (
  <div class="solution">
    <div class="toolbar">
      <button type="button" class="primary" onClick={closeSolution}>
        <Icon name="back" />
        {back}
      </button>
      {children}
    </div>
    <ExplorerOf session={session} />
  </div>
);
