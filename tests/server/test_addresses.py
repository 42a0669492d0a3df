from types import SimpleNamespace
from unittest.mock import MagicMock

import pytest

from backprop_explorer.server import addresses

ADAPTERS = [
    "127.0.0.1",
    "172.17.0.1",
    "192.168.56.1",
    ("fe80::1", 0, 0),
    "169.254.0.9",
    "172.20.0.5",
]


@pytest.fixture
def udp(monkeypatch):
    adapters = [SimpleNamespace(ips=[SimpleNamespace(ip=ip)]) for ip in ADAPTERS]
    monkeypatch.setattr(addresses.ifaddr, "get_adapters", lambda: adapters)
    monkeypatch.setattr(addresses, "socket", module := MagicMock())
    return module.socket.return_value.__enter__.return_value


def test_the_default_route_comes_first_and_is_found_without_sending(udp):
    udp.getsockname.return_value = ("172.20.0.5", 50000)
    assert addresses.room_addresses() == ["172.20.0.5", "192.168.56.1", "172.17.0.1"]
    assert addresses.socket.socket.call_args.args[1] is addresses.socket.SOCK_DGRAM
    assert [name for name, *_ in udp.method_calls] == ["connect", "getsockname"]


def test_a_room_with_no_default_route_still_gets_its_addresses(udp):
    udp.connect.side_effect = OSError("Network is unreachable")
    assert addresses.room_addresses() == ["192.168.56.1", "172.17.0.1", "172.20.0.5"]
