import { groupBy } from "../../model/grouping";
import type { Schemas } from "../../model/types";
import { language, t } from "../../preferences";
import { IconButton } from "../../ui/controls";
import { Icon } from "../../ui/Icon";
import type { Asked } from "../../ui/useAnswer";
import { Failure, useAnswer } from "../../ui/useAnswer";
import { DraftEditor } from "./DraftEditor";
import { changeShelf, shelf } from "./shelf";
import { finished, reached } from "./tour";
export function Contents({ course }: { course: Asked<Schemas["LessonEntry"][]> }) {
  useAnswer(shelf.open, []);
  const { title = "", scenes = [], received = [] } = shelf.shown.value?.value ?? {};
  const remove = (id: string) =>
    changeShelf((present) => ({ received: present.received.filter((one) => one.id !== id) }));
  return (
    <main class="contents-page">
      <section class="card">
        {received.length > 0 && <h2>{t("ui.lesson.received")}</h2>}
        {received.length > 0 && (
          <ol class="course received">
            {received.map(({ id, file }, i) => (
              <li key={id}>
                <LessonLink
                  id={id}
                  number={i + 1}
                  title={inLanguage(file.title)}
                  summary={t("ui.lesson.scenes", { count: file.scenes.length })}
                />
                <IconButton icon="close" label={t("ui.lesson.remove")} onClick={() => remove(id)} />
              </li>
            ))}
          </ol>
        )}
        <h2>{t("ui.lesson.course")}</h2>
        <p class="hint">{t("ui.lesson.course.about")}</p>
        <Failure of={course} />
        {[...groupBy(course.answer?.entries() ?? [], ([, { part }]) => part)].map(
          ([part, entries]) => (
            <section key={part} class="part">
              <h3>{part}</h3>
              <ol class="course" start={entries[0][0] + 1}>
                {entries.map(([i, entry]) => (
                  <li key={entry.id}>
                    <LessonLink {...entry} number={i + 1} />
                  </li>
                ))}
              </ol>
            </section>
          ),
        )}
      </section>
      <DraftEditor title={title} scenes={scenes} />
    </main>
  );
}

const inLanguage = (text: string | Record<string, string>) =>
  typeof text === "string" ? text : (text[language.value] ?? Object.values(text)[0]);

function LessonLink({
  id,
  number,
  title,
  summary,
}: {
  id: string;
  number: number;
  title: string;
  summary: string;
}) {
  const index = reached.value[id] ?? 0;
  return (
    <a href={`#lessons/${id}/${index + 1}`}>
      <span class="count">{finished.value.includes(id) ? <Icon name="check" /> : number}</span>
      <b>{title}</b>
      <span class="hint">
        {summary} {index > 0 && <b>{t("ui.lesson.resume", { scene: index + 1 })}</b>}
      </span>
    </a>
  );
}
