import io

import openpyxl

NASTY_NAMES = ["<script>alert(1)</script>", "=1+1", r"\end{x}", '"""', "$a_b$ & 漢"]

_HEADER = ",".join('"' + name.replace('"', '""') + '"' for name in [*NASTY_NAMES, "y"])
_CLASSES = ["</script><b>", "'''", "{{ 7 * 7 }}"]
NASTY_TABLE = "\n".join(
    [_HEADER, *(f"{n % 3}.5,{n % 5},{n % 7},{n % 2},{n / 8},{_CLASSES[n % 3]}" for n in range(40))]
)


def workbook(rows, *, at=(1, 1), merged=(), cells=None, hidden=None, blank_sheet_first=False):
    """`hidden` are the rows of a hidden sheet that comes first."""
    book, file = openpyxl.Workbook(), io.BytesIO()
    sheet = book.create_sheet("data") if hidden or blank_sheet_first else book.active
    for row in hidden or ():
        book.active.append(row)
        book.active.sheet_state = "hidden"
    book.active = sheet
    for line, row in enumerate(rows, at[0]):
        for column, value in enumerate(row, at[1]):
            sheet.cell(line, column, value)
    for name, value in (cells or {}).items():
        sheet[name] = value
    for area in merged:
        sheet.merge_cells(area)
    book.save(file)
    return file.getvalue()


# Names, student numbers and remarks are left out, and so is the row without a mark.
SECRETS = "Student|20261|remark|dropped out|pottery|학번"
CLASS_LIST = (
    "name,학번,hours,course,passed,mark,remark\n"
    + "".join(
        f"Student {n},{2026100 + 7 * n},{n % 9 + 1} h,{['art', 'maths', 'history'][n % 3]},"
        f"{'yes' if n % 9 > 3 else 'no'},{35 + 6 * (n % 9) + 2.5 * (n % 3)},remark {n}\n"
        for n in range(45)
    )
    + "Student 45,2026199,2 h,pottery,no,,dropped out\n"
)
