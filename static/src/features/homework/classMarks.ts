/** What a class handed in, and its marks. They last until the tab is closed, and no longer: the
 * computer may be a classroom's. */
import { signal } from "@preact/signals";
import { api } from "../../api/client";
import { base64Of } from "../../api/tables";
import { isEqual } from "../../model/equality";
import type { Schemas } from "../../model/types";
import { language } from "../../preferences";
import { draft, kept, onTheDesk } from "./desk";

const [AT_A_TIME, KEPT_AS] = [25, "hand-ins"];

type Handed = Schemas["HandedInFile"];
export type ClassMarks = Schemas["Collected"] &
  Omit<Schemas["MarksWithSpreadsheet"], "warnings"> & { lang: string };

export const classMarks = signal<ClassMarks | null>(null);
export const marking = signal<{ done: number; total: number } | null>(null);
/** The student whose blanks are open. */
export const openStudent = signal<number | null>(null);

let latest = 0;
let pile: Promise<Handed[]> = Promise.resolve(keptPile());

function keptPile(): Handed[] {
  try {
    return JSON.parse(sessionStorage.getItem(KEPT_AS) ?? "[]");
  } catch {
    return [];
  }
}

function keep(files: Handed[]) {
  try {
    sessionStorage.removeItem(KEPT_AS); // so that too large a pile leaves no older one behind
    sessionStorage.setItem(KEPT_AS, JSON.stringify(files));
  } catch {}
}

/** After a reload, or in another language. */
export async function markAgain() {
  const isDue = () => !marking.peek() && classMarks.peek()?.lang !== language.peek();
  if ((await pile).length && isDue()) await markFiles([], { isMore: true });
}

const handed = async (file: File) => ({
  name: file.name.slice(-300),
  content: await base64Of(file),
});

async function together(earlier: Promise<Handed[]>, files: File[]) {
  const [old, added] = await Promise.all([earlier, Promise.all(files.map(handed))]);
  const isOld = (file: Handed) => old.some((one) => isEqual(one, file));
  return [...old, ...added.filter((file) => !isOld(file))];
}

/** In place of what was marked before or, with `isMore`, along with it. */
export async function markFiles(files: File[], { isMore = false } = {}) {
  const [turn, before] = [++latest, classMarks.peek()];
  const earlier = isMore ? pile : Promise.resolve([]);
  const all = together(earlier, files);
  pile = all.catch(() => earlier);
  // The last marks must not pass for these.
  [classMarks.value, openStudent.value, marking.value] = [null, null, { done: 0, total: 0 }];
  try {
    const marks = await marksOf(await all, () => turn === latest);
    if (turn === latest) classMarks.value = marks;
  } catch (error) {
    if (turn === latest) [pile, classMarks.value] = [earlier, isMore ? before : null];
    throw error;
  } finally {
    if (turn === latest) {
      marking.value = null;
      pile.then(keep);
    }
  }
}

async function marksOf(files: Handed[], isWanted: () => boolean): Promise<ClassMarks> {
  const [now, { homeworks }, lang] = [await draft(), await onTheDesk(), language.peek()];
  const collected = await api.collect({ files, homeworks: [...(now ? [now] : []), ...homeworks] });
  const { homework, hand_ins } = collected;
  // Its file may have come along, and is then known from now on.
  const isNew = homework.id && !homeworks.some(({ id }) => id === homework.id);
  if (isNew && files.some(({ name }) => /\.(json|zip)$/i.test(name)))
    await kept(JSON.stringify(homework));
  const slices: Schemas["MarksWithSpreadsheet"][] = [];
  for (let done = 0; !done || (done < hand_ins.length && isWanted()); done += AT_A_TIME) {
    if (isWanted()) marking.value = { done, total: hand_ins.length };
    slices.push(
      await api.markClass({ homework, hand_ins: hand_ins.slice(done, done + AT_A_TIME) }),
    );
  }
  return {
    ...collected,
    ...slices.reduce(joined),
    lang,
    warnings: [collected, ...slices].flatMap(({ warnings }) => warnings),
  };
}

function joined(a: Schemas["MarksWithSpreadsheet"], b: typeof a): typeof a {
  const mistakes = new Map(a.common_mistakes.map((one) => [one.mistake, one]));
  for (const one of b.common_mistakes)
    mistakes.set(one.mistake, {
      ...one,
      students: one.students + (mistakes.get(one.mistake)?.students ?? 0),
    });
  return {
    ...a,
    students: [...a.students, ...b.students],
    common_mistakes: [...mistakes.values()].sort((x, y) => y.students - x.students),
    missed: Object.fromEntries(Object.entries(a.missed).map(([at, n]) => [at, n + b.missed[at]])),
    spreadsheet: a.spreadsheet + b.spreadsheet.slice(b.spreadsheet.indexOf("\n") + 1),
  };
}

/** The problems that one of the students had. */
export async function problemsOf({ homework, hand_ins }: ClassMarks, student: number) {
  const { sheet, notation, samples_as } = hand_ins[student];
  return (await api.sheet({ homework: { ...homework, notation, samples_as }, sheet })).problems;
}
