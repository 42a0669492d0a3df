/** A student's work on each homework. Several students may share a browser. */
import type { Answers } from "../../model/types";
import { shared } from "../../preferences";

export interface Paper {
  name: string;
  number: string;
  sheet: number;
  /** By problem and blank: 1a, 1b, 2a … */
  answers: Answers;
}

interface Papers {
  /** The sheet that is being worked on. */
  open: number | null;
  bySheet: Record<number, Paper>;
}

const NONE: Papers = { open: null, bySheet: {} };
const papers = shared<Record<string, Papers>>("papers", {});

const change = (id: string, make: (present: Papers) => Partial<Papers>) =>
  papers.update(({ [id]: present = NONE, ...others }) => ({
    ...others,
    [id]: { ...present, ...make(present) },
  }));

/** A tab keeps its own student through a reload, whoever has begun in another. */
export function lastSheetOf(id: string): number | null {
  return ofThisTab(id) ?? papers.value[id]?.open ?? null;
}

export const papersOf = (id: string) => Object.values(papers.value[id]?.bySheet ?? {});

function ofThisTab(id: string, sheet?: number): number | undefined {
  try {
    if (sheet) sessionStorage.setItem(`sheet ${id}`, `${sheet}`);
    return Number(sessionStorage.getItem(`sheet ${id}`)) || undefined;
  } catch {} // where storage is denied
}

export const keepInThisTab = (id: string, sheet: number) => void ofThisTab(id, sheet);

export const paperOf = (id: string, sheet: number | null): Paper | undefined =>
  sheet === null ? undefined : papers.value[id]?.bySheet[sheet];

/** The same number leads back to the same answers, even one that was corrected after the start. */
export function begin(id: string, who: Omit<Paper, "answers">): number {
  const sheet = papersOf(id).find(({ number }) => number === who.number)?.sheet ?? who.sheet;
  change(id, ({ bySheet }) => ({
    open: sheet,
    bySheet: { ...bySheet, [sheet]: { ...who, sheet, answers: bySheet[sheet]?.answers ?? {} } },
  }));
  return sheet;
}

export function leave(id: string) {
  ofThisTab(id, -1);
  change(id, () => ({ open: null }));
}

export const write = (id: string, sheet: number, make: (paper: Paper) => Partial<Paper>) =>
  change(id, ({ bySheet }) => ({
    bySheet: { ...bySheet, [sheet]: { ...bySheet[sheet], ...make(bySheet[sheet]) } },
  }));
