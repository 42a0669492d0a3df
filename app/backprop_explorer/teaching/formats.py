"""What experiment files and lesson files share: a format's name, and its version."""

from typing import Literal, get_args

from backprop_explorer.messages import InputError, shown

Version = Literal[1, 2]
VERSIONS = get_args(Version)


def check_format(given: object, name: str, otherwise: InputError) -> None:
    if not isinstance(given, dict) or given.get("format") != name:
        raise otherwise
    if (version := given.get("version", VERSIONS[-1])) not in VERSIONS:
        raise InputError("unknown_version", ("version",), found=shown(version), known=VERSIONS[-1])
