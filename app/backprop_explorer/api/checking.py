"""Finds the mistake in a learner's gradients. It takes numbers, and never runs their code."""

from typing import Annotated, Any

from pydantic import Field

from backprop_explorer.api.examples import example
from backprop_explorer.api.routing import Say, api_router
from backprop_explorer.course.checking.networks import check_network
from backprop_explorer.course.checking.programs import check_program
from backprop_explorer.course.checking.readings import CheckSettings
from backprop_explorer.course.checking.report import GradientReport
from backprop_explorer.course.checking.work import read_work
from backprop_explorer.data.limits import MAX_PASTED_LETTERS
from backprop_explorer.data.printouts import read_arrays
from backprop_explorer.effort import spend
from backprop_explorer.graphs.computation import Computation
from backprop_explorer.messages.errors import InputError

router = api_router("Course")

Printout = Annotated[str, Field(max_length=MAX_PASTED_LETTERS)]
Arrays = Printout | dict[str, Any] | list[Any]

LOGISTIC = {
    "parameters": {"W1": [[0.5, -1]], "b1": [[0]]},
    "X": [[2], [1]],
    "Y": [[1]],
    "grads": "dW1 = [[-2, -1]]\ndb1 = [[-0.5]]",
    "activations": ["sigmoid"],
    "loss": "binary_cross_entropy",
}


class WorkRequest(CheckSettings):
    parameters: Arrays = {}
    """By name or in a list; or their printout, which may hold X and Y too."""
    X: list[Any] | None = None
    Y: list[Any] | None = None
    program: str | None = None
    """In place of those three."""
    grads: Arrays


@router.post("/check")
async def find_a_bug(body: Annotated[WorkRequest, example(LOGISTIC)], say: Say) -> GradientReport:
    """Which of a learner's gradients are right, the first that is wrong, and its likely cause."""
    grads = _read(body.grads, "grads")
    if body.program is not None:
        return check_program(Computation(program=body.program), grads, say)
    parameters, data = _read(body.parameters, "parameters"), {"X": body.X, "Y": body.Y}
    for name, spellings in (("X", ("X", "x")), ("Y", ("Y", "y", "t", "T"))):
        if isinstance(parameters, dict) and (
            key := next((k for k in spellings if k in parameters), None)
        ):
            data[name] = parameters[key]
            parameters = {other: value for other, value in parameters.items() if other != key}
        if data[name] is None:
            raise InputError("check_no_data", (name,), name=name)
    return check_network(read_work(parameters, data["X"], data["Y"], grads), body, say)


def _read(given: Arrays, field: str) -> Any:
    if not isinstance(given, str):
        return given
    spend(2 * len(given))
    return read_arrays(given, field)
