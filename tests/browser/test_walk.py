"""A seeded random walk over all pages, on a bad connection. WALKS and WALK_LENGTH make it longer.

The state in force is what the page's link holds. After each action every control must agree with
it, and at the end undo must lead back through every earlier state.
"""

import os
from random import Random

import pytest
from playwright.sync_api import expect

from backprop_explorer.experiments.presets import preset_experiment
from backprop_explorer.messages.catalogues import Translator
from backprop_explorer.notation.numbers import format_number

say = Translator()


class Walk:
    def __init__(self, explorer, visit, seed):
        self.it, self.page, self.visit, self.random = explorer, explorer.page, visit, Random(seed)
        self.in_force, self.replaced, self.answers, self.log = {}, [], {}, []

    def click(self, name):
        button = self.page.get_by_role("button", name=name, exact=True).first
        if button.count() and button.is_enabled():
            button.click(click_count=self.random.choice([1, 1, 2]))

    def pick(self, label, options):
        menu = self.page.get_by_role("combobox", name=label, exact=True).first
        if menu.count():
            menu.select_option(label=self.random.choice(options))

    def in_settings(self, act):
        self.it.settings()
        act()
        self.page.keyboard.press("Escape")

    def type_a_weight(self):
        self.page.get_by_role("button", name="Edit", exact=True).click()
        cell = self.page.locator('input[data-q="weights:1:0:0"]')
        cell.fill(self.random.choice(["2", "-1/2", "0,3", "abc"]))
        cell.press("Enter")
        self.it.settle()
        cell.press("Escape")

    def drag_back(self):
        slider = self.page.locator(".scrubber input")
        if slider.is_enabled():
            slider.fill(str(self.random.randint(0, int(slider.get_attribute("max")))))

    def run_a_little(self):
        self.page.get_by_role("button", name="Run", exact=True).click()
        self.page.wait_for_timeout(150)
        self.page.get_by_role("button", name="Pause", exact=True).click()

    def collect(self):
        self.it.from_file_menu("Add to my lesson")
        self.it.go("lessons")

    def answer(self):
        self.answers[self.page.url] = text = str(self.random.random())
        self.page.fill('[data-turn="0"]', text)

    def actions(self):
        click, pick, rules = self.click, self.pick, ["Weight ratio", "Wᵀ·E", "True gradient"]
        examples = [say(f"preset.{name}") for name in ("mazur", "xor", "sharing")]
        losses = [say(f"loss.{name}") for name in ("cross_entropy", "half_squared_error")]
        both = [
            lambda: pick("Example", examples),
            lambda: self.in_settings(lambda: pick("Loss", losses)),
            lambda: self.in_settings(self.page.get_by_label("Biases learn too").click),
            self.collect,
        ]
        return {
            "step": [
                *both,
                self.type_a_weight,
                lambda: click(self.random.choice(rules)),
                lambda: (self.it.seek(-1), click("Next iteration")),
                lambda: self.in_settings(lambda: click("Train this network")),
            ],
            "compare": both,
            "train": [
                lambda: pick("Data", ["Moons", "Spirals", "Iris flowers"]),
                lambda: pick("Learning rate", ["0.01", "0.3"]),
                lambda: pick("Optimiser", ["Adam", say("optimizer.sgd")]),
                lambda: pick("Activation", ["ReLU", "tanh"]),
                lambda: click("+1 epoch"),
                lambda: click("Layer 1: One more"),
                lambda: click("Reset to the first weights"),
                lambda: click("Step through this"),
                self.drag_back,
                self.run_a_little,
            ],
            "lessons": [lambda: click("Remove this scene"), lambda: click("Move down")],
            "practice": [self.answer, self.answer, lambda: click("New problem")],
        }[self.where()]

    def where(self):
        return (self.page.url.partition("#")[2] or "step").split("/")[0]

    def state(self):
        """The kind of work in view, and all of it. Each control is checked on the way."""
        page = self.where()
        if page == "practice":
            blank = self.page.locator('[data-turn="0"]')
            expect(blank).to_have_value(self.answers.get(self.page.url, ""))
            return None, None
        if page == "lessons":
            titles = self.page.get_by_label("Title", exact=True).all()
            return "draft", [title.input_value() for title in titles]
        file = self.it.linked()
        (self.check_train if page == "train" else self.check_stepper)(file["experiment"])
        if page == "train":
            return "train", [file["experiment"], file["run"]["start"], file["run"]["changes"]]
        return "stepper", file["experiment"]

    def check_stepper(self, experiment):
        assert self.it.chosen("Loss") == say(f"loss.{experiment['loss']}")
        assert self.page.get_by_label("Biases learn too").is_checked() == experiment["train_biases"]
        if name := self.page.input_value(".presets select"):
            assert preset_experiment(name).model_dump()["network"] == experiment["network"]
        if self.where() == "step":
            pressed = self.page.inner_text(".rules [aria-pressed=true]")
            assert pressed == say(f"rule.{experiment['rule']}")
        for cell in self.page.locator('input[data-q="weights:1:0:0"]').all():
            for layer in experiment["network"].get("layers", [])[:1]:
                assert cell.input_value() == format_number(layer["weights"][0][0], 6)

    def check_train(self, experiment):
        network, name = experiment["network"], experiment["data"].get("name")
        first, *_ = network.get("activations") or [l["activation"] for l in network["layers"]]
        assert self.it.step() == (experiment["state"] or {"step": 0})["step"]
        assert {
            label: self.it.chosen(label)
            for label in ("Learning rate", "Optimiser", "Rule", "Data", "Activation")
        } == {
            "Learning rate": format_number(experiment["learning_rate"], 6),
            "Optimiser": say(f"optimizer.{experiment['optimizer']}"),
            "Rule": say(f"rule.{experiment['rule']}"),
            "Data": say(f"set.{name}") if name else "Your own data",
            "Activation": say(f"activation.{first}"),
        }

    def observe(self, *, may_change):
        kind, state = self.state()
        before = self.in_force.get(kind, state)
        assert may_change or state == before, self.log
        # Moving along a run replaces nothing.
        is_replaced = state[1:] != before[1:] if kind == "train" else state != before
        if is_replaced:
            self.replaced.append((kind, before))
        self.in_force[kind] = state

    def undo_all(self):
        self.it.go("step")
        self.it.reload()
        while (undo := self.page.get_by_role("button", name="Undo", exact=True)).is_enabled():
            undo.click()
            self.it.settle()
            if self.replaced[-1:] == [self.state()]:
                self.replaced.pop()

    def act(self):
        roll = self.random.random()
        if roll < 0.22:
            self.it.go(
                self.random.choice(["step", "compare", "train", "train", "lessons", "practice"])
            )
        elif roll < 0.30:
            self.it.reload()
        elif roll < 0.34:
            other = self.visit(beside=self.it)
            other.preset("wikidocs")
            other.page.close()
            self.it.reload()
        elif roll < 0.38 and self.where() != "practice":
            here = self.page.url
            self.it.go("lessons/ratio/1")
            self.it.press("True gradient")
            self.it.go(here if "#" in here else "step")
        else:
            return self.act_on_a_bad_connection()
        return self.observe(may_change=False)

    def act_on_a_bad_connection(self):
        actions = self.actions()
        index = self.random.randrange(len(actions))
        connection = self.random.choice(["", "", "cut", "dropping", 120])
        self.log.append((self.where(), index, connection))
        self.it.connect(connection)
        actions[index]()
        self.page.wait_for_timeout(30)
        self.page.wait_for_selector(".waiting", state="detached")
        self.it.connect()
        self.it.settle()
        self.observe(may_change=True)


@pytest.mark.parametrize("seed", range(int(os.environ.get("WALKS", 1))))
def test_controls_agree_with_the_state_and_undo_leads_back(explorer, visit, seed):
    walk = Walk(explorer, visit, seed)
    for page in ("lessons", "train", "step"):
        explorer.go(page)
        walk.observe(may_change=False)
    for _ in range(int(os.environ.get("WALK_LENGTH", 45))):
        walk.act()
    assert len(walk.replaced) > 3
    walk.undo_all()
    assert walk.replaced == [], walk.log
