"""Each dialect against its real reader: ruamel.yaml, Salt's loader and Psych."""

import itertools
import json
import math
import random
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

READERS = Path(__file__).parent / "dialects"
COMMANDS = {
    "yaml": [sys.executable, READERS / "read.py", "ruamel"],
    "salt": ["unshare", "-rn", sys.executable, READERS / "read.py", "salt"],
    "puppet": ["ruby", READERS / "read.rb"],
}
NOT_TEXT, REFUSED = "<not text>", "<refused>"

each_dialect = pytest.mark.parametrize("dialect", COMMANDS)


def really_read(dialect, documents):
    done = subprocess.run(COMMANDS[dialect], input=json.dumps(documents).encode(), capture_output=True)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def exact(value):
    """For comparing: tells 1 from 1.0 and True, and keeps the order of keys."""
    return json.dumps(value, indent=1).splitlines()


@pytest.fixture
def render(run, write):
    def render_text(dialect, text, *options, name="in.yaml"):
        write({name: text})
        return run("render", name, "--dialect", dialect, *options).stdout

    return render_text


def mutate(rng, text, pieces):
    at = rng.randrange(len(text) + 1)
    return text[:at] + rng.choice([*pieces, ""]) + text[at + rng.randrange(2) :]


def tricky_scalars():
    """Numbers, words and dates, and their near misses. Each is valid after `- `."""
    rng = random.Random(1)
    texts = {"".join(chars) for size in (1, 2, 3) for chars in itertools.product("018_.-:,e", repeat=size)}
    for word in "null true false yes no on off y n .inf -.inf +.inf .nan -.nan".split():
        texts |= {word, word.upper(), word.title(), word[:-1] + word[-1].upper(), word.title().swapcase()}
    texts |= {"~", "~~", "=", "<<", "yeſ", "falſe", "oﬀ", "0_010", "1__0:30", "-0:30", "1:30._5", "١٢"}
    seeds = """0644 -0644 +0_17 0o17 0x1F -0xfe 0b101 1_000 1,000 1:30 -1:30:59 190:20:30.15 1:2:3:4
        -2:05.5 1.10 .5
        -.5 1. 1e3 1.0e+3 1.E-3 .5e+1 1_0.0_1 0xFFFFFFFFFFFFFFFFFFFFFFFFF 0777777777777777777777777777
        -1000000000000000000:01 2024-01-31 2024-1-2 2001-12-14t21:59:43.10-05:00 2001-12-14T1:02:03Z :name"""
    pieces = [*"0015789__..::,,-+eExobF", "00", "60"]
    for seed in [*seeds.split(), "2001-12-14 21:59:43 +5", "-2001-12-14 21:59:43 -0530"]:
        texts.add(seed)
        for _ in range(50):
            once = mutate(rng, seed, pieces)
            texts |= {once, mutate(rng, once, pieces)}
    return sorted(
        text
        for text in texts
        if text.strip() == text and text not in ("", "-") and text[0] != "," and ": " not in f"{text} "
        if not text.startswith("- ")
    )


def tricky_text(rng):
    pieces = [*"ab  \n\n\t:#-?'\"\\,[]{}&*!|>%@`=é😀", "---", "...", ": ", " #", "<<", "word " * 4]
    if rng.random() < 0.2:
        pieces += "\r\0\x1b\x7f\x85\x9f\xa0\u2028\u2029\ufeff\uffff"
    return "".join(rng.choices(pieces, k=rng.choice([0, 1, 1, 2, 2, 3, 4, 6, 12])))


def is_non_finite(value):
    return isinstance(value, float) and not math.isfinite(value)


SCALARS = tricky_scalars()


@each_dialect
def test_plain_scalars_are_read_as_the_real_reader_does(dialect, render, run, write):
    expected = {}
    for text, read in zip(SCALARS, really_read(dialect, [f"- {text}" for text in SCALARS]), strict=True):
        expected[text] = text if read in (REFUSED, [NOT_TEXT]) else read[0]
    non_finite = [text for text, value in expected.items() if is_non_finite(value)]
    for text in non_finite:
        del expected[text]
        if text.lstrip("+-.").isalpha():
            write({"in.yaml": text})
            assert (
                "in.yaml:1" in run("render", "in.yaml", "--dialect", dialect, "-o", "json", status=2).stderr
            )
    assert len(expected) > 2000

    document = "".join(f"- {text}\n" for text in expected)
    ours = json.loads(render(dialect, document, "-o", "json"))
    pairs = zip(expected.items(), ours, strict=True)
    assert [(text, real, our) for (text, real), our in pairs if (type(real), real) != (type(our), our)] == []
    assert render(dialect, document) == document


@each_dialect
def test_made_strings_stay_strings_for_every_reader(dialect, render):
    rng = random.Random(2)
    texts = [*SCALARS, *(tricky_text(rng) for _ in range(1500)), "k" * 1024, "k" * 1025, "é\n" * 600]
    data = {text: text for text in texts} | {"<<": {"a": [[texts[-400:]]]}}
    output = render("puppet" if dialect == "puppet" else "yaml", json.dumps(data), name="in.json")
    assert exact(really_read(dialect, [output])) == exact([data])
    assert render(dialect, output) == output


def random_events(rng, depth):
    """A node in any style. PyYAML's emitter falls back to another where the text does not allow it."""
    shape = rng.random() * depth
    flow = rng.random() < 0.3
    if shape > 1.5:
        yield yaml.MappingStartEvent(None, None, True, flow_style=flow)
        for key in dict.fromkeys(tricky_text(rng) for _ in range(rng.randrange(5))):
            if key != "<<":
                yield yaml.ScalarEvent(
                    None, None, (key != "", True), key, style=rng.choice(["", "", *"'\"|"])
                )
                yield from random_events(rng, depth - 1)
        yield yaml.MappingEndEvent()
    elif shape > 0.9:
        yield yaml.SequenceStartEvent(None, None, True, flow_style=flow)
        for _ in range(rng.randrange(4)):
            yield from random_events(rng, depth - 1)
        yield yaml.SequenceEndEvent()
    else:
        text = rng.choice(SCALARS) if rng.random() < 0.2 else tricky_text(rng)
        tag = "tag:yaml.org,2002:str" if rng.random() < 0.05 else None
        yield yaml.ScalarEvent(None, tag, (not tag, not tag), text, style=rng.choice(["", "", *"'\"|>"]))


def random_document(rng, depth):
    events = [yaml.StreamStartEvent(), yaml.DocumentStartEvent(), *random_events(rng, depth)]
    events += [yaml.DocumentEndEvent(), yaml.StreamEndEvent()]
    return yaml.emit(events, width=rng.choice([10, 80]), indent=rng.choice([2, 4]), allow_unicode=True)


def is_plain_data(value):
    return not any(mark in json.dumps(value) for mark in (NOT_TEXT, REFUSED, "Infinity", "NaN"))


@each_dialect
def test_yaml_output_means_what_json_output_says(dialect, render):
    rng = random.Random(3)
    documents = [random_document(rng, depth=rng.choice([0, 4, 4, 4])) for _ in range(200)]
    # ruamel.yaml counts columns after these line breaks otherwise than libyaml does.
    documents = [document for document in documents if not set(document) & set("\x85\u2028\u2029")]
    inputs = zip(documents, really_read(dialect, documents), strict=True)
    cases = [(document, value) for document, value in inputs if is_plain_data(value)]
    assert len(cases) > 150

    outputs = [render(dialect, document) for document, _ in cases]
    annotated = [render(dialect, document, "--annotate") for document, _ in cases]
    reread = really_read(dialect, outputs + annotated)
    for index, (document, value) in enumerate(cases):
        assert exact(json.loads(render(dialect, document, "-o", "json"))) == exact(value), document
        assert exact(reread[index]) == exact(reread[len(cases) + index]) == exact(value), document
        assert render(dialect, outputs[index]) == outputs[index], document


@each_dialect
def test_scalars_of_other_dialects_keep_their_value(dialect, run, write):
    texts = [text for text in SCALARS if text not in ("=", "<<") and not text.lstrip("+-.").isalpha()]
    read = really_read("salt", [f"- {text}" for text in texts])
    salt = {text: value[0] for text, value in zip(texts, read, strict=True) if is_plain_data(value)}
    salt |= {"yes": True, "Off": False, "nULL": "nULL", "oN": "oN"}
    numbers = "[1e3, 1E+3, -1.5e-3, 1.5e3, 1.10, -0.0, 123456789012345678901234567890]"
    write(
        {
            "lamina.yaml": f"dialect: {dialect}\nlayers: [settings: settings.yml, numbers.json]",
            "settings.yml": "config:\n  salt:\n" + "".join(f"  - {text}\n" for text in salt),
            "numbers.json": f'{{"json": {numbers}}}',
        }
    )
    expected = {"salt": list(salt.values()), "json": json.loads(numbers)}
    assert exact(json.loads(run("render", "-o", "json").stdout)) == exact(expected)
    assert exact(really_read(dialect, [run("render").stdout])) == exact([expected])


def test_long_integers_in_other_bases(render, run):
    number = random.Random(4).getrandbits(9000)
    document = f"[{number:#x}, -{number:#o}, {number:#b}, {number:_}]"
    assert json.loads(render("yaml", document, "-o", "json")) == [number, -number, number, number]

    huge = f"- 0x{'f' * 2_000_000}\n"
    assert render("yaml", huge) == huge
    assert "limit of 10,000 digits" in run("render", "in.yaml", "-o", "json", status=2).stderr
    assert render("yaml", "9" * 2_000_000, "-o", "json") == "9" * 2_000_000 + "\n"


@each_dialect
def test_a_lone_exclamation_mark_changes_no_kind(dialect, render):
    document = "[! 12, ! '12', ! yes, ! \"true\", ! ~, ! 'a', ! 0644, ! [1]]"
    expected = exact(really_read(dialect, [document])[0])
    assert exact(json.loads(render(dialect, document, "-o", "json"))) == expected
    assert exact(really_read(dialect, [render(dialect, document)])[0]) == expected
