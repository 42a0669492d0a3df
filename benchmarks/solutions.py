"""Compiles every preset's worked solution with pdfLaTeX, which the tests do not need."""

import subprocess
from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory

import backprop_explorer as bp
from backprop_explorer.experiments.presets import ENTRIES
from support.tables import NASTY_TABLE


def compile_solutions(folder):
    (folder / "table.csv").write_text(NASTY_TABLE, "utf-8")
    table = bp.experiment(None, bp.read_table(folder / "table.csv"), l1=0.1, rule="ratio_abs_sum")
    cases = list(product([table, *map(bp.preset, ENTRIES)], ("en", "ko")))
    for experiment, lang in cases:
        (folder / "solution.tex").write_text(bp.export(experiment, "latex", lang=lang), "utf-8")
        command = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "solution.tex"]
        done = subprocess.run(command, cwd=folder, capture_output=True)
        assert done.returncode == 0, done.stdout[-600:]
    return len(cases)


if __name__ == "__main__":
    with TemporaryDirectory() as folder:
        print(f"LaTeX: {compile_solutions(Path(folder))} solutions compile")
