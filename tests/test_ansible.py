"""lamina beside real Ansible. ANSIBLE_SEEDS=100-199 tries other projects."""

import json
import os
import random
import shlex
import subprocess

import pytest
from ansible_generator import Generator, ini_values

FIRST, LAST = map(int, os.environ.get("ANSIBLE_SEEDS", "0-7").split("-"))
CONFIG = {"ansible.cfg": "[defaults]\ninventory = hosts\n"}


def typed(lines):
    """Each host's variables, equal only for equal values of equal types."""
    return {
        line["host"]: {key: json.dumps(value, sort_keys=True) for key, value in line["config"].items()}
        for line in map(json.loads, lines.encode().splitlines())
    }


@pytest.fixture
def compare(root, write, run):
    """compare(files) writes a project, checks that lamina reads it as Ansible does, and gives the result."""

    def compare_project(files):
        done = subprocess.run(
            [root / "tests/tools/ansible-vars", write(files)],
            capture_output=True,
            encoding="utf-8",
            timeout=300,
        )
        assert done.returncode == 0 and "Failed to parse" not in done.stderr, done.stderr
        theirs, ours = typed(done.stdout), typed(run("render", "--all", "-o", "jsonl").stdout)
        assert ours.keys() == theirs.keys()
        for host, variables in theirs.items():
            assert ours[host] == variables, host
        return theirs

    return compare_project


@pytest.mark.parametrize("seed", range(FIRST, LAST + 1))
def test_generated_projects(compare, seed):
    assert len(compare(Generator(seed).project())) > 1


def test_generated_ini_values(compare):
    values = ini_values(random.Random(FIRST), 3000)
    hosts = "".join(f"h v{i}={shlex.quote(value)}\n" for i, value in enumerate(values[:500]))
    section = "".join(f"w{i} = {value}\n" for i, value in enumerate(values))
    assert len(compare(CONFIG | {"hosts": f"{hosts}[all:vars]\n{section}"})["h"]) == 3500


def test_a_password_lets_ansible_vault_read_a_file(binary, write):
    """The project's ansible.cfg names a script, which must not run."""
    folder = write(
        {"password": "right\n", "wrong": "wrong\n", "hosts": "h\n", "host_vars/h.yml": "a: opened\n"}
    )

    def offline(*command):
        return subprocess.run(
            ["unshare", "-rn", *command],
            cwd=folder,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            timeout=120,
        )

    assert (
        offline("ansible-vault", "encrypt", "--vault-password-file=password", "host_vars/h.yml").returncode
        == 0
    )
    write(
        {
            "ansible.cfg": CONFIG["ansible.cfg"] + "vault_identity_list = x@script\n",
            "script": f"#!/bin/sh\ntouch {folder}/ran\n",
        }
    )
    (folder / "script").chmod(0o755)

    assert offline(binary, "get", "a", "--host=h", "--vault-password-file=password").stdout == "opened\n"
    assert (
        "a: <hidden>" in offline(binary, "explain", "a", "--host=h", "--vault-password-file=password").stdout
    )
    refused = offline(binary, "get", "a", "--host=h", "--vault-password-file=wrong")
    assert refused.returncode == 2 and "cannot decrypt host_vars/h.yml" in refused.stderr
    assert not (folder / "ran").exists()
