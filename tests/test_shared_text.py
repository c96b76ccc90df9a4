"""The writers reuse the text of subtrees that hosts share, in bounded memory."""

import json

import pytest


@pytest.mark.parametrize("output", ["yaml", "json", "jsonl"])
def test_remembered_text_is_right_at_each_indent_and_after_starting_again(output, run, write):
    # Three hosts in a row share each role, and the roles' texts together overflow the cache.
    line = "x" * 1000
    hosts = {f"h{number:03}": {"role": f"r{number // 3}"} for number in range(105)}
    files = {
        "lamina.yaml": "hosts: hosts.json\nlayers: [common.yaml, 'roles/${fact:role}.yaml']",
        "hosts.json": json.dumps(hosts),
        "common.yaml": "a: &a {k: [1, 2], m: 3}\nb: [*a, {c: *a}]",
    }
    for role in {facts["role"] for facts in hosts.values()}:
        files[f"roles/{role}.yaml"] = f"big: [{role}, &x {line}{', *x' * 699}]"
    write(files)

    def alone(role):
        return run("render", "--fact", f"role={role}", "-o", "yaml" if output == "yaml" else "json").stdout

    expected = {role: alone(role) for role in {facts["role"] for facts in hosts.values()}}
    text = run("render", "--all", "--jobs", "1", "-o", output).stdout
    if output == "yaml":
        nested = {role: "  " + config[:-1].replace("\n", "\n  ") for role, config in expected.items()}
        same = text == "".join(f"{host}:\n{nested[facts['role']]}\n" for host, facts in hosts.items())
    else:
        configs = {host: json.loads(expected[facts["role"]]) for host, facts in hosts.items()}
        if output == "json":
            same = text == json.dumps(configs, indent=2) + "\n"
        else:
            same = {row["host"]: row["config"] for row in map(json.loads, text.splitlines())} == configs
    assert same  # not compared here, where pytest would diff 70 MB
