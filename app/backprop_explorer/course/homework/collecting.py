"""From whatever a class handed in, to one list: hand-in files, a ZIP of them, a form's spreadsheet
with a line in each row, or the table into which answers on paper were typed."""

import io
import re
import zipfile
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import NamedTuple

from backprop_explorer.course.homework.answer_table import MOST_COLUMNS, read_answers
from backprop_explorer.course.homework.class_marks import doubts_about
from backprop_explorer.course.homework.hand_ins import HandIn, Line, has_line, lines_in
from backprop_explorer.course.homework.homework import (
    FORMAT,
    Homework,
    homework_among,
    plain_student_number,
    read_homework,
)
from backprop_explorer.data.tables.cache import reading_cost
from backprop_explorer.data.tables.cells import grid_of, is_workbook
from backprop_explorer.data.tables.choices import Reading
from backprop_explorer.data.tables.grid import Row, check_size
from backprop_explorer.data.tables.sheets import unpacked_size
from backprop_explorer.data.tables.text import DELIMITERS, text_grid
from backprop_explorer.effort import spend
from backprop_explorer.experiments.limits import MAX_ANSWER_ROWS
from backprop_explorer.messages.catalogues import Translator
from backprop_explorer.messages.errors import InputError

SPREADSHEET = re.compile(r"\.(csv|tsv|xlsx|xlsm)$", re.IGNORECASE)
CLUTTER = re.compile(r"(^|/)(__MACOSX/|\.)|/$")  # what zipping a folder adds
LINE_COST = 150  # microseconds


class File(NamedTuple):
    name: str
    content: bytes


class Found(NamedTuple):
    source: str
    line: Line
    columns: dict[str, str]  # what stood beside it in a form's spreadsheet


@dataclass(frozen=True)
class Collected:
    homework: Homework
    hand_ins: list[HandIn]
    warnings: list[str]


def collect(files: Sequence[File], known: Sequence[Homework], say: Translator) -> Collected:
    """A homework's own file may be among the `files`. One that cannot be read is named, and keeps
    no other from being marked."""
    collector, is_alone = _Collector(list(known), say), len(files) == 1
    check_size(size := sum(map(_unpacked_size, files)))
    spend(size / 20)
    waiting = list(files)
    for file in waiting:
        try:
            if _is_archive(file) and file in files:
                waiting += _members(file)
                is_alone = False
            elif _is_homework(file):
                collector.known.insert(0, read_homework(file.content))
            else:
                collector.unread.append(file)
        except InputError as error:
            if is_alone or _is_homework(file):
                raise InputError("in_file", name=file.name, cause=error) from None
            collector.warn_of(file, error)
    for file in collector.unread:
        try:
            collector.read(file)
        except InputError as error:
            if is_alone or error.code == "too_many_hand_ins":
                raise
            collector.warn_of(file, error)
    return collector.collected()


def _is_homework(file: File) -> bool:
    return f'"{FORMAT}"'.encode() in file.content and b"{" in file.content[:20]


def _unpacked_size(file: File) -> int:
    with suppress(InputError):  # a damaged one is named later
        return unpacked_size(file.content) if _is_archive(file) else len(file.content)
    return len(file.content)


def _is_archive(file: File) -> bool:
    return is_workbook(file.content) and b"[Content_Types].xml" not in file.content


def _members(file: File) -> list[File]:
    try:
        with zipfile.ZipFile(io.BytesIO(file.content)) as archive:
            names = [name for name in archive.namelist() if not CLUTTER.search(name)]
            if len(names) <= 2 * MAX_ANSWER_ROWS:
                return [File(name[-150:], archive.read(name)) for name in names]
    except Exception:  # a damaged or locked archive can raise anything
        raise InputError("archive_unreadable") from None
    raise InputError("too_many_hand_ins", limit=MAX_ANSWER_ROWS)


class _Collector:
    def __init__(self, known: list[Homework], say: Translator) -> None:
        self.known, self.say = known, say
        self.unread: list[File] = []
        self.found: list[Found] = []
        self.typed: list[tuple[Homework, HandIn]] = []
        self.warnings: list[str] = []

    def warn_of(self, file: File, error: InputError) -> None:
        self.warnings.append(f"{file.name}: {error.message(self.say)}")

    def read(self, file: File) -> None:
        # A line is ASCII in any encoding that a student's editor saves.
        text = file.content.replace(b"\0", b"").decode("latin-1")
        is_spreadsheet = is_workbook(file.content) or SPREADSHEET.search(file.name)
        if not is_spreadsheet and has_line(text):
            self._take(file.name, text, {})
            return
        spend(reading_cost(file.content))
        try:
            if has_line(text) and not is_workbook(file.content):
                rows = text_grid(file.content, None, DELIMITERS).rows
            else:
                rows = grid_of(file.content, Reading()).rows
            if any(has_line(cell) for _, cells in rows for cell in cells):
                self._read_form(file.name, rows)
            else:
                self._read_table(rows)
        except InputError as error:
            is_other = error.code in ("no_sheet_column", "not_a_table")
            raise (InputError("no_hand_in") if is_other and file.name else error) from None

    def _take(self, source: str, text: str, columns: dict[str, str]) -> None:
        for line in lines_in(text):
            spend(LINE_COST)
            if line:
                self.found.append(Found(source[:200], line, columns))
            else:
                self.warnings.append(
                    self.say("homework.damaged", source=source, who=_beside(columns))
                )
            self._check_count()

    def _check_count(self) -> None:
        if (
            len(self.found) + len(self.typed) > MAX_ANSWER_ROWS
            or len(self.warnings) > MAX_ANSWER_ROWS
        ):
            raise InputError("too_many_hand_ins", limit=MAX_ANSWER_ROWS)

    def _read_form(self, name: str, rows: list[Row]) -> None:
        places = [
            (row, i)
            for row, (_, cells) in enumerate(rows)
            for i, cell in enumerate(cells)
            if has_line(cell)
        ]
        line_at, above = {i for _, i in places}, rows[: places[0][0]]
        # Any titles above the header are narrower than it is.
        start = next((i + 1 for i, (_, cells) in enumerate(above) if len(cells) > min(line_at)), 0)
        headings = [" ".join(cell.split())[:100] for cell in rows[start - 1][1]] if start else []
        own = {self.say(f"homework.{name}") for name in ("name", "number", "time")}
        headings = [self.say("homework.of_form", heading=h) if h in own else h for h in headings]
        for number, cells in rows[start:]:
            beside = enumerate(zip(headings[: MOST_COLUMNS - len(own)], cells, strict=False))
            columns = {h: cell.strip()[:200] for i, (h, cell) in beside if h and i not in line_at}
            source, text = f"{name}, {self.say('homework.line', line=number)}", "|".join(cells)
            if has_line(text):
                self._take(source, text, columns)
            else:
                self.warnings.append(
                    self.say("homework.no_line", source=source, who=_beside(columns))
                )
                self._check_count()

    def _read_table(self, rows: list[Row]) -> None:
        table = read_answers(rows, self.known, self.say)
        self.warnings += doubts_about(
            table.homework, table.hand_ins, self.say, is_guessed=not table.is_named
        )
        if self.known and table.homework.code != self.known[0].code:
            titles = [self.say(f"practice.{kind}") for kind in table.homework.kinds]
            titles += [own.title or self.say("practice.own") for own in table.homework.problems]
            facts = {"seed": table.homework.seed, "kinds": ", ".join(titles)}
            self.warnings.append(self.say("homework.own_settings", **facts))
        self.warnings += table.warnings
        self.typed += [(table.homework, hand_in) for hand_in in table.hand_ins]
        self.known.append(table.homework)
        self._check_count()

    def collected(self) -> Collected:
        say = self.say
        if self.found:
            counts = Counter(one.line.homework for one in self.found)
            at_hand = {one.identity for one in self.known}
            homework = homework_among(
                self.known, max(counts, key=lambda x: (x in at_hand, counts[x]))
            )
        elif self.known:
            homework = self.typed[0][0] if self.typed else self.known[0]
        else:
            raise InputError("homework_unknown")
        distinct = {one.line.model_dump_json(): one for one in self.found}.values()
        ours = [one for one in distinct if one.line.homework == homework.identity]
        ours.sort(key=lambda one: (plain_student_number(one.line.number), one.line.time))
        hand_ins = [hand_in for of, hand_in in self.typed if of.code == homework.code]
        others = [
            *(
                f"{x.line.name} ({x.source})"
                for x in self.found
                if x.line.homework != homework.identity
            ),
            *(f"{x.name} ({x.source})" for of, x in self.typed if of.code != homework.code),
        ]
        self.warnings += [say("homework.other", names=", ".join(others))] * bool(others)
        groups = [(plain_student_number(x.name), x.name, x.source) for x in hand_ins]
        groups += [(plain_student_number(x.line.number), x.line.name, x.source) for x in ours]
        sharing = _shared_sheets(ours)
        self.warnings += _duplicates(groups, say)
        self.warnings += [say("homework.same_sheet", names=names) for names in sharing.values()]
        latest = {plain_student_number(one.line.number): one for one in ours}
        for one in ours:
            is_replaced = latest[plain_student_number(one.line.number)] is not one
            notes = [say("homework.note.replaced")] * is_replaced
            notes += [say("homework.note.shared")] * (one.line.sheet in sharing)
            hand_in = _hand_in(one, homework, say)
            hand_ins.append(hand_in.changed(note="; ".join(notes), is_replaced=is_replaced))
        return Collected(homework, _with_same_columns(hand_ins), self.warnings)


def _beside(columns: dict[str, str]) -> str:
    return f" ({' '.join(columns.values())[:100]})" if columns else ""


def _hand_in(found: Found, homework: Homework, say: Translator) -> HandIn:
    line = found.line
    own = {say(f"homework.{name}"): getattr(line, name) for name in ("name", "number", "time")}
    return HandIn(
        source=found.source,
        name=f"{line.name} {line.number}",
        columns=own | found.columns,
        sheet=line.sheet,
        answers=line.answers,
        notation=homework.notation,
        samples_as=homework.samples_as,
    )


def _with_same_columns(hand_ins: list[HandIn]) -> list[HandIn]:
    headings = list(dict.fromkeys(heading for one in hand_ins for heading in one.columns))
    return [
        one.model_copy(
            update={"columns": {h: one.columns.get(h, "") for h in headings[:MOST_COLUMNS]}}
        )
        for one in hand_ins
    ]


def _duplicates(students: list[tuple[str, str, str]], say: Translator) -> Iterator[str]:
    """Each is what tells them apart, their name, and where they were found."""
    groups = defaultdict[str, list[tuple[str, str]]](list)
    for key, name, source in students:
        groups[key].append((name, source))
    for key, group in groups.items():
        if key and len(group) > 1:
            names, sources = zip(*group, strict=True)
            facts = {"name": " / ".join(dict.fromkeys(names)), "sources": ", ".join(sources)}
            yield say("homework.duplicate", **facts)


def _shared_sheets(found: list[Found]) -> dict[int, str]:
    """Who had each of them. A sheet on screen comes from the number that it was begun with."""
    students = defaultdict[int, dict[str, str]](dict)
    for _, line, _ in found:
        students[line.sheet][plain_student_number(line.number)] = f"{line.name} {line.number}"
    return {sheet: ", ".join(names.values()) for sheet, names in students.items() if len(names) > 1}
