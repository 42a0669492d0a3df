"""What a network has learned, as small images. A pixel is one signed byte, from −127 to 127."""

from base64 import b64encode
from dataclasses import dataclass
from typing import Literal

import numpy as np

from backprop_explorer.data.dataset import Plane
from backprop_explorer.engine.arrays import Array
from backprop_explorer.engine.evaluation import classes_of, forward_in_parts
from backprop_explorer.experiments.serialising import to_json
from backprop_explorer.training.scores import Inspection, watched_samples

MOST_MAPS, MOST_WEIGHT_IMAGES, MOST_CLASSES = 10, 64, 30
MAP_SIDE = 20

Shows = Literal["response", "weights", "average", "by_class", "output", "classes"]


@dataclass(frozen=True)
class Images:
    """`count` images in base64, each row by row from the top. A unit's image is scaled to its own
    largest value. `classes` pixels are class numbers."""

    shows: Shows
    count: int
    width: int
    height: int
    pixels: str


@dataclass(frozen=True)
class Pictures:
    """`maps` has an entry for each layer. Data on a plane has a `surface`; data on a line has a
    `curve`. `confusion` has a row for each true class, on the test split where there is one."""

    maps: list[Images]
    surface: Images | None
    curve: list[float] | None
    confusion: list[list[int]] | None


def pictures_of(inspection: Inspection, side: int) -> Pictures:
    data = inspection.data
    if not data.plane:
        maps = [_map_from_samples(inspection, l) for l in range(inspection.network.depth + 1)]
        return Pictures(maps, None, None, _confusion(inspection))

    *layers, outputs = _over(data.plane, inspection, side)
    stride = max(1, side // MAP_SIDE)
    thinned = [
        A[:, stride // 2 :: stride, stride // 2 :: stride] if A.shape[1] > 1 else A for A in layers
    ]
    if data.task == "regression":
        surface = _images("output", outputs[:1] / (np.abs(data.train.targets[:, 0]).max() or 1))
    elif data.task == "classes":
        surface = _images("classes", outputs.argmax(0)[None] / 127)
    else:
        surface = _images("output", 2 * outputs[:1] - 1)
    is_line = outputs.shape[1] == 1
    curve = to_json(outputs[0, 0]) if is_line else None
    maps = [_images("response", _each_scaled(A)) for A in thinned]
    if data.task == "binary":  # coloured by its answer, like the surface
        maps[-1] = _images("response", 2 * thinned[-1] - 1)
    return Pictures(maps, surface, curve, _confusion(inspection))


def _over(plane: Plane, inspection: Inspection, side: int) -> list[Array]:
    """Each layer's first units, and then all outputs, at the middle of every pixel."""
    middles = (np.arange(side) + 0.5) / side
    axes = [low + (high - low) * middles for low, high in zip(plane.low, plane.high, strict=True)]
    grid = np.meshgrid(axes[0], *(axis[::-1] for axis in axes[1:]))
    inputs = plane.inputs_at(np.column_stack([axis.ravel() for axis in grid]))
    parts = [  # copied, since a view would hold on to its whole layer
        [*(A[:MOST_MAPS].copy() for A in run.A), run.outputs[:127].copy()]
        for _, run in forward_in_parts(inspection.network, inputs)
    ]
    layers = (np.concatenate(layer, 1) for layer in zip(*parts, strict=True))
    return [A.reshape(len(A), -1, side) for A in layers]


def _map_from_samples(inspection: Inspection, l: int) -> Images:
    A, side = inspection.watched.A[l][:MOST_MAPS], inspection.data.image_side
    if side and l == 1:
        W = inspection.network.W[1][:MOST_WEIGHT_IMAGES]
        return _images("weights", _each_scaled(W.reshape(-1, side, side)))
    if side and l:  # the pixels that are bright, more than usual, when this unit is high
        average = (A - A.mean(1, keepdims=True)) @ inspection.watched.A[0].T
        return _images("average", _each_scaled(average.reshape(-1, side, side)))
    if side:
        return _images(
            "average", _each_scaled(inspection.watched.A[0].mean(1).reshape(1, side, side))
        )
    # The mean response to each class or, for a quantity, to each fifth from low to high.
    targets = watched_samples(inspection.data, inspection.network.sizes).targets
    groups = classes_of(targets.T)
    if inspection.data.task == "regression":
        groups = targets[:, 0].argsort().argsort() * 5 // len(targets)
    members = groups[:, None] == np.arange(min(int(groups.max()) + 1, MOST_CLASSES))
    return _images("by_class", _each_scaled((A @ members / members.sum(0).clip(1))[:, None]))


def _confusion(inspection: Inspection) -> list[list[int]] | None:
    data, count = inspection.data, max(2, inspection.network.sizes[-1])
    has_classes = data.task == "classes" or (data.task == "binary" and data.widths[1] == 1)
    if not has_classes or count > MOST_CLASSES:
        return None
    samples, result = (
        (data.test, inspection.test) if inspection.test else (data.train, inspection.train)
    )
    cells = count * classes_of(samples.targets.T) + classes_of(result.outputs)
    counts: list[list[int]] = np.bincount(cells, minlength=count**2).reshape(count, count).tolist()
    return counts


def _each_scaled(images: Array) -> Array:
    scaled: Array = images / np.abs(images).max((1, 2), keepdims=True).clip(1e-300)
    return scaled


def _images(shows: Shows, images: Array) -> Images:
    count, height, width = images.shape
    pixels = np.rint(127 * images.clip(-1, 1)).astype(np.int8)
    return Images(shows, count, width, height, b64encode(pixels.tobytes()).decode())
