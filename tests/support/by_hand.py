"""A student with a calculator, who rounds every number that they write down, and may make one
of the usual mistakes. It shares no code with the engine or the marking."""

import math

G = {"sigmoid": lambda z: 1 / (1 + math.exp(-z)), "tanh": math.tanh, "identity": lambda z: z}
SLOPE = {"sigmoid": lambda a: a * (1 - a), "tanh": lambda a: 1 - a * a, "identity": lambda a: 1}
G["relu"], SLOPE["relu"] = lambda z: max(z, 0), lambda a: int(a > 0)


def answers(problem, mistake=None):
    """By label, for a problem as the API gives it."""
    if problem["kind"] == "shapes":
        return {
            blank["label"]: shape(problem, blank["quantity"], mistake)
            for blank in problem["blanks"]
        }
    work = classified if problem["kind"] == "softmax" else worked
    values = work(problem["experiment"], problem["decimals"], mistake)
    values |= {f"da{name[5:]}": -e for name, e in values.items() if name.startswith("error")}
    return {blank["label"]: str(values[blank["quantity"]]) for blank in problem["blanks"]}


def shape(problem, quantity, mistake):
    what, l = quantity.split(":")
    sizes, m = problem["sizes"], 1 if mistake == "one_sample" else problem["samples"]
    pair = [sizes[int(l)], {"biases": 1, "z": m, "dz": m}.get(what, sizes[int(l) - 1])]
    pair = pair[::-1] if problem["samples_as"] == "rows" else pair
    return "x".join(map(str, pair[::-1] if mistake == "shape_transposed" else pair))


def classified(experiment, decimals, mistake):
    (layer,), ((x,), (y,)) = (
        experiment["network"]["layers"],
        map(experiment["data"].get, ("inputs", "targets")),
    )
    z = [
        w[0] * x[0] + w[1] * x[1] + b
        for w, b in zip(layer["weights"], layer["biases"], strict=True)
    ]
    exps = [round(math.exp(one), decimals) for one in z]
    a = [round(one / sum(exps), decimals) for one in exps]
    sheet = {"loss": -math.log(a[y.index(1)])}
    for k in range(3):
        factor = {"error_sign": -1, "slope_twice": a[k] * (1 - a[k])}.get(mistake, 1)
        sheet |= {
            f"a:1:{k}:0": a[k],
            f"dz:1:{k}:0": (dz := round((a[k] - y[k]) * factor, decimals)),
        }
        sheet |= {f"dw:1:{k}:{j}": dz * x[j] for j in range(2)}
    return {name: round(value, decimals) for name, value in sheet.items()}


def worked(experiment, decimals, mistake):
    layers, data, rule = experiment["network"]["layers"], experiment["data"], experiment["rule"]
    depth, m, sheet = len(layers), len(data["inputs"]), {}
    rate = {"no_rate": 1, "update_sign": -experiment["learning_rate"]}.get(
        mistake, experiment["learning_rate"]
    )

    def r(value):
        return round(value, decimals)

    def write(value, *name):
        sheet[":".join(map(str, name))] = r(value)
        return r(value)

    def flipped(W, when):
        return list(zip(*W, strict=True)) if mistake == when and len(W) == len(W[0]) else W

    a = [data["inputs"]]
    for l, layer in enumerate(layers, 1):
        W = flipped(layer["weights"], "columns_for_rows")
        b = [0] * len(W) if mistake == "no_bias" or not layer["biases"] else layer["biases"]
        z = [
            [
                write(sum(r(w * x) for w, x in zip(W[k], xs, strict=True)) + b[k], "z", l, k, s)
                for k in range(len(W))
            ]
            for s, xs in enumerate(a[-1])
        ]
        g = G[layer["activation"]]
        a.append([[write(g(v), "a", l, k, s) for k, v in enumerate(zs)] for s, zs in enumerate(z)])

    sign = -1 if mistake == "error_sign" else 1
    e = [
        [write(sign * (y - a[-1][s][k]), "error", depth, k, s) for k, y in enumerate(ys)]
        for s, ys in enumerate(data["targets"])
    ]
    for l in range(depth, 0, -1):
        W, name = layers[l - 1]["weights"], layers[l - 1]["activation"]
        units, sources = range(len(W)), range(len(W[0]))

        def slope(output, name=name):
            return (
                1
                if mistake == "no_slope"
                else r(SLOPE[name](G[name](output) if mistake == "slope_of_a" else output))
            )

        dz = [[write(-e[s][k] * slope(a[l][s][k]), "dz", l, k, s) for k in units] for s in range(m)]
        divisor = {"no_mean": 1, "mean_twice": m * m}.get(mistake, m)
        new = [[0] * len(sources) for _ in units]
        for k in units:
            db = write(sum(dz[s][k] for s in range(m)) / divisor, "db", l, k)
            write(
                (layers[l - 1]["biases"] or [0, 0])[k] * (mistake != "no_bias") - r(rate * db),
                "new_biases",
                l,
                k,
            )
            for j in sources:
                dw = write(
                    sum(r(dz[s][k] * a[l - 1][s][j]) for s in range(m)) / divisor, "dw", l, k, j
                )
                new[k][j] = write(W[k][j] - r(rate * dw), "new_weights", l, k, j)

        S = new if mistake == "updated_weights" else W
        if rule == "ratio" and mistake != "no_denominator":
            by_column = mistake == "column_sum"
            S = [
                [r(W[k][j] / sum([row[j] for row in W] if by_column else W[k])) for j in sources]
                for k in units
            ]
        S, followed = flipped(S, "no_transpose"), units[:1] if mistake == "one_edge" else units
        carried = [[-value for value in row] for row in dz] if rule == "gradient" else e
        e = [
            [
                write(sum(r(S[k][j] * carried[s][k]) for k in followed), "error", l - 1, j, s)
                for j in sources
            ]
            for s in range(m)
        ]
    return sheet
