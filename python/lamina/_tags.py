"""Python's types that JSON lacks, to and from YAML's standard tags. The native module handles the rest."""

import base64
import datetime
import os
import re
from collections.abc import Mapping, Sequence, Set
from typing import Any

_TIMESTAMP = re.compile(
    r"(\d{4})-(\d\d?)-(\d\d?)"
    r"(?:(?:[Tt]|[ \t]+)(\d\d?):(\d\d):(\d\d)(?:\.(\d*))?"
    r"(?:[ \t]*(?P<zone>Z|(?P<sign>[-+])(?P<hours>\d\d?)(?::(?P<minutes>\d\d))?))?)?"
)


def represent(value: object) -> tuple[str, object] | None:
    """A tag, which may be empty, and a dict, list or str that stands for the value. None if nothing does."""
    if isinstance(value, bytes | bytearray | memoryview):
        return "!!binary", base64.b64encode(value).decode()
    if isinstance(value, datetime.date):
        return "!!timestamp", value.isoformat()
    if isinstance(value, os.PathLike):
        return "", os.fsdecode(value)
    if isinstance(value, Mapping):
        return "", dict(value.items())
    if isinstance(value, Sequence):
        return "", list(value)
    if isinstance(value, Set):
        return "", sorted(value, key=repr)
    return None


def construct(tag: str, value: Any) -> Any:
    """The object that a value with a standard tag means. Raises ValueError if the value does not fit it."""
    if tag == "!!binary":
        return base64.b64decode(value + "==")  # Salt accepts it without padding
    if tag == "!!timestamp":
        return _to_date(value)
    if tag in ("!vault", "!unsafe"):
        return {f"__ansible_{tag[1:]}": value}  # as in Ansible's JSON
    return value


def _to_date(text: str) -> datetime.date:
    match = _TIMESTAMP.fullmatch(text)
    if not match:
        raise ValueError("not a timestamp")
    year, month, day, hour, minute, second = (int(part or 0) for part in match.groups()[:6])
    if match[4] is None:
        return datetime.date(year, month, day)
    zone = None
    if match["zone"]:
        offset = datetime.timedelta(hours=int(match["hours"] or 0), minutes=int(match["minutes"] or 0))
        zone = datetime.timezone(-offset if match["sign"] == "-" else offset)
    microseconds = (int((match[7] or "").ljust(7, "0")[:7]) + 5) // 10
    whole = datetime.datetime(year, month, day, hour, minute, second, tzinfo=zone)
    return whole + datetime.timedelta(microseconds=microseconds)
