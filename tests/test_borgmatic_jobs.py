"""`--as borgmatic` beside the real parse_configuration. BORGMATIC_SEEDS=100-199 tries other jobs."""

import functools
import json
import os
import sys
from pathlib import Path

import pytest
from borgmatic.config import load, validate
from borgmatic_generator import Generator

FIRST, LAST = map(int, os.environ.get("BORGMATIC_SEEDS", "0-1").split("-"))
REPOSITORY = "repositories: [{path: /mnt/a}]\n"
VALID = [
    REPOSITORY + "statistics: true\nhooks: {before_backup: [echo], healthchecks: 'https://hc.example/1'}",
    REPOSITORY + "constants: {days: '7'}\nkeep_daily: '{days}'",
    REPOSITORY + "influxdb_databases: [{name: metrics}]",
    "repositories: [{path: /mnt/a, label: a, encryption: repokey, keep_daily: 3, statistics: true}]",
    "location: {repositories: ['user@host:repo']}",
]
INVALID = [
    "keep_daily: 7",
    REPOSITORY + "keep_dayly: 7",
    REPOSITORY + "retention: {keep_daily: seven}",
    REPOSITORY + "constants: {a: b}\nencryption_passphrase: '123456'",
    "repositories: [{path: /mnt/a, lable: a}]",
    "repositories: [{path: /mnt/a, keep_daily: many}]",
]


def dumped(config):
    """Equal only for equal values of equal types."""
    return json.dumps(config, sort_keys=True, default=str, indent=0)


@pytest.mark.parametrize("seed", range(FIRST, LAST + 1))
def test_generated_jobs(seed, write, run, monkeypatch):
    """With a schema that takes anything, so that odd values are compared too."""
    folder = write(Generator(seed).jobs(80) | {"anything.yaml": "{}"})
    monkeypatch.chdir(folder)
    done = run("render", "--as", "borgmatic", "jobs", "--all", "-o", "jsonl", status=None)
    ours = {line["host"]: line["config"] for line in map(json.loads, done.stdout.splitlines())}
    compared = 0
    for path in sorted(folder.glob("jobs/*")):
        try:
            theirs = validate.parse_configuration(str(path), "anything.yaml", {}, resolve_env=False)[0]
        except (ValueError, TypeError, AttributeError):
            continue
        assert dumped(ours.get(f"jobs/{path.stem}")) == dumped(theirs), f"{path}\n{done.stderr}"
        compared += 1
    assert compared > 50


@pytest.fixture(scope="module")
def is_valid():
    """borgmatic's verdict on a file. Its schema is slow to load, so that is done once."""
    with pytest.MonkeyPatch.context() as patch:
        real = load.load_configuration
        schema = functools.cache(lambda: real(validate.schema_filename()))
        patch.setattr(load, "load_configuration", lambda name, *rest: real(name, *rest) if name else schema())

        def judge(path):
            try:
                validate.parse_configuration(str(path), "", {}, resolve_env=False)
            except validate.Validation_error:
                return False
            return True

        yield judge


@pytest.mark.parametrize("text", VALID + INVALID)
def test_check_finds_the_installed_schema_and_agrees_with_borgmatic(text, is_valid, write, run):
    assert is_valid(write({"job.yaml": text}) / "job.yaml") == (text in VALID)
    environment = os.environ | {"PATH": str(Path(sys.executable).parent)}
    run("check", "--as", "borgmatic", "job.yaml", status=0 if text in VALID else 1, env=environment)
