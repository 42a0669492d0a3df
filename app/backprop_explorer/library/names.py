"""The names that the API takes, spelled out so that an editor can offer them."""

from typing import Literal

ActivationName = Literal[
    "sigmoid", "tanh", "relu", "leaky_relu", "softplus", "gelu", "sin", "identity", "softmax"
]
LossName = Literal[
    "half_squared_error",
    "squared_error",
    "mean_squared_error",
    "binary_cross_entropy",
    "cross_entropy",
]
RuleName = Literal["ratio", "transpose", "ratio_abs_sum", "gradient"]
OptimizerName = Literal["sgd", "momentum", "adam"]
InitialiserName = Literal["xavier", "he", "uniform", "positive", "constant"]
SetName = Literal[
    "circles",
    "moons",
    "spirals",
    "blobs",
    "quadrants",
    "drawn",
    "and",
    "or",
    "nand",
    "xor",
    "parity",
    "wave",
    "slope",
    "hills",
    "iris",
    "digits",
    "digits_28",
]
PresetName = Literal[
    "sharing",
    "xor",
    "blank",
    "mazur",
    "rashid_ratio_2x2",
    "rashid_forward_3x3",
    "rashid_notebook_step",
    "wikidocs",
    "han_kamber",
    "goodfellow_xor",
    "ng_logistic",
    "ng_planar_tanh",
    "geoj_relu_softmax",
    "cancelling",
    "nearly_cancelling",
    "negative",
    "wrong_way",
    "deep_sigmoid",
    "deep",
    "digits",
    "digits_28",
]
GraphName = Literal[
    "circuit",
    "fork",
    "gates",
    "apples",
    "sigmoid_neuron",
    "tanh_neuron",
    "survey",
    "rosenbrock",
    "vectorised",
    "broadcast",
    "softmax_long",
    "softmax_fused",
    "batch_norm",
    "layer_norm",
    "dropout",
    "deep_chain",
    "skip_chain",
    "vanishing",
    "exploding",
    "lstm",
    "convolution",
    "attention",
    "transformer",
]
LayoutName = Literal["ng", "saito", "pytorch", "turned"]
ExportForm = Literal["html", "latex", "markdown", "numpy", "torch"]
Language = Literal["en", "ko"]
