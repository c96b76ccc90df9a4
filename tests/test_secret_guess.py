"""The guess at what is secret, on the lines of tests/secret_samples."""

import json
import re
from pathlib import Path

MARKED = re.compile("«(.*?)»")


def scalars(value):
    if not isinstance(value, (dict, list)):
        return [str(value)]
    return [text for part in (value.values() if isinstance(value, dict) else value) for text in scalars(part)]


def explained(name, write, run):
    """Each sample, with its true scalars and those that a report shows."""
    text = (Path(__file__).parent / "secret_samples" / name).read_text(encoding="utf-8")
    samples = [line.replace("¦", "") for line in text.splitlines() if not line.startswith("#")]
    plain = [MARKED.sub(r"\1", sample) for sample in samples]
    write({"a.yaml": "".join(f"n{at}:\n  {line}\n" for at, line in enumerate(plain))})
    true, shown = (
        json.loads(run("explain", ".", "a.yaml", "-o", "json", *options).stdout)["value"].values()
        for options in (["--show-secrets"], [])
    )
    return list(zip(samples, map(scalars, true), map(scalars, shown), strict=True))


def test_secrets_are_hidden(write, run):
    def leaks(secret, true, shown):
        """Whether its start or its end is shown as often as it is written."""
        before, after = " ".join(true), " ".join(shown)
        return any(0 < before.count(part) <= after.count(part) for part in (secret[:6], secret[-6:]))

    samples = explained("hidden.txt", write, run)
    assert len(samples) > 300
    assert [
        sample
        for sample, true, shown in samples
        if true == shown or any(leaks(secret, true, shown) for secret in MARKED.findall(sample))
    ] == []


def test_harmless_values_are_shown(write, run):
    samples = explained("shown.txt", write, run)
    assert len(samples) > 300
    assert [sample for sample, true, shown in samples if true != shown] == []


def test_long_strings_that_nearly_fit_a_rule(write, run):
    parts = [
        "key=",
        "a://b:",
        "{{ ",
        "password ",
        "-u a ",
        "<token>",
        "mysql ",
        '"secret":',
        "ghp_",
        "$(",
        "pass",
    ]
    write(
        {
            "a.json": json.dumps(
                {f"n{at}": part * 20_000 + "\npassword=hunter2" for at, part in enumerate(parts)}
            )
        }
    )
    assert "hunter" not in run("explain", ".", "a.json", "-o", "json", timeout=60).stdout
