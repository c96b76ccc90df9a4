"""Seeded properties: `lint --fix` changes no result and is idempotent, and `factor` round-trips."""

import json
import os
import random
import shutil
import subprocess

import pytest
import yaml
from test_lint import working_project

SEEDS = int(os.environ.get("LAMINA_TIDY_SEEDS", "80"))
CHUNKS = 4


def contents(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def is_subsequence(part, whole):
    rest = iter(whole)
    return all(byte in rest for byte in part)


@pytest.mark.parametrize("chunk", range(CHUNKS))
def test_fix_changes_no_result_and_is_idempotent(run, tmp_path, chunk):
    old, new, patched = tmp_path / "old", tmp_path / "new", tmp_path / "patched"
    edited = 0
    for seed in range(chunk, SEEDS, CHUNKS):
        working_project(random.Random(seed), run, old)
        for copy in new, patched:
            shutil.rmtree(copy, ignore_errors=True)
            shutil.copytree(old, copy)
        fixed = run("lint", "--fix", cwd=new, status=None)
        assert fixed.returncode in (0, 1), f"seed {seed}: {fixed.stderr}"
        after = contents(new)
        assert run("lint", cwd=new, status=fixed.returncode).stdout == fixed.stdout, f"seed {seed}"
        assert run("diff", old, new, status=None).returncode == 0, f"seed {seed}"
        assert all(is_subsequence(after[name], text) for name, text in contents(old).items()), f"seed {seed}"
        run("lint", "--fix", cwd=new, status=fixed.returncode)
        assert contents(new) == after, f"seed {seed}"
        if patch := run("lint", "--fix", "--dry-run", "--show-secrets", cwd=patched, status=None).stdout:
            subprocess.run(["git", "apply"], input=patch, text=True, cwd=patched, check=True)
            edited += 1
        assert contents(patched) == after, f"seed {seed}"
    assert edited > 0


SCALARS = [1, 2, 1.5, True, None, "a", "no", "1", "", "${x}", "two\nlines\n", "!ref a", "<<", "é"]


def random_value(rng, depth):
    kind = rng.random()
    if kind < 0.3 and depth < 3:
        return random_mapping(rng, depth + 1)
    if kind < 0.5:
        return [
            random_value(rng, depth + 2) if depth < 3 else rng.choice(SCALARS)
            for _ in range(rng.randrange(5))
        ]
    return rng.choice(SCALARS)


def random_mapping(rng, depth=0):
    keys = ["a", "b", "c", "d.e", "name", "password", "<<", "f g", 7]
    return {key: random_value(rng, depth) for key in rng.sample(keys, rng.randrange(len(keys) - 2 * depth))}


def varied(rng, value, host):
    if rng.random() < 0.08:
        return rng.choice([random_value(rng, 1), f"{host}.example.org"])
    if isinstance(value, dict):
        kept = {key: varied(rng, item, host) for key, item in value.items() if rng.random() > 0.05}
        return kept | (random_mapping(rng, 3) if rng.random() < 0.1 else {})
    if isinstance(value, list):
        return [item for item in value if rng.random() > 0.1] + rng.sample(SCALARS, rng.choice([0, 0, 1]))
    return value


@pytest.mark.parametrize("chunk", range(CHUNKS))
def test_factor_round_trips(run, write, tmp_path, chunk):
    for seed in range(chunk, SEEDS, CHUNKS):
        rng = random.Random(seed)
        base = random_mapping(rng)
        roles = {role: varied(rng, base, role) for role in ["web", "db", "mail"]}
        facts = {f"host{number}": {"role": rng.choice(list(roles))} for number in range(rng.randrange(2, 14))}
        hosts = {host: {"top": varied(rng, roles[own["role"]], host)} for host, own in facts.items()}
        files = {
            f"{seed}/{host}.yaml": yaml.safe_dump(config, sort_keys=False) for host, config in hosts.items()
        }
        write(files | {"facts.json": json.dumps(facts)})
        run("factor", *files, "--out", f"{seed}/out", *(["--hosts", "facts.json"] if seed % 3 else []))
        rendered = run("render", "--all", "-o", "json", "--project", tmp_path / f"{seed}/out").stdout
        in_order = [json.dumps(json.loads(text), sort_keys=True) for text in (rendered, json.dumps(hosts))]
        assert in_order[0] == in_order[1], f"seed {seed}"
