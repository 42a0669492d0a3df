"""Any network or graph as a problem."""

import random
from collections import Counter
from itertools import product

import numpy as np
import pytest

from backprop_explorer.course.practice.marking import marked
from backprop_explorer.course.practice.network_subject import TURNS
from backprop_explorer.course.practice.own import vague_blanks
from backprop_explorer.course.practice.problems import problem
from backprop_explorer.course.practice.requests import ProblemRequest
from backprop_explorer.engine.operations.activations import ACTIVATIONS
from backprop_explorer.engine.operations.losses import LOSSES
from backprop_explorer.engine.optimizers import OPTIMIZERS
from backprop_explorer.engine.rules import RULES
from backprop_explorer.graphs.computation import Computation
from backprop_explorer.graphs.examples import examples
from backprop_explorer.graphs.notation.pen import Cell
from backprop_explorer.messages.catalogues import CATALOGUES, Translator
from backprop_explorer.messages.errors import InputError
from backprop_explorer.notation.quantities import QUANTITY_KINDS
from support.experiments import HIDDEN, OUTPUTS, preset, random_experiment
from support.on_paper import Student
from support.programs import random_program

SAY = Translator()
MAZUR = {"experiment": preset("mazur"), "notation": "da"}


def random_network(seed, chance):
    rule = chance.choice(["gradient"] * 4 + [*RULES])
    settings = {"rule": rule, "optimizer": chance.choice(["sgd"] * 3 + [*OPTIMIZERS])}
    settings |= {"l2": chance.choice([0, 0, 0.1]), "l1": chance.choice([0, 0, 0, 0.05])}
    settings |= {"reduction": chance.choice(["mean", "sum"]), "learning_rate": 0.5}
    experiment = random_experiment(seed, chance.choice(HIDDEN), *chance.choice(OUTPUTS), **settings)
    sizes = [len(experiment["data"]["inputs"][0])]
    sizes += [len(layer["weights"]) for layer in experiment["network"]["layers"]]
    notation = chance.choice(["da", "delta", "error"]) if rule == "gradient" else "error"
    absent = ["da", "da_parts"] if notation == "error" else ["error", "flows"]
    absent += ["shares", "row_sum"] * ("ratio" not in rule) + ["moment"] * (
        settings["optimizer"] == "sgd"
    )
    absent += ["exp_sum", "new_exp_sum"]
    kinds = [what for what in TURNS if what not in absent] + ["z", "a", "dz", "dw"] * 3
    blanks = set()
    for what in chance.choices(kinds, k=8):
        l, samples = chance.randrange(1, len(sizes)), len(experiment["data"]["inputs"])
        counts = {"k": sizes[l], "j": sizes[l - 1], "p": sizes[l - 1], "s": samples, "i": 1}
        at = [chance.randrange(counts[x]) if x != "l" else l for x in QUANTITY_KINDS[what].axes]
        blanks.add(":".join(map(str, (what, *at))))
    return {"experiment": experiment, "blanks": sorted(blanks), "notation": notation}


def random_graph(seed, chance):
    graph = Computation(program=random_program(seed, length=9))
    program = graph.parsed
    cells = [("value", x) for x in program.nodes if x.function and not x.is_pinned]
    cells += [("gradient", x) for x in program.nodes if program.uses[x.number]]
    blanks = {str(Cell(*c, chance.randrange(c[1].size))) for c in chance.choices(cells, k=6)}
    return {"graph": graph, "blanks": sorted(blanks)}


@pytest.mark.parametrize("draw", [random_network, random_graph])
def test_work_at_the_stated_precision_is_accepted_and_one_slip_costs_one_mark(draw):
    seen = Counter()
    for seed in range(110):
        chance = random.Random(seed)
        options = {"decimals": chance.choice([None, 3, 4, 5]), "varied": seed % 4 == 0}
        options |= {"given": chance.choice(["earlier", "start"]), "seed": seed}
        request = ProblemRequest.read(draw(seed, chance) | options)
        try:
            solved = request.solved()
        except InputError as error:
            seen[error.code] += 1
            continue
        asked = problem(solved, request, seed, SAY)
        honest = Student(asked).answers()
        marks = marked(solved, honest, SAY).marks
        assert {mark.verdict for mark in marks} == {"right"}, (seed, marks)
        seen["accepted"] += 1

        first = min(asked.blanks, key=lambda blank: blank.turn)
        slip = max(4 * first.tolerance, 0.05 * abs(honest[first.label]), 0.02)
        try:
            answers = Student(asked, {first.quantity: slip}).answers()
        except (ValueError, TypeError, ZeroDivisionError):  # it led them to ln of a negative number
            continue
        result = marked(solved, answers, SAY)
        assert result.score == result.total - 1, (seed, result)
        seen["slipped"] += 1
        seen["carried"] += any(mark.verdict == "carried" for mark in result.marks)

        # Nor is everything after a slip let through.
        last = max(asked.blanks, key=lambda blank: blank.turn)
        if asked.blanks.index(last) not in vague_blanks(solved) and last is not first:
            answers[last.label] += 0.5 * abs(answers[last.label]) + 50 * last.tolerance
            assert marked(solved, answers, SAY).score == result.total - 2, seed
    print(seen)
    assert seen["slipped"] >= 100
    assert seen["carried"] >= 25


def test_the_published_example_as_a_problem(api):
    body = MAZUR | {"blanks": ["a:2:0:0", "dz:2:0:0", "dw:2:0:0", "new_weights:2:0:0"]}
    asked = api("practice/problem", body, decimals=4)
    given = {x["quantity"]: x["text"] for x in asked["given"]}
    assert (given["z:2:0:0"], given["a:1:0:0"], given["learning_rate"]) == (
        "1.1059",
        "0.5933",
        "0.5",
    )
    assert not any(q.startswith(("da:", "slope:")) for q in given)
    assert max(blank["tolerance"] for blank in asked["blanks"]) <= 0.0003

    def verdicts(*answers):
        marks = api(
            "practice/mark", body, decimals=4, answers=dict(zip("abcd", answers, strict=True))
        )
        return [mark["mistakes"] or mark["verdict"] for mark in marks["marks"]]

    assert verdicts(0.7514, 0.1385, 0.0822, 0.3589) == ["right"] * 4
    # By hand from a = 0.7: 0.69 × 0.21, × 0.5933, and 0.4 − 0.5 × that.
    assert verdicts(0.7, 0.1449, 0.086, 0.357) == ["wrong", "carried", "carried", "carried"]
    assert verdicts(0.7514, 0.7414, 0.4399, 0.1801) == ["right", ["no_slope"], "carried", "carried"]
    assert verdicts(0.7514, 0.1385, 0.0822, 0.4411)[3] == ["update_sign"]
    assert verdicts(0, 0, 0, 0) == ["wrong"] * 4


def test_a_mistake_is_named_from_the_numbers_that_are_given(api):
    body = MAZUR | {"blanks": ["z:2:0:0"], "answers": {"a": 0.506}}
    assert api("practice/mark", body)["marks"][0]["mistakes"] == ["no_bias"]
    fork = {"graph": {"program": "a = 5\nb = 3\nc = a * b\nd = b + 1\ne = c * d"}}
    marks = api("practice/mark", fork, blanks=["gradient:b"], answers={"a": 15})["marks"]
    assert marks[0]["mistakes"] == ["fork_overwritten"]


def test_a_mistake_in_the_middle_of_a_deep_network_is_named(api):
    experiment = random_experiment(
        1, "tanh", "tanh", "half_squared_error", sizes=[2, 2, 2, 2], samples=1
    )
    layers = api("trace", experiment)["layers"]
    body = {"experiment": experiment, "notation": "da", "decimals": 5}
    row, dz = layers[2]["weights"][0], layers[2]["dz"]
    for blank, answer, mistake in [
        ("dz:1:0", layers[1]["da"][0][0], "no_slope"),
        ("da:1:0", row[0] * dz[0][0] + row[1] * dz[1][0], "no_transpose"),
    ]:
        marks = api("practice/mark", body, blanks=[blank], answers={"a": answer})["marks"]
        assert marks[0]["mistakes"] == [mistake]


def test_each_student_gets_other_numbers_that_are_fit_for_hand_calculation():
    body = MAZUR | {"blanks": ["a:1:0:0", "dw:1:0:0"], "varied": True, "given": "start"}
    sheets = [ProblemRequest.read(body | {"seed": seed}).solved() for seed in range(30)]
    given = np.array([[one.subject.value(q) for q in one.given] for one in sheets])
    assert len({row.tobytes() for row in given}) == 30
    assert np.allclose(given, given.round(1))


def test_every_graph_example_can_be_a_problem_that_leads_to_its_steps(api):
    for example in examples(SAY):
        program = example.graph.parsed
        last = next(x for x in reversed(program.nodes) if x.function)
        into = next(x for _, x in last.senders())
        blanks = [str(Cell("value", last)), str(Cell("gradient", into))]
        graph = example.graph.model_dump()
        for blank in api("practice/problem", {"graph": graph, "blanks": blanks})["blanks"]:
            timeline = api("graph/trace", graph, inside=blank["inside"])["picture"]["timeline"]
            assert blank["step"] in [step["id"] for step in timeline], example.title


def test_one_number_of_a_large_network_shows_only_what_it_needs(api):
    experiment = {
        "network": {"sizes": [64, 32, 10]},
        "data": {"inputs": [[0.5] * 64], "targets": [[0] * 10]},
    }
    asked = api("practice/problem", {"experiment": experiment, "blanks": ["dw:1:3:5"]})
    assert [x["quantity"] for x in asked["given"]] == ["a:0:5:0", "dz:1:3:0"]


@pytest.mark.parametrize(
    ("changes", "code"),
    [
        ({"blanks": ["weights:1:0:0"]}, "blank_is_given"),
        ({"blanks": ["z:1:0", "z:1:0:0"]}, "blank_twice"),
        ({"blanks": ["z:3:0:0"]}, "no_such_layer"),
        ({"blanks": []}, "problem_form"),
        ({"kind": "ratio"}, "problem_form"),
        (
            {"experiment": preset("mazur", rule="ratio"), "blanks": ["da:1:0:0"]},
            "blank_of_other_rule",
        ),
        (
            {
                "experiment": {
                    "network": {"sizes": [900, 900, 1]},
                    "data": {"inputs": [[1] * 900], "targets": [[0]]},
                },
                "given": "start",
            },
            "problem_too_large",
        ),
    ],
)
def test_what_cannot_be_a_problem_is_refused_by_its_cause(client, changes, code):
    reply = client.post("/api/practice/problem", json=MAZUR | {"blanks": ["loss"]} | changes)
    assert reply.json()["code"] == code


def test_a_problem_can_state_every_part_of_the_engine():
    for name, catalogue in product(
        [*ACTIVATIONS, *LOSSES, *RULES, *OPTIMIZERS], CATALOGUES.values()
    ):
        assert f"fact.{name}" in catalogue


def on_a_graph(api, program, blanks, *answers):
    body = {"graph": {"program": program}, "blanks": [f"value:{name}" for name in blanks]}
    marks = api("practice/mark", body, answers=dict(zip("abc", answers, strict=False)))["marks"]
    return [mark["verdict"] for mark in marks]


def test_neither_a_sheet_of_next_to_nothing_nor_a_pole_earns_marks(api):
    for kind in ("graph", "fork", "hidden", "output"):
        answers = dict.fromkeys("abcdef", 0.0001)
        assert api("practice/mark", {"kind": kind, "seed": 1, "answers": answers})["score"] == 0
    assert on_a_graph(api, "x = 2\nq = x + 1\nr = 1 / q", "qr", 0, 123) == ["wrong", "wrong"]
    unrelated = "x = 2\np = x * 3\nz = x - 1\na = relu(z)"
    assert on_a_graph(api, unrelated, "pza", 0, -1, 0) == ["wrong", "wrong", "carried"]


@pytest.mark.parametrize(
    "call",
    [
        "x * 0.0625",
        "x * (1/3)",
        "var(x, axis=0, ddof=1)",
        "softmax(x, axis=0)",
        "conv2d(x, x, stride=(2, 2), padding=(1, 1))",
        "max_pool2d(x, size=(1, 2), stride=(1, 1))",
        "leaky_relu(x, leak=0.2)",
        "stack([x, x, x, x, x], 0)",
    ],
)
def test_an_operation_is_printed_with_all_that_decides_its_result(call):
    graph = Computation(program=f"x = [[1, 2], [-3, 5]]\nf = {call.replace('leak=', '')}")
    request = ProblemRequest(graph=graph, blanks=[str(Cell("value", graph.parsed.output))])
    assert problem(request.solved(), request, 0, SAY).operations[-1].code == call


def test_no_student_gets_a_sum_that_is_0_only_on_paper():
    layers = [
        {"weights": [[0.5, -0.2], [0.2, 0.7]], "biases": [0.1, 0.1], "activation": "relu"},
        {"weights": [[0.4, 0.6]], "biases": [0.1], "activation": "identity"},
    ]
    experiment = {"network": {"layers": layers}, "data": {"inputs": [[1, 1]], "targets": [[1]]}}
    own = {"experiment": experiment, "blanks": ["dz:1:0:0"], "given": "start", "varied": True}
    request = ProblemRequest.read(own)
    for seed in range(120):
        solved = request.solved_for(seed)
        assert (
            marked(solved, Student(problem(solved, request, seed, SAY)).answers(), SAY).score == 1
        )


def test_a_blank_is_not_given_away_by_its_twin(api):
    for blank in ("loss", "db:2:0"):
        answer = api("practice/mark", MAZUR, blanks=[blank], answers={})["marks"][0]["answer"]
        assert answer not in [
            x["text"] for x in api("practice/problem", MAZUR, blanks=[blank])["given"]
        ]


def test_layers_with_the_same_weights_are_marked(api):
    layers = [{"weights": [[1] * n] * m, "activation": "sigmoid"} for m, n in ((3, 2), (2, 3))]
    experiment = {"network": {"layers": layers}, "data": {"inputs": [[1, 2]], "targets": [[0, 1]]}}
    assert (
        api("practice/mark", {"experiment": experiment, "blanks": ["dz:2:0"], "answers": {"a": 5}})[
            "score"
        ]
        == 0
    )
