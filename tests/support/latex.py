"""Works out the product's LaTeX as a reader would, to check that a formula says what it equals."""

import json
import math
import re
import subprocess
from pathlib import Path
from statistics import NormalDist

import mpmath
import numpy as np

GROUP = r"\{([^{}]*)\}"
FUNCTIONS = {
    "exp": mpmath.exp,
    "ln": mpmath.log,
    "tanh": math.tanh,
    "cosh": lambda x: math.cosh(max(-350, min(x, 350))),
    "sin": math.sin,
    "cos": math.cos,
    "Phi": NormalDist().cdf,
    "varphi": NormalDist().pdf,
    "sqrt": math.sqrt,
    "max": max,
    "min": min,
    "abs": abs,
    "sign": lambda x: (x > 0) - (x < 0),
}
WORDS = [
    (r"\\text\{(e-?\d+)\}", r"\1"),
    (r"\\begin\{cases\} (.*?) & (.*?) \\\\ (.*?) & .*?\\end\{cases\}", r"(\1 if \2 else \3)"),
    (r"\\underbrace|_\{\\cdots\\,\d+\}|\\big[lr]", ""),
    (r"\\operatorname\{sign\}", "sign"),
    (r"\\lvert", "abs("),
    (r"\\rvert", ")"),
    (r"\[([^=\]]*) = ([^=\]]*)\]", r"(\1 == \2)"),
    (r"\[([^\]]*)\]", r"(\1)"),
    (r"\\times", "*"),
    (r"\^", "**"),
    (r"\\sqrt", "sqrt"),
    (r"\\(exp|ln|tanh|cosh|max|min|sin|cos|Phi|varphi)", r"\1"),
]


def evaluate(latex):
    return float(eval(as_python(latex), {"__builtins__": {}}, FUNCTIONS))


def as_python(latex):
    text = latex
    for pattern, replacement in WORDS:
        text = re.sub(pattern, replacement, text)
    while "{" in text:
        text, fractions = re.subn(rf"\\frac{GROUP}{GROUP}", r"((\1) / (\2))", text)
        if not fractions:
            # Plain braces do not show, so only those of a power or a root act as brackets.
            text, count = re.subn(rf"(?:(?<=\*\*)|(?<=sqrt)){GROUP}", r"(\1)", text)
            if not count:
                text, count = re.subn(r"(?<!frac)(?<!\})(?<!\*\*)(?<!sqrt)" + GROUP, r"\1", text)
            assert count, latex
    return re.sub(r"(?<=\))\(", " * (", text)


def evaluate_matrices(latex, names, by_rows):
    """The right-hand side of a matrix equation, with a name in place of each matrix."""
    text = latex.removeprefix("=")
    for pattern, replacement in [
        (rf"\\frac{GROUP}{GROUP}", r"(\1 / \2)"),
        (r"\\sum_s (M\d)", rf"\1.sum({int(not by_rows)}, keepdims=True)"),
        (r"\\operatorname\{sign\}", "sign"),
        (r"\\(alpha|lambda_\d)", r"\1 *"),
        (r"\\cdot", "@"),
        (r"\\ast|\\odot", "*"),
        (r"\\,", ""),
        (r"(?<=[\d)])\s*(?=[M(])", " * "),
    ]:
        text = re.sub(pattern, replacement, text)
    with np.errstate(all="ignore"):
        return eval(text.strip(), {"sign": np.sign}, names)


def assert_katex_renders(formulas):
    script = """
        const strict = (code) => (code === "htmlExtension" ? "ignore" : "error");
        const formulas = JSON.parse(require("fs").readFileSync(0));
        const katex = require("katex");
        for (const formula of formulas) katex.renderToString(formula, {trust: true, strict});
        console.log(formulas.length);
    """
    lines = sorted(formulas - {None})
    node = subprocess.run(
        ["node", "-e", script],
        input=json.dumps(lines),
        cwd=Path(__file__).parents[2] / "static",
        capture_output=True,
        text=True,
    )
    assert node.stdout.strip() == str(len(lines)), node.stderr
