"""Works out the product's LaTeX as a reader would, to check that a formula says what it equals."""

import math
import re
from statistics import NormalDist

GROUP = r"\{([^{}]*)\}"
FUNCTIONS = {
    "exp": lambda x: math.exp(min(x, 700)),
    "ln": math.log,
    "tanh": math.tanh,
    "cosh": lambda x: math.cosh(max(-350, min(x, 350))),
    "sin": math.sin,
    "cos": math.cos,
    "Phi": NormalDist().cdf,
    "varphi": NormalDist().pdf,
    "sqrt": math.sqrt,
    "max": max,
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
    (r"\\times", "*"),
    (r"\^", "**"),
    (r"\\sqrt", "sqrt"),
    (r"\\(exp|ln|tanh|cosh|max|sin|cos|Phi|varphi)", r"\1"),
]


def evaluate(latex):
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
    return eval(re.sub(r"(?<=\))\(", " * (", text), {"__builtins__": {}}, FUNCTIONS)
