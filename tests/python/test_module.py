"""lamina.load, load_settings and explain, and the conversion of Python's data."""

import collections
import datetime
import enum
import errno
import math
import os
import pickle
import subprocess
import sys
import threading
import types
from pathlib import Path

import pytest

import lamina


@pytest.fixture(autouse=True)
def in_tmp_path(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def error_of(function, *arguments, **options):
    with pytest.raises(lamina.Error) as caught:
        function(*arguments, **options)
    return caught.value


def test_files_and_dicts_fold_in_order(write):
    write({"a.yaml": "db: {host: a, port: 1, old: x}\nl: [1]\nn: null", "b.yaml": "l: !append [2]"})
    config = lamina.load("a.yaml", {"db": {"port": 2, "old": None}}, Path("b.yaml"))
    assert config == {"db": {"host": "a", "port": 2}, "l": [1, 2], "n": None}
    assert list(config) == ["db", "l", "n"]


def test_options(write):
    write({"a.yaml": "a: no\nl: [1]\nos: !ref fact:os", "facts.json": '{"os": "Arch"}'})
    assert lamina.load("a.yaml", facts={"os": "Debian"}) == {"a": "no", "l": [1], "os": "Debian"}
    config = lamina.load("a.yaml", {"l": [2]}, dialect="salt", lists="append", facts="facts.json")
    assert config == {"a": False, "l": [1, 2], "os": "Arch"}
    assert "use yaml, borgmatic, salt or puppet" in str(error_of(lamina.load, {}, dialect="slat"))
    assert "use replace or append" in str(error_of(lamina.load, {}, lists="add"))


def test_no_layers_never_means_a_project(write):
    write({"lamina.yaml": "layers: [a.yaml]", "a.yaml": "a: 1"})
    assert lamina.load() == {}


def test_scalars_from_files(write):
    write({"a.yaml": f"[0x1F, 1.10, -.inf, {10**30}, '1', ~, true, é, 2024-01-02, !!binary aGk=, !!float 1]"})
    expected = [31, 1.1, -math.inf, 10**30, "1", None, True, "é", "2024-01-02", b"hi", 1.0]
    assert repr(lamina.load("a.yaml")) == repr(expected)


@pytest.mark.parametrize("dialect", ["yaml", "borgmatic", "salt", "puppet"])
def test_data_comes_back_as_it_went_in(dialect):
    zone = datetime.timezone(datetime.timedelta(hours=-3, minutes=-30))
    data = {
        "text": ["no", "0644", "1:30", "", "null", "${a}", "!include a", "a\0b", "😀" * 300],
        "numbers": [0, -1, 10**40, 1e300, 1e-7, -0.0, 2.0, math.inf, math.nan, True, None],
        "bytes": [b"", b"\xff\0", b"abc"],
        "dates": [datetime.date(2024, 2, 29), datetime.datetime(2024, 1, 2, 3, 4, 5, 60, zone)],
        "keys": {80: 1, 1.5: 2, True: 3, None: 4, "<<": {"a": 5}, datetime.date(2024, 1, 1): 6, b"k": 7},
    }
    assert repr(lamina.load(data, dialect=dialect)) == repr(data)
    assert repr(lamina.load({}, data, dialect=dialect)) == repr(data)


def test_other_containers_become_plain():
    class Level(enum.IntEnum):
        HIGH = 3

    ordered = collections.OrderedDict(a=1, b=2)
    ordered.move_to_end("a")
    data = types.MappingProxyType(
        {"o": ordered, "t": (1, range(2)), "s": {"b", "a"}, "p": Path("/x"), "e": Level.HIGH}
    )
    expected = {"o": {"b": 2, "a": 1}, "t": [1, [0, 1]], "s": ["a", "b"], "p": "/x", "e": 3}
    assert repr(lamina.load(data)) == repr(expected)


def test_keys_match_by_text(write):
    write({"a.yaml": "80: a\n'443': b"})
    assert lamina.load("a.yaml", {"80": "c", 443: "d"}) == {80: "c", "443": "d"}


def test_keys_that_python_would_join_are_refused(write):
    write({"a.yaml": "1: a\ntrue: b"})
    error = error_of(lamina.load, "a.yaml")
    assert (error.line, "equals another key" in str(error)) == (2, True)


def test_results_share_nothing(write):
    write({"a.yaml": "a: &a {l: [1]}\nb: *a"})
    layer = {"c": [1]}
    config = lamina.load("a.yaml", layer)
    config["a"]["l"].append(2)
    config["c"].append(2)
    assert (config["b"], layer) == ({"l": [1]}, {"c": [1]})


def nested(depth, width=1):
    data = []
    for _ in range(depth):
        data = [data] * width
    return {"a": data}


def cyclic():
    data = {"a": []}
    data["a"].append(data)
    return data


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (cyclic, "`a[0]` holds itself"),
        (lambda: nested(100_000), "500"),
        (lambda: nested(100, 10), "million"),
        (lambda: {"a": range(10**12)}, "2 million"),
        (lambda: {"a": ["x" * (65 << 20)] * 4}, "256 MiB"),
        (lambda: {"a": 10**5000}, "`a` has more digits"),
        (lambda: {"a": {"b": object()}}, "`a.b` is a `object`"),
        (lambda: {"a": {(1, 2): 1}}, "`a` has a key that is not a scalar"),
        (lambda: {80: 1, "80": 2}, "`80` is given twice"),
        (lambda: {"a": "\ud800"}, "`a` has a surrogate"),
    ],
)
def test_bad_data(make, message):
    error = error_of(lamina.load, {}, make())
    assert message in str(error)
    assert (error.file, error.line) == ("<layer 2>", None)


@pytest.mark.parametrize(
    ("layer", "outcome"),
    [
        ("{'a': [0] * 1_999_998}", "1999998"),
        ("{'a': [0] * 1_999_999}", "2 million values"),
        ("{'a': [0] * 30_000_000}", "2 million values"),
        ("{'a': [[0] * 1_900_000 for _ in range(20)]}", "2 million values"),
        ("{'a': 'x' * (600 << 20)}", "256 MiB"),
        ("{'a': bytes(600 << 20)}", "256 MiB"),
        ("'aliases.yaml'", "250"),
    ],
)
def test_limits_hold_in_a_gibibyte(write, layer, outcome):
    write({"aliases.yaml": f"text: &text 😀{'x' * (1 << 20)}\na: [{'*text,' * 250}]"})
    program = f"""
import lamina, resource
resource.setrlimit(resource.RLIMIT_DATA, (1 << 30, 1 << 30))
try:
    print(len(lamina.load({layer})["a"]))
except lamina.Error as error:
    print(error)
"""
    assert outcome in subprocess.check_output([sys.executable, "-c", program], text=True)


def test_an_integer_that_python_refuses(write):
    write({"a.yaml": f"a: 1\nb: {'9' * 5000}"})
    error = error_of(lamina.load, "a.yaml")
    assert (error.line, "more digits than Python's limit" in str(error)) == (2, True)


def test_a_layer_of_another_type():
    with pytest.raises(TypeError, match="layer 1: expected a path or a mapping, saw list"):
        lamina.load(["a.yaml"])


def test_errors_say_what_the_command_says(write, run):
    write({"a.yaml": "a: 1\nb: !includ x"})
    error = pickle.loads(pickle.dumps(error_of(lamina.load, "a.yaml")))
    assert (error.file, error.line, error.column) == ("a.yaml", 2, 4)
    assert "!include" in error.problems[0].hint
    assert str(error) + "\n" == run("render", "a.yaml", status=2).stderr


def test_errors_hide_secrets(write):
    write({"a.yaml": "db: {password: hunter2, pin: !secret 987654, x: !ref nothing}"})
    hidden = error_of(lamina.load, "a.yaml")
    assert "<hidden>" in str(hidden)
    assert not any(secret in str(hidden) + repr(hidden) for secret in ("hunter2", "987654"))
    assert "hunter2" in str(error_of(lamina.load, "a.yaml", show_secrets=True))


def test_file_names(write):
    odd = os.fsdecode(b"\xff.yaml")
    write({"-": "a: 1", odd: "b: 2"})
    assert lamina.load("-", odd) == {"a": 1, "b": 2}
    assert error_of(lamina.load, "missing.yaml").problems[0].errno == errno.ENOENT


def test_a_changed_file_is_seen(write):
    for number in range(3):
        write({"a.yaml": "a: !include b.yaml", "b.yaml": str(number)})
        assert lamina.load("a.yaml") == {"a": number}


def test_the_gil_is_released():
    # The pipe opens for writing only while lamina is reading it, and only Python can then write to it.
    os.mkfifo("pipe.yaml")
    writer = threading.Thread(target=lambda: Path("pipe.yaml").write_text("a: 1"))
    writer.start()
    assert lamina.load("pipe.yaml") == {"a": 1}
    writer.join()


def test_settings(write):
    write({"foo/settings.yml": "config: {a: 1, b: yes, c: 1}\nlookup:\n- os: {Deb*: {a: 2}}"})
    pillar = {"foo": {"config": {"c": None}, "lookup": [{"cpus": {4: {"d": 4}}}]}, "other": 1}
    settings = lamina.load_settings("foo", "foo", pillar, facts={"os": "Debian", "cpus": 4})
    assert settings == {"a": 2, "b": True, "d": 4}


def test_warnings_point_to_the_caller():
    with pytest.warns(lamina.ConfigWarning, match="confg") as caught:
        assert lamina.load_settings("foo", {}, {"foo": {"confg": {"a": 1}}}) == {}
    assert caught[0].filename == __file__


def test_warnings_come_with_an_error_too(write):
    write({"a.yaml": "confg: {}\nconfig: {b: !ref a}"})
    with pytest.warns(lamina.ConfigWarning, match="confg"):
        assert error_of(lamina.load_settings, "foo", "a.yaml").line == 2


def test_explain(write):
    write({"a.yaml": "port: 1\npassword: hunter2"})
    why = lamina.explain("port", "a.yaml", {"port": 2})
    assert why["value"] == 2
    assert [(step["file"], step["value"]) for step in why["history"]] == [("a.yaml", 1), ("<layer 2>", 2)]
    assert lamina.explain("password", "a.yaml")["value"] == "<hidden>"
    assert lamina.explain("nothing", "a.yaml")["found"] is False
