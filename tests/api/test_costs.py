"""Costly work says so before it starts, which is what keeps it out of the event loop."""

import asyncio
import json
import tracemalloc

import pytest

from backprop_explorer.api.training import TrainRequest, train_a_slice
from backprop_explorer.course.lessons.lesson import read_lesson, shown_lesson
from backprop_explorer.data.tables.cache import reading_cost
from backprop_explorer.effort import TooLongError, allowance
from backprop_explorer.messages.catalogues import Translator

QUICK = 60_000
WIDE = {"network": {"sizes": [2, 1000, 1000, 1]}, "data": {"name": "xor"}}


def trained(body, **more):
    return asyncio.run(train_a_slice(TrainRequest.read(body | more), Translator()))


def test_one_step_on_a_million_weights_is_a_long_job():
    with allowance(3 * QUICK), pytest.raises(TooLongError):
        trained(WIDE, steps=1, optimizer="adam")


def test_many_scenes_of_parity_are_a_long_job():
    scenes = [
        {
            "experiment": {
                "network": {"sizes": [12, 1]},
                "data": {"name": "parity", "bits": 12, "seed": n},
            }
        }
        for n in range(100)
    ]
    file = {"format": "backprop-explorer-lesson", "version": 1, "title": "", "scenes": scenes}
    with allowance(QUICK), pytest.raises(TooLongError):
        shown_lesson(read_lesson(json.dumps(file).encode()), Translator())


def test_a_slice_counts_the_cost_of_its_update():
    costly = {"optimizer": "adam", "rule": "ratio", "l1": 1e-6, "l2": 1e-6}
    plain, full = (TrainRequest.read(WIDE | settings).step_cost() for settings in ({}, costly))
    assert full > 5 * plain


def test_pictures_of_a_wide_layer_take_little_memory():
    tracemalloc.start()
    trained({"network": {"sizes": [2, 4096, 1]}, "data": {"name": "xor"}}, steps=0, pictures=100)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 100 * 2**20


def test_a_title_does_not_hide_how_wide_a_table_is():
    table = ",".join(f"c{n}" for n in range(240)).encode() + b"\n1,2" * 4000
    assert reading_cost(b"Marks\n" + table) >= reading_cost(table) > QUICK
