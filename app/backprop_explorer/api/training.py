"""Endpoints for training, and for the data that it needs."""

from typing import Annotated, Self

import numpy as np
from pydantic import Field, model_validator

from backprop_explorer.api import costs
from backprop_explorer.api.examples import EXPERIMENT, XOR, example
from backprop_explorer.api.routing import Say, api_router
from backprop_explorer.effort import spend
from backprop_explorer.experiments.experiment import Experiment
from backprop_explorer.experiments.networks import NetworkSpec
from backprop_explorer.experiments.serialising import to_json
from backprop_explorer.experiments.sources import DataSpec
from backprop_explorer.experiments.validation import Matrix, Model
from backprop_explorer.messages.errors import InputError
from backprop_explorer.training import setup
from backprop_explorer.training.prediction import NewRows, Prediction, outputs_of, predict_rows
from backprop_explorer.training.race import Race, RacePlan, RaceState, next_heat, race
from backprop_explorer.training.slices import Trained, TrainOptions, frames, train

router = api_router("Training")

IRIS = {"data": {"name": "iris"}}
PREDICTION = {"network": EXPERIMENT["network"], "inputs": [[0.05, 0.1]]}


class TrainRequest(TrainOptions, Experiment):
    pass


class FramesRequest(TrainRequest):
    frames: Annotated[int, Field(ge=1, le=10)]


class RaceRequest(RacePlan):
    experiment: Experiment
    """Its network is a recipe, whose seed is the first of `seeds`."""
    state: RaceState | None = None
    """From the last answer, until one is `finished`."""


class PredictRequest(Model):
    network: NetworkSpec | None = None
    inputs: Matrix | None = None
    """With `network`: one row for each sample, as the network takes it."""
    experiment: Experiment | None = None
    rows: NewRows | None = None
    """With an `experiment` whose data is a table: each by column name, in the table's units."""

    @model_validator(mode="after")
    def _is_one_form(self) -> Self:
        given = {name for name, value in self.as_dict().items() if value is not None}
        if given not in ({"network", "inputs"}, {"experiment", "rows"}):
            raise InputError("predict_form")
        return self


class DescribeRequest(Model):
    data: DataSpec


class FitRequest(DescribeRequest):
    experiment: Experiment | None = None
    """Its hidden layers and settings are kept. Left out, they are ones that suit the data."""


@router.post("/train")
async def train_a_slice(
    body: Annotated[TrainRequest, example(XOR | {"steps": 500})], say: Say
) -> Trained:
    """Up to `steps` updates. Send the answer's `network` and `state` back to go on."""
    spend(costs.of_a_slice(body, body))
    return train(body, body, say)


@router.post("/train/frames")
async def train_in_frames(
    body: Annotated[FramesRequest, example(XOR | {"steps": 500, "frames": 2})], say: Say
) -> list[Trained]:
    """The same steps as consecutive slices, for a moving picture at one request."""
    spend(
        costs.of_a_slice(body, body)
        + body.frames * costs.of_a_slice(body, body.model_copy(update={"steps": 0}))
    )
    return frames(body, body, body.frames, say)


@router.post("/race")
async def race_a_slice(body: Annotated[RaceRequest, example({"experiment": XOR})]) -> Race:
    """Several values of one setting, over several seeds. Send `state` back until `finished`."""
    spend(costs.of_a_heat(next_heat(body.experiment, body, body.state), body.seeds))
    return race(body.experiment, body, body.state)


@router.post("/predict")
async def predict(body: Annotated[PredictRequest, example(PREDICTION)], say: Say) -> Prediction:
    """The forward pass alone: on `inputs` as they are, or on new `rows` of a table."""
    if body.experiment and body.rows:
        spend(costs.of_predictions(body.experiment.network, len(body.rows)))
        return predict_rows(body.experiment, body.rows, say)
    assert body.network
    inputs = np.asarray(body.inputs)
    spend(costs.of_predictions(body.network, len(inputs)))
    return Prediction(to_json(outputs_of(body.network.built, inputs)))


@router.get("/data/sets")
async def list_sets(say: Say) -> list[setup.BuiltinSet]:
    """The built-in data, and the options that each set reads."""
    return setup.builtin_sets(say)


@router.post("/data/describe")
async def describe_data(
    body: Annotated[DescribeRequest, example(IRIS)], say: Say
) -> setup.Description:
    """A set's task, sizes, names and samples."""
    spend(
        costs.of_samples(body.data.loaded, 2 * setup.MOST_POINTS if body.data.loaded.plane else 20)
    )
    return setup.describe(body.data.loaded.named_in(say))


@router.post("/data/fit")
async def fit_to_data(body: Annotated[FitRequest, example(IRIS)]) -> Experiment:
    """An experiment whose input layer, output layer and loss fit the data."""
    return setup.fit(body.data, body.experiment)
