"""Locust's users for classroom.py. They send what the page sends."""

import json
import os
import random
import time

from locust import FastHttpUser, constant, events, task

VIEW = {"window": 10, "links": True, "include": ["layers", "timeline"]}
GZIP = {"Accept-Encoding": "gzip"}
REACTION = 0.3  # seconds, over which people who are told to click do so
trainers = []


class Stepper(FastHttpUser):
    fixed_count = 70

    def wait_time(self):
        """About once a second: each in their own time, or all on the teacher's word."""
        if os.environ.get("TOGETHER"):
            return 1 - time.time() % 1 + random.uniform(0, REACTION)
        return random.uniform(0.5, 1.45)

    def on_start(self):
        name = random.choice(["sharing", "mazur", "xor", "wikidocs", "deep"])
        self.experiment = self.client.get(f"/api/presets/{name}", name="start").json()["experiment"]
        time.sleep(self.wait_time())

    @task
    def edit(self):
        edit = {"action": "set", "quantity": "weights:1:0:0", "value": f"{random.random():.2f}"}
        body = {"experiment": self.experiment, "edit": edit, "trace": VIEW | {"around": "sum:1:0"}}
        self.experiment = self.client.post("/api/edit", json=body, headers=GZIP).json()[
            "experiment"
        ]
        if random.random() < 0.2:  # after a moment they step on, and need the other steps
            time.sleep(random.uniform(0.2, 0.6))
            self.client.post("/api/trace", json=self.experiment | VIEW, headers=GZIP)


class Trainer(FastHttpUser):
    fixed_count, wait_time = 30, constant(0)

    def on_start(self):
        data = {"data": {"name": random.choice(["circles", "moons", "spirals"])}}
        self.experiment = self.client.post("/api/data/fit", json=data, name="start").json()
        self.slice, self.stretch, self.updates, self.started = 1, 1, 0, time.monotonic()
        trainers.append(self)

    @task
    def train(self):
        asked, steps = time.monotonic(), max(1, int(self.slice * self.stretch))
        body = self.experiment | {
            "steps": steps,
            "pictures": 40,
            "frames": 1 if self.stretch < 2 else 3,
        }
        *_, answer = self.client.post("/api/train/frames", json=body, headers=GZIP).json()
        self.experiment |= {"network": answer["network"], "state": answer["state"]}
        self.slice, self.updates = answer["short_slice"], self.updates + 1
        change = min(1.3, max(0.7, 0.05 / (time.monotonic() - asked)))
        self.stretch = min(16, max(0.25, self.stretch * change))
        self.rate = self.updates / (time.monotonic() - self.started)


class Hog(FastHttpUser):
    """One caller who sends the largest requests allowed, one after another."""

    abstract, fixed_count, wait_time, network_timeout = (
        not os.environ.get("HOG"),
        1,
        constant(0),
        300,
    )

    def on_start(self):
        data = {"inputs": [[0.5] * 1000] * 600, "targets": [[1]] * 600}
        wide = {"network": {"sizes": [1000, 1000, 1]}, "data": data, "include": ["network"]}
        table = ("0.25," * 59 + "1\n0.75," + "0.25," * 58 + "0\n") * 50_000
        self.jobs = [("trace", json.dumps(wide)), ("data/parse?samples=false", table)]

    @task
    def hog(self):
        for path, body in self.jobs:
            self.client.post(f"/api/{path}", data=body, name="largest")


@events.test_stop.add_listener
def report(environment):
    stats = environment.stats
    edits, largest = stats.get("/api/edit", "POST"), stats.get("largest", "POST")
    print(
        f"{stats.total.num_failures} errors in {stats.total.num_requests} requests;",
        f"95% of edits within {edits.get_response_time_percentile(0.95)} ms;",
        f"slowest trainer {min(trainer.rate for trainer in trainers):.1f} updates a second;",
        f"{largest.num_requests} largest requests answered",
    )
