"""What a program may say, how mistakes are pointed out, and that nothing in it is executed."""

import ast
import random
import re
import subprocess
import sys

import numpy as np
import pytest
from pytest import approx  # noqa: PT013

import backprop_explorer as bp
from backprop_explorer.exchange.graph_exports import WRITERS
from backprop_explorer.graphs.examples import EXAMPLES, example_named
from backprop_explorer.graphs.reading.functions import FUNCTIONS, OTHER_KEYWORDS, OTHER_NAMES
from backprop_explorer.graphs.report import GraphOptions, graph_report
from backprop_explorer.messages.catalogues import Translator

MICROGRAD = """
from micrograd.engine import Value
a = Value(-4.0, label='a'); b = Value(2.0)
c = a + b
d = a * b + b**3
c += c + 1
c += 1 + c + (-a)
d += d * 2 + (b + a).relu()
d += 3 * d + (b - a).relu()
e = c - d; e.label = 'e'
f = e**2
g = f / 2.0
g += 10.0 / f
print(f'{g.data:.4f}')
g.backward()
a.grad
"""
PYTORCH = """
    import torch.nn.functional as F
    x = torch.tensor([[1., 2.]], requires_grad=False, dtype=torch.float32)
    W = torch.tensor([[1., 0.], [2., -1.]], requires_grad=True)
    z = x.mm(W.t())
    loss = F.log_softmax(z, dim=1).sum(dim=1, keepdim=True).mean() + z.max(1) * 0
    loss.backward()
"""


def test_pasted_micrograd_gives_the_figures_that_its_readme_prints():
    graph = bp.graph(MICROGRAD)
    found = graph.values["g"], graph.gradients["a"], graph.gradients["b"]
    assert found == approx((24.7041, 138.8338, 645.5773), abs=5e-5)


def test_pasted_pytorch_is_read_with_its_indentation():
    graph = bp.graph(PYTORCH)
    assert graph.gradients["z"] == approx(1 - 2 * np.array([[np.e, 1]]) / (np.e + 1))
    assert graph.descend().values["x"].tolist() == [[1, 2]]


@pytest.mark.parametrize(
    ("program", "gradients"),
    [
        ("\ufeffα = 2\r\n속도 = 3\r\ny = α × 속도 − α", {"α": 2, "속도": 2}),
        (">>> x = -3\n>>> x ** 2", {"x": -6}),
        ("x = 2\nunused = 5\ny = x * x", {"x": 4, "unused": 0}),
        ("x = 2\nx = x * x\ny = 3 * x", {"x": 3}),
        ("x = [1, 2]\ny = x[[0, 0, 1]]", {"x": [2, 1]}),
        ("x = [1, 2]\ny = x * x\ny.backward([1, 10])", {"x": [2, 40]}),
        ("x = [3, 3, 1]\ny = max(x)", {"x": [0.5, 0.5, 0]}),
        ("x = [-1, 0, 1]\ny = max(x, 0) + abs(x) + relu(x)", {"x": [-1, 0.5, 3]}),
        ("x = [[1, 5], [4, 2]]\ny = np.max(x, 0)", {"x": [[0, 1], [1, 0]]}),
        ("x = -3\np = const(2)\ny = x ** p", {"x": -6}),
        ("a, b = 2, 3\ndef f(u, v=4):\n    return u * v, u\np, q = f(a)\ny = p * q * b", {"a": 48}),
        ("n = 3\nx = 2\ny = 1\nfor t in range(n):\n    y *= x + t", {"x": 26, "n": 0}),
        ("x = [1, 2]\nhs = []\nfor v in x:\n    hs.append(v * v)\ny = sum(hs)", {"x": [2, 4]}),
        ("z = [[0, 0]]\nhot = [[0, 1]]\nL = cross_entropy(z, hot)", {"z": [[0.5, -0.5]]}),
        ("S = ones(2, 2)\ny = S.masked_fill(tril(ones(2, 2)) == 0, -1e9)", {"S": [[1, 0], [1, 1]]}),
        ("x = [[1, 5], [4, 2]]\nd = 1\ny = x.max(d, True)", {"x": [[0, 1], [1, 0]], "d": 0}),
        ("x = [-1, 2]\ny = torch.max(x, torch.tensor(0.))", {"x": [0, 1]}),
        ("x = [[1, 5], [4, 2]]\ny, where = torch.max(x, dim=1)", {"x": [[0, 1], [1, 0]]}),
        ("x = [[1, 5], [4, 2]]\ny = x.max(dim=1)[0] + x.max(0).values", {"x": [[0, 2], [2, 0]]}),
        ("x = 2\nloss = x * x\nloss.backward()\nlr = 0.1\nx.data", {"x": 4}),
        ("a = 2\nxs = [a] + [a * a]\nxs += [1] * 2\ny = mean(xs)", {"a": 1.25}),
        ("x = [1, 2]\nhs = [zeros(2)]\nhs.append(hs[-1] + x)\ny = hs[-1]", {"x": [1, 1]}),
        ("w = 2\nx = 3\ndef f(k=w):\n    return x * k\nw = w * 10\ny = f()", {"x": 2}),
        ("m = tril(ones(2, 2))\nx = ones(2, 2)\ny = where(m == 1, x, 0)", {"x": [[1, 0], [1, 1]]}),
        ("```python\nx = [5, 6]\ny = x[torch.tensor([1], dtype=torch.long)]\n```", {"x": [0, 1]}),
        ("x = [1, 2]\nW = [[1, 1]]\ny = F.mse_loss(F.linear(x, W), [1])", {"W": [[4, 8]]}),
        ("z = [0, 0]\ny = F.binary_cross_entropy_with_logits(z, [1, 0])", {"z": [-0.25, 0.25]}),
        ("x = 0\ny = sqrt(x)\nz = x + 1", {"x": 1, "y": 0}),
        ("x = 1\ny = " + " + ".join("x" * 2000), {"x": 2000}),
    ],
    ids=lambda value: ascii(value)[:30],
)
def test_the_language(program, gradients):
    found = bp.graph(program).gradients
    assert {name: np.asarray(found[name]).tolist() for name in gradients} == gradients


def test_descent_leaves_alone_sizes_labels_and_the_start_of_a_total():
    program = "d = 2\nW = randn(d, d) / sqrt(d)\ny = [0, 1]\ns = 0\ns += cross_entropy(W / d, y)"
    assert [leaf.name for leaf in bp.graph(program).computation.parsed.leaves] == ["W"]


@pytest.mark.parametrize(
    ("program", "leaves"),
    [
        ("x = 0\nx = x + 1\ny = (x - 3) ** 2", ["x"]),
        ("b = 1\nW = zeros(2, 2)\nW = W.T\ny = W + b", ["b", "W"]),
        ("x = 1\nw = 2\nx.requires_grad = False\ny = w * x", ["w"]),
        ("x = torch.ones(2)\nw = torch.ones(2, requires_grad=True)\ny = w @ x", ["w"]),
    ],
)
def test_what_descent_moves(program, leaves):
    assert [leaf.name for leaf in bp.graph(program).computation.parsed.leaves] == leaves


def test_an_edit_leaves_other_drawn_numbers_alone():
    before = bp.graph("a, b = randn(2), randn(2)\ny = a @ b")
    assert (before.edited("value:a:0", 1).values["b"] == before.values["b"]).all()


def test_drawn_numbers_do_not_change_with_other_lines():
    first, longer = bp.graph("W = randn(3)"), bp.graph("U = randn(2)\nW = randn(3)")
    assert (first.values["W"] == longer.values["W"]).all()
    assert (first.values["W"] != bp.graph("np.random.seed(1)\nW = randn(3)").values["W"]).all()


@pytest.mark.parametrize(
    ("line", "marked", "words"),
    [
        ("y = x ^ 2", "x ^ 2", "**"),
        ("y = x²", "²", "**"),
        ("y = 1 + 2x", "2x", "2 * x"),
        ("y = x(x + 1)", "x(x + 1)", "2 * x"),
        ("속 = x * 값", "값", "값 has no value"),
        ("y = W @ [1, 2]", "W @ [1, 2]", "2×3 and 2 "),
        ("y = W + [1, 2]", "W + [1, 2]", "2×3 and 2 "),
        ("y = W[2]", "W[2]", "2×3"),
        ("y = W[[0, 5]]", "W[[0, 5]]", "2×3"),
        ("y = sum(W, axis=2)", "2", "has 2"),
        ("y = sigmod(x)", "sigmod", "sigmoid"),
        ("y = softmax(W, 1, 2)", "softmax(W, 1, 2)", "softmax(x, axis=…)"),
        ("y = (x + 1", "(", "no partner"),
        ("y = x +", "+", "must follow"),
        ("y = [[1, 2], [3]]", "[[1, 2], [3]]", "equally long"),
        ("y = where(x > 0, x, 0)", "x > 0", "relu"),
        ("y = x if x else 0", "x if x else 0", "maximum"),
        ("y = W[const([5, 0]) > 1]", "const([5, 0]) > 1", "where"),
        ("y = W[np.array([True, False])]", "np.array([True, False])", "where"),
        ("y = torch.var(W, False)", "False", "True"),
        ("y = W.max(1)[0]", "W.max(1)[0]", ".values"),
        ("y = np.array([1.7], dtype=int)", "np.array([1.7], dtype=int)", "whole"),
        ("W[0] = x", "W[0]", "stack"),
        ("y = cross_entropy(W, [0, 3])", "[0, 3]", "0 to 2"),
        ("y = log(x + 2)", "log(x + 2)", "y = log(v₁) is not a finite number at v₁ = 0"),
        ("y = 1 / (x + 2)", "1 / (x + 2)", "v₁ = 0"),
        ("y = sqrt(x + 2)", "sqrt(x + 2)", "gradient back through y = sqrt(v₁)"),
        ("y = x ** x", "x ** x", "const"),
        ("y = __import__('os').getcwd()", "__import__('os').getcwd", "no function"),
    ],
)
def test_a_mistake_is_named_where_it_stands(client, line, marked, words):
    response = client.post("/api/graph/trace", json={"program": f"x = -2\nW = ones(2, 3)\n{line}"})
    (_, row, start, end), message = response.json()["where"], response.json()["message"]
    assert (response.status_code, row, line[start - 1 : end - 1]) == (422, 3, marked)
    assert message.startswith(f"Line 3, column {start}: ")
    assert words in message


def test_a_result_that_is_not_the_output_is_pointed_out(api):
    steps = api("graph/trace", {"program": "x = 2\nf = x * x\ndx = 2 * x"})["picture"]["timeline"]
    assert steps[0]["notes"][0].startswith("The output is dx, since it comes last, and so f will")


def test_what_came_before_a_fault_can_be_asked_for(api):
    answer = api("graph/trace", {"program": "x = 2\nu = x - 2\ny = log(u)\nz = y", "partial": True})
    assert (answer["values"], answer["gradients"]) == ({"x": 2, "u": 0}, {})
    assert [step["kind"] for step in answer["picture"]["timeline"]] == [
        "inputs",
        "forward",
        "fault",
    ]
    answer = api("graph/trace", {"program": "x = 0\nu = sqrt(x)\ny = 3 * u", "partial": True})
    assert (answer["gradients"], answer["fault"]["code"]) == ({"u": 3, "y": 1}, "graph_gradient")


@pytest.mark.parametrize(
    ("program", "quantity", "expected"),
    [
        ("α = -2  # α\ny = α", "value:α", "α = 0.25  # α\ny = α"),
        (
            "W = np.array([[1, 2],\n  [3, 4]])",
            "value:W:1:0",
            "W = np.array([[1, 2],\n  [0.25, 4]])",
        ),
        ("b = const(zeros(2))", "value:b:1", "b = const([0, 0.25])"),
        (
            "  x = [1, 2]\n  y = x\n",
            "gradient:y:1",
            "  x = [1, 2]\n  y = x\n  x.backward([1, 0.25])",
        ),
    ],
)
def test_an_edit_rewrites_only_that_number(api, program, quantity, expected):
    change = {"graph": {"program": program}, "edit": {"quantity": quantity, "value": "1/4"}}
    assert api("graph/edit", change)["program"] == expected


def test_an_edit_keeps_the_other_leaves_where_descent_has_brought_them():
    moved = bp.graph("x = 1\ny = 2\nf = x * y").descend()
    assert moved.edited("value:x", 5).program == "x = 5\ny = 1.99\nf = x * y"


def test_ten_thousand_operations_and_a_million_numbers_are_within_the_limits(api):
    long = api(
        "graph/trace", {"program": "x = 1\nfor t in range(12000):\n    x = x * 1.0001\ny = x"}
    )
    assert (long["operations"], len(long["picture"]["nodes"]) < 20) == (12000, True)
    assert long["picture"]["sizes"][0]["sizes"][0] == approx(1.0001**12000)
    lines = "x0 = 1\n" + "\n".join(f"x{i + 1} = x{i} + x0" for i in range(10_000))
    assert api("graph/trace", {"program": lines})["gradients"]["x0"] == 10_001
    wide = bp.graph("W = randn(1000, 1000)\nx = randn(1000)\ny = sum(tanh(W) @ x)")
    assert wide.explain("gradient:W:999:5").check.verdict in ("agrees", "unmeasurable")


TOO_MUCH = {
    "x = 1\nfor t in range(10**9):\n    x = x + 1": "program_too_many_turns",
    "x = 9**9**9": "program_not_finite",
    "x = " + "9" * 5000: "program_syntax",
    "x = randn(10**6, 10**6)": "program_too_many_numbers",
    "x = ones(10**5, 1)\ny = x + x.T": "program_too_many_numbers",
    "x = ones(10**5, 9)\ny = x.T[zeros(10**6)]": "program_too_many_numbers",
    "x = ones(9, 9)\ny = conv2d(x, x, 1, 10**9)": "program_too_many_numbers",
    "for a in range(9999):\n for b in range(9999):\n  pass": "program_too_many_turns",
    "x = 1\nfor a in range(999):\n for b in range(999):\n  x = x * x": "program_too_many_turns",
    "x = 1\nfor a in range(99):\n x = [x, x]\ny = x + 1": "program_too_many_axes",
    "x = (1,)\nfor a in range(99):\n x = (x, x)\ny = x + 1": "program_too_many_axes",
    "x = []\nx.append(x)\ny = x + 1": "program_too_nested",
    "x = " + "(" * 5000 + "1" + ")" * 5000: "program_too_nested",
    "x = " + "-" * 100_000 + "1": "program_too_nested",
    "x = 1\ny = x" + ".T" * 900: "program_too_nested",
    "def f(x):\n    return g(x)\ndef g(x):\n    return f(x)\ny = f(1)": "program_recursion",
    "x = [" + "1," * 300_000 + "]": "program_too_long",
    "x = ones(1000, 1000)\nfor t in range(9000):\n    y = x[0, 0]": "program_too_costly",
}


def test_too_much_is_refused_under_a_1_gb_cap():
    script = """
import ast, resource, sys
import backprop_explorer as bp
bp.graph("x = 1")
resource.setrlimit(resource.RLIMIT_AS, (2**30, 2**30))
for program in ast.literal_eval(sys.stdin.read()):
    try:
        print(bp.graph(program))
    except bp.InputError as error:
        print(error.code)
"""
    command, one_thread = [sys.executable, "-c", script], {"OPENBLAS_NUM_THREADS": "1"}
    done = subprocess.run(
        command, input=repr([*TOO_MUCH]), capture_output=True, text=True, env=one_thread, timeout=60
    )
    assert done.stdout.split() == [*TOO_MUCH.values()], done.stderr[-2000:]


KEYWORDS = [*OTHER_KEYWORDS, "axis", "shape", "bias", "requires_grad"]
SIGNS = "+ - * / ** @ // % ^ == < = += , : ( ) [ ] . .T .mT .shape ... None True 'a' lambda # α"
ATOMS = "0 1 -1 2 3 0.5 1e308 1e-320 [] () [0] [[1,2]] (1,2) x W h t for in def return *x **x"
VALUES = "s v M T4 n 0 1 -1 2 0.5 (1,2) (2,-1) () [] [0,1] [v,v] [s,1] None f range(2) v.shape"
WORDS = [
    *(f"{name}(" for name in (*FUNCTIONS, *OTHER_NAMES, ".backward", ".append")),
    *(f"{name}=" for name in KEYWORDS),
    *f"{SIGNS} {ATOMS} __class__".split(),
    *("\n", "\n    ", "\0", "\ud800", "\\"),
]
START = (
    "s = 0.5\nn = 2\nv = [1, 0]\nM = randn(2, 2)\nT4 = randn(1, 2, 3, 3)\ndef f(a):\n return a\n"
)


def mutated(chance):
    tokens = re.findall(r"\w+|\s+|.", example_named(chance.choice([*EXAMPLES])).program)
    for _ in range(chance.randint(1, 2)):
        at = chance.randrange(len(tokens))
        tokens[at : at + chance.randint(0, 1)] = chance.choices(
            WORDS + tokens, k=chance.randint(0, 2)
        )
    return "".join(tokens)


def misused(chance):
    values = VALUES.split()
    first, other = chance.choice(values[:5]), chance.choice(values)
    given = chance.choices(values, k=chance.randint(0, 3))
    keyword = [f"{chance.choice(KEYWORDS)}={other}"] * (chance.random() < 0.2)
    arguments = [first, *given, *keyword][chance.random() < 0.2 :]
    call = f"{chance.choice([*FUNCTIONS, 'f'])}({', '.join(arguments)})"
    lines = [f"y = {call}", f"y = {call}", call, f"y = s * {call}", f"y = {other} @ {first}"]
    lines += [f"y = {other}[{', '.join(given) or ':'}]", f"for a, b in {other}:\n y = a"]
    return START + chance.choice(lines)


def fuzz(seeds):
    """Gives how many of the programs were good."""
    good = 0
    for seed in seeds:
        chance = random.Random(seed)
        program = (mutated if seed % 4 == 0 else misused)(chance)
        try:
            computation = example_named("fork").changed(program=program)
            options = GraphOptions(partial=True, inside=chance.randrange(2), unfolded=seed % 3 == 0)
            picture = graph_report(computation, options, Translator("ko")).picture
            graph, drawn = bp.Graph(computation), chance.choice(picture.nodes).numbers[0]
            for what in ("value", "gradient"):
                graph.explain(f"{what}:{drawn.node}" + ":0" * len(drawn.shape))
            for form in [*WRITERS][2:]:
                text = graph.export(form)
            ast.parse(text)
            graph.descend(2).gradient_sizes()
            good += 1
        except bp.InputError as error:
            error.message(Translator("ko"))
        except Exception as error:
            raise AssertionError(f"seed {seed}: {program!r}") from error
    return good


def test_any_text_is_traced_or_refused():
    assert 100 < fuzz(range(1600)) < 1000


def test_nothing_in_a_program_is_executed_here_or_in_a_script(tmp_path):
    touch = f"open({str(tmp_path / 'touched')!r}, 'w')"
    program = f'''"""{touch}"""
import nothing_of_that_name
np = exec = print = 2  # """; {touch} #
__import__ = torch.tensor(3, dtype={touch})
dnp: {touch} = 1
y = np * __import__ + dnp
print({touch})
y.label = {touch}
'''
    for form in ("numpy", "torch"):
        script = bp.graph(program).export(form)
        assert "touched" not in script
        assert "nothing_of_that_name" not in script
    exec(bp.graph(program).export("numpy"), names := {})
    assert (names["y"], list(tmp_path.iterdir())) == (7, [])
