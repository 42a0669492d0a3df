"""The loss in 60-digit decimals, written apart from the engine and sharing nothing with it."""

from decimal import MAX_EMAX, MIN_EMIN, Decimal, getcontext, localcontext

import mpmath


def through(function):
    """For what Decimal lacks."""

    def on_decimals(z):
        with mpmath.workdps(getcontext().prec + 5):
            return Decimal(str(function(mpmath.mpf(str(z)))))

    return on_decimals


ACTIVATIONS = {
    "sigmoid": lambda z: 1 / (1 + (-z).exp()),
    "tanh": lambda z: 1 - 2 / ((2 * z).exp() + 1),
    "relu": lambda z: max(z, Decimal(0)),
    "leaky_relu": lambda z: z if z > 0 else z / 100,
    "softplus": through(lambda z: mpmath.log1p(mpmath.exp(z))),
    "gelu": through(lambda z: z * mpmath.ncdf(z)),
    "sin": through(mpmath.sin),
    "identity": lambda z: z,
}


def precise(digits=60):
    return localcontext(prec=digits, Emax=MAX_EMAX, Emin=MIN_EMIN)


def loss(experiment, nudged=None, by=0):
    """`nudged` is (layer from 0, unit, input or None for the bias)."""
    data, total = experiment["data"], Decimal(0)
    for inputs, targets in zip(data["inputs"], data["targets"], strict=True):
        a = list(map(Decimal, inputs))
        for l, layer in enumerate(experiment["network"]["layers"]):
            z = [
                sum((Decimal(w) + by * (nudged == (l, k, j))) * a[j] for j, w in enumerate(row))
                + Decimal(layer["biases"][k])
                + by * (nudged == (l, k, None))
                for k, row in enumerate(layer["weights"])
            ]
            if layer["activation"] == "softmax":
                a = [value.exp() / sum(other.exp() for other in z) for value in z]
            else:
                a = list(map(ACTIVATIONS[layer["activation"]], z))
        for y, output, sum_ in zip(map(Decimal, targets), a, z, strict=True):
            match experiment["loss"]:
                case "half_squared_error":
                    total += (y - output) ** 2 / 2
                case "squared_error":
                    total += (y - output) ** 2
                case "mean_squared_error":
                    total += (y - output) ** 2 / len(a)
                case "binary_cross_entropy":
                    total -= y * output.ln() + (1 - y) * ACTIVATIONS["sigmoid"](-sum_).ln()
                case "cross_entropy":
                    total -= y * output.ln()
    return total / len(data["inputs"])


def finite_difference(experiment, parameter):
    h = Decimal("1e-20")
    with precise():
        return float((loss(experiment, parameter, h) - loss(experiment, parameter, -h)) / (2 * h))
