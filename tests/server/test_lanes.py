from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import pytest

from support.experiments import preset


def table(rows, first=0):
    return "".join(f"{n / 8},{n % 7}.5\n" for n in range(first, first + rows))


def all_at_once(ask, count):
    with ThreadPoolExecutor(count) as pool:
        return list(pool.map(ask, range(count)))


def test_all_lanes_give_the_same_answer(client):
    body = client.build_request("POST", "/", json=preset("deep")).content
    quick, medium, long = (
        client.post("/api/trace?lang=ko", content=body + b" " * padding)
        for padding in (0, 10**6, 10**7)
    )
    assert quick.is_success
    assert quick.content == medium.content == long.content


@pytest.mark.parametrize(("count", "tables"), [(100, 1), (30, 30)], ids=["one table", "one each"])
def test_a_class_uploads_at_once(client, count, tables):
    def upload(n):
        return client.post("/api/data/parse?samples=false", content=table(12_000, n % tables))

    answers = all_at_once(upload, count)
    assert {answer.status_code for answer in answers} == {200}
    assert len({answer.json()["data"]["table"] for answer in answers}) == tables


def test_a_class_opens_a_costly_lesson_at_once_each_in_their_language(client):
    def open_lesson(n):
        return client.get("/api/lessons/failures", params={"lang": ["en", "ko"][n % 2]})

    answers = all_at_once(open_lesson, 100)
    assert [answer.json()["title"].isascii() for answer in answers] == [True, False] * 50


def test_stalled_uploads_do_not_block_their_address(server, client):
    with ExitStack() as stalled:
        for _ in range(40):
            stalled.enter_context(server.post("/api/data/parse", 30 * 2**20)).sendall(b"1,2\n")
        assert client.post("/api/data/parse?samples=false", content=table(60_000)).is_success


def test_a_class_sends_chunked_bodies_at_once(client):
    def upload(n):
        return client.post("/api/data/parse", content=iter([table(5, n).encode()]))

    assert {answer.status_code for answer in all_at_once(upload, 30)} == {200}


@pytest.mark.parametrize("rows", [5, 20_000, 99_000], ids=["quick", "medium", "long"])
def test_a_table_is_found_again_in_whichever_lane_read_it(client, api, rows):
    data = client.post("/api/data/parse?samples=false", content=table(rows)).json()["data"]
    assert api("data/describe", {"data": data})["train_size"] == rows


def test_a_table_that_no_lane_holds_is_asked_for(client):
    answer = client.post("/api/data/describe", json={"data": {"table": "0" * 64}})
    assert (answer.status_code, answer.json()["code"]) == (409, "table_missing")
