"""The addresses at which other machines in the room may reach this one."""

import socket

import ifaddr

# Reserved for documentation (RFC 5737), so only the default route leads there.
_ELSEWHERE = ("203.0.113.1", 9)

ORIGINS_VARIABLE = "BACKPROP_ALLOW_ORIGINS"  # those whose scripts may call the API


def room_addresses() -> list[str]:
    """IPv4 addresses: first the default route's, and last those that container tools take."""
    found = [ip.ip for adapter in ifaddr.get_adapters() for ip in adapter.ips]
    usable = [ip for ip in found if isinstance(ip, str) and not ip.startswith(("127.", "169.254."))]
    default = _default_route_address()
    return sorted(usable, key=lambda ip: (ip != default, ip.startswith("172.")))


def _default_route_address() -> str | None:
    try:
        with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as unused:
            unused.connect(_ELSEWHERE)  # UDP has no handshake: this picks a route and sends nothing
            return str(unused.getsockname()[0])
    except OSError:
        return None
