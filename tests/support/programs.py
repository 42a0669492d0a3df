"""Seeded random programs that use every operation, on shapes that broadcast."""

import random

import numpy as np

import backprop_explorer as bp

SHAPES = [(), (), (3,), (1,), (2, 3), (3, 2), (2, 1), (1, 3), (3, 3), (2, 2, 3), (4, 4), (2, 3, 4)]
LINES = [
    *(f"{{a}} {sign} {{b}}" for sign in "+-*@@@"),
    *(f"{name}({{a}})" for name in ("sin", "cos", "tanh", "sigmoid", "relu", "abs", "softplus")),
    *(f"{name}({{a}}, axis={{axis}}, keepdims={{flag}})" for name in ("sum", "mean", "max", "var")),
    *(f"{name}({{a}})" for name in ("sum", "mean", "min", "gelu", "leaky_relu", "transpose")),
    *(f"{name}({{a}}, axis={{axis}})" for name in ("softmax", "log_softmax")),
    *(f"{name}([{{a}}, {{b}}, {{a}}], {{axis}})" for name in ("concatenate", "stack")),
    *(f"{name}({{a}}, {{b}})" for name in ("maximum", "minimum")),
    *(f"{{a}}[{key}]" for key in ("0", "-1", "1:", ":, 0", "[0, 1, 0]", "..., [1, 1]", "None")),
    *("{a} / (2 + {b} ** 2)", "2 / (1 + exp(-tanh({a})))", "log(1 + {a} * {a})", "3 - {a}"),
    *("sqrt(1 + {a} ** 2)", "sigmoid({a}) ** tanh({b})", "2 ** tanh({a})", "{a} ** 3", "-{a}"),
    *("{a} * detach({b})", "where([1, 0, 1], {a}, {b})", "maximum({a}, 0)", "dropout({a}, 0.3)"),
    *("reshape({a}, (-1, 2))", "transpose({a}, (1, 2, 0))", "cross_entropy({a}, [1, 0])"),
    *("conv2d({a}, {b}, 1, 1)", "conv2d({a}, {b}, 2, (2, 1))", "max_pool2d({a}, 2, 1)"),
    *(
        "conv2d(reshape({a}, (1, 2, 3, -1)), reshape({b}, (-1, 2, 1, 3)), 1, 1)",
        "max_pool2d({a}, 2)",
    ),
]


def random_program(seed, length=16):
    chance, draw = random.Random(seed), np.random.RandomState(seed)
    shapes = [()] * 4 if seed % 5 == 0 else chance.choices(SHAPES, k=5)
    # Whole numbers make ties and kinks.
    numbers = [draw.standard_normal(shape).round(3 if seed % 3 else 0) for shape in shapes]
    lines = [f"x{i} = {np.asarray(x).tolist()}" for i, x in enumerate(numbers)]
    for _ in range(60):
        a, b = (f"x{chance.randrange(len(lines))}" for _ in "ab")
        facts = {"axis": chance.choice([0, 1, -1]), "flag": chance.random() < 0.5}
        line = f"x{len(lines)} = " + chance.choice(LINES).format(a=a, b=b, **facts)
        try:
            result = np.asarray(bp.graph("\n".join([*lines, line])).output)
        except bp.InputError:
            continue
        if result.size <= 60 and np.abs(result).max() < 50:
            lines.append(line)
        if len(lines) == length:
            break
    total = " + ".join(f"sum(sin(x{i} + {i}))" for i in range(len(shapes), len(lines)))
    return "\n".join([*lines, f"L = {total}"])
