"""Messages to and from lamina. One is a line of byte counts, and then as many fields."""

import os
from collections.abc import Iterator
from typing import Any

import salt.utils.yaml

# What a trusted template starts must not write to the channel, nor read from it.
_input, _output = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
os.dup2(2, 1)


def send(*fields: str) -> None:
    encoded = [field.encode(errors="surrogatepass") for field in fields]
    _output.write(" ".join(str(len(field)) for field in encoded).encode() + b"\n" + b"".join(encoded))
    _output.flush()


def receive() -> list[str]:
    """Empty once lamina has gone."""
    return [_input.read(int(size)).decode(errors="surrogateescape") for size in _input.readline().split()]


def ask_for_many(*question: str) -> list[str]:
    send(*question)
    return receive()[1:]


def ask(*question: str) -> str | None:
    return next(iter(ask_for_many(*question)), None)


class Scope:
    """The grains or the pillar. Each key is asked for, so lamina knows which hosts can share the output."""

    def __init__(self, name: str) -> None:
        self._name = name
        self._texts: dict[str, str | None] = {}
        self._values: dict[Any, Any] = {}
        self._whole_text: str | None = None

    def __contains__(self, key: Any) -> bool:
        if not isinstance(key, str):
            return key in self._whole()
        if self._whole_text is None and key not in self._texts:
            text = self._texts[key] = ask(self._name, key)
            if text is not None:
                self._values[key] = salt.utils.yaml.safe_load(text)
        return key in self._values

    def __getitem__(self, key: Any) -> Any:
        if key not in self:
            raise KeyError(key)
        return self._values[key]

    def get(self, key: Any, default: Any = None) -> Any:
        return self[key] if key in self else default  # noqa: SIM401

    def __iter__(self) -> Iterator[Any]:
        return iter(self._whole())

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_") or not hasattr(dict, name):
            raise AttributeError(name)
        return getattr(self._whole(), name)

    def _whole(self) -> dict[Any, Any]:
        if self._whole_text is None:
            self._whole_text = ask(self._name) or "{}"
            self._values = {**salt.utils.yaml.safe_load(self._whole_text), **self._values}
        return self._values


def as_data(value: Any) -> Any:
    """A scope as the dict that it stands for, and any other value as it is."""
    return value._whole() if isinstance(value, Scope) else value


def was_changed(scope: Scope) -> bool:
    load = salt.utils.yaml.safe_load
    if scope._whole_text is not None:
        return repr(scope._values) != repr(load(scope._whole_text))
    mutable = {key: value for key, value in scope._values.items() if isinstance(value, (dict, list))}
    return any(repr(value) != repr(load(scope._texts[key])) for key, value in mutable.items())
