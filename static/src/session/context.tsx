/** Views find their session, and its player, through context. */

import { signal } from "@preact/signals";
import { type ComponentChildren, createContext } from "preact";
import { useContext, useLayoutEffect } from "preact/hooks";
import { OffStage } from "../ui/hall";
import type { Player } from "./player";
import type { Session } from "./session";

const SessionContext = createContext<Session | null>(null);
export const PlayerContext = createContext<Player | null>(null);

export const useSession = () => useContext(SessionContext) as Session;
export const usePlayer = () => useContext(PlayerContext) as Player;

/** The session that the header's Share and File act on. */
export const inView = signal<Session | null>(null);

export function InSession({
  session,
  children,
}: {
  session: Session;
  children: ComponentChildren;
}) {
  const isOffStage = useContext(OffStage);
  useLayoutEffect(() => {
    if (isOffStage) return;
    inView.value = session;
    return () => {
      if (inView.peek() === session) inView.value = null;
    };
  }, [session]);
  return (
    <SessionContext.Provider value={session} key={session.id}>
      <PlayerContext.Provider value={session.playerInView.value}>{children}</PlayerContext.Provider>
    </SessionContext.Provider>
  );
}
