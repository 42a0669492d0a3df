from concurrent.futures import ThreadPoolExecutor, as_completed

import pytest

from backprop_explorer.limits import MAX_QUICK_BYTES, MAX_WAITING_PER_CALLER
from support.experiments import preset


def test_both_lanes_give_the_same_answer(client):
    body = client.build_request("POST", "/", json=preset("deep")).content
    quick, slow = (
        client.post("/api/trace?lang=ko", content=body + b" " * padding)
        for padding in (0, MAX_QUICK_BYTES)
    )
    assert quick.is_success
    assert quick.content == slow.content


def test_a_flood_of_long_requests_is_told_to_wait_while_short_ones_pass(client):
    long = preset("xor", steps=10**9)
    with ThreadPoolExecutor(MAX_WAITING_PER_CALLER + 4) as pool:
        sent = [
            pool.submit(client.post, "/api/train", json=long)
            for _ in range(MAX_WAITING_PER_CALLER + 4)
        ]
        refused = next(f.result() for f in as_completed(sent) if f.result().status_code == 429)
        assert client.post("/api/trace", json=preset("mazur")).is_success
        assert not all(future.done() for future in sent)
    assert refused.headers["retry-after"] == "1"
    assert {future.result().status_code for future in sent} == {200, 429}


@pytest.mark.parametrize("rows", [5, 60_000], ids=["quick", "slow"])
def test_a_table_is_found_again_in_whichever_lane_read_it(client, api, rows):
    table = "".join(f"{n / 8},{n % 7}.5\n" for n in range(rows))
    data = client.post("/api/data/parse?samples=false", content=table).json()["data"]
    assert api("data/describe", {"data": data})["train_size"] == rows
