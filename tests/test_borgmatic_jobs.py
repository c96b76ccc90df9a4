"""`--as borgmatic` beside the real parse_configuration. BORGMATIC_SEEDS=100-199 tries other jobs."""

import functools
import json
import os
import sys
from pathlib import Path

import pytest
from borgmatic.config import load, validate
from borgmatic_generator import Generator
from ruamel.yaml import YAMLError

FIRST, LAST = map(int, os.environ.get("BORGMATIC_SEEDS", "0-1").split("-"))
REPOSITORY = "repositories: [{path: /mnt/a}]\n"
VALID = [
    REPOSITORY + "statistics: true\nhooks: {before_backup: [echo], healthchecks: 'https://hc.example/1'}",
    REPOSITORY + "constants: {days: '7'}\nkeep_daily: '{days}'",
    REPOSITORY + "influxdb_databases: [{name: metrics}]",
    "repositories: [{path: /mnt/a, label: a, encryption: repokey, keep_daily: 3, statistics: true}]",
    "location: {repositories: ['user@host:repo']}",
    "repositories: [{path: /mnt/a}, {path: b, label: far}]\ncheck_repositories: [/mnt/a/, 'f*', ./b]",
]
INVALID = [
    "keep_daily: 7",
    REPOSITORY + "keep_dayly: 7",
    REPOSITORY + "retention: {keep_daily: seven}",
    REPOSITORY + "constants: {a: b}\nencryption_passphrase: '123456'",
    "repositories: [{path: /mnt/a, lable: a}]",
    "repositories: [{path: /mnt/a, keep_daily: many}]",
]


REFUSED = [
    "a: !secret x",
    "a: !ref b\nb: 1",
    "<<: !include base.yaml\nlist: !append [y]",
    "<<: !include ba*.yaml",
    "<<: !include base.yaml\n<<: !include more.yaml",
    "<<: !include empty.yaml",
    "<<: !include base.yaml\nother: [!omit x]",
    "<<: !include base.yaml\nmap: {inner: !retain [x]}",
    "<<: !include base.yaml\nmap: !include more.yaml",
    "<<: !include base.yaml\nmap: {deep: !include more.yaml}",
    "<<: !include base.yaml\nlist: !include list.yaml",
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
        except ValueError:
            assert f"jobs/{path.stem}" not in ours, path
            continue
        except AttributeError:  # a fault of its own, with a bare path among the top level's repositories
            continue
        assert dumped(ours.get(f"jobs/{path.stem}")) == dumped(theirs), f"{path}\n{done.stderr}"
        compared += 1
    assert compared > 50


@pytest.mark.parametrize("text", REFUSED)
def test_what_only_laminas_loader_takes_is_refused(text, write, run):
    files = {
        "base.yaml": "{list: [x], map: {deep: {}}}",
        "more.yaml": "k: v",
        "list.yaml": "[y]",
        "empty.yaml": "",
    }
    with pytest.raises((ValueError, OSError, YAMLError)):
        load.load_configuration(str(write(files | {"job.yaml": text}) / "job.yaml"))
    assert "job.yaml:" in run("render", "--as", "borgmatic", "job.yaml", status=2).stderr
    run("render", "--as", "borgmatic", "job.yaml", "--lamina-loader")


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
