"""Endpoints for training, and for the data that it needs."""

from typing import Annotated

from backprop_explorer.teaching.experiment import Experiment
from backprop_explorer.teaching.training import Trained, TrainRequest, setup, train
from backprop_explorer.teaching.training.prediction import Prediction, PredictRequest, prediction
from backprop_explorer.teaching.training.race import Race, RaceRequest, race
from backprop_explorer.web.examples import EXPERIMENT, XOR, example
from backprop_explorer.web.routing import Say, api_router

router = api_router("Training")

IRIS = {"data": {"name": "iris"}}
PREDICTION = {"network": EXPERIMENT["network"], "inputs": [[0.05, 0.1]]}


@router.post("/train")
async def train_a_slice(
    body: Annotated[TrainRequest, example(XOR | {"steps": 500})], say: Say
) -> Trained:
    """Up to `steps` updates. Send the answer's `network` and `state` back to go on."""
    return train(body, say)


@router.post("/race")
async def race_a_slice(body: Annotated[RaceRequest, example({"experiment": XOR})]) -> Race:
    """Several values of one setting, over several seeds. Send `state` back until `finished`."""
    return race(body)


@router.post("/predict")
async def predict(body: Annotated[PredictRequest, example(PREDICTION)]) -> Prediction:
    """The forward pass alone: on `inputs` as they are, or on new `rows` of a table."""
    return prediction(body)


@router.get("/data/sets")
async def list_sets(say: Say) -> list[setup.BuiltinSet]:
    """The built-in data, and the options that each set reads."""
    return setup.builtin_sets(say)


@router.post("/data/describe")
async def describe_data(body: Annotated[setup.DescribeRequest, example(IRIS)]) -> setup.Description:
    """A set's task, sizes, names and samples."""
    return setup.describe(body)


@router.post("/data/fit")
async def fit_to_data(body: Annotated[setup.FitRequest, example(IRIS)]) -> Experiment:
    """An experiment whose input layer, output layer and loss fit the data."""
    return setup.fit(body)
