"""lamina beside real Helm. HELM_SEEDS=100-199 tries other charts."""

import json
import os
import subprocess

import pytest
from helm_generator import Generator

FIRST, LAST = map(int, os.environ.get("HELM_SEEDS", "0-59").split("-"))
CHART = {"c/Chart.yaml": "{apiVersion: v2, name: c, version: 1.0.0}"}


@pytest.fixture
def compare(root, write, run):
    """Checks that lamina gives Helm's values, which it returns, or fails as Helm does."""

    def compare_release(files, layers=(), options=()):
        theirs = subprocess.run(
            [root / "tests/tools/helm-values", "c", *(f"--values={layer}" for layer in layers), *options],
            cwd=write(files),
            capture_output=True,
            encoding="utf-8",
            timeout=300,
        )
        assert theirs.returncode == 0 or "Error: " in theirs.stderr, theirs.stderr
        status = 2 if theirs.returncode else 0
        ours = run("render", "--as", "helm", "c", *layers, *options, "-o", "json", status=status)
        if theirs.returncode:
            return None
        values = json.loads(theirs.stdout)
        assert json.dumps(json.loads(ours.stdout), sort_keys=True) == json.dumps(values, sort_keys=True)
        return values

    return compare_release


@pytest.mark.parametrize("seed", range(FIRST, LAST + 1))
def test_generated_releases(compare, seed):
    compare(*Generator(seed).release())


@pytest.mark.parametrize(
    "text",
    [
        "a: [y, N, off, 0755, 0o17, 0x1F, 1_000, 12:30, 2001-01-01, ~, 1e3, 1.0, 1.10, -0.5, 1e21, 1e-7]",
        "a: [9007199254740993, 12345678901234567890, -1e17, 0b11, +.5]",
        "a: [!foo 12, ! 12, !!str 1, !!binary aGk=, !include x, !secret {b: 1}, !!float 1, !!set {c}]",
        "{on: 1, 0x10: 2, 1.50: 3, 1e3: 4, 3.14159265358979: 5, n: 6}",
        'k: 1\n<<: [{k: 2, j: 1}, {k: 3}]\nj: 5\n"<<": {z: 1}\nm: {a: 1}\nm: {b: 1}',
        "a: &x 1.10\nb: *x\n---\nnull\n---\nc: {d: [1]}\n---\nc: {d: [2], e: 1}\n",
    ],
)
def test_yaml(compare, text):
    assert compare(CHART | {"a.yaml": text}, ["a.yaml"])


@pytest.mark.parametrize("text", ["~: 1", "a: .inf", "a: &x 1\n---\nb: *x", "[1]", "a: 1\n--- {b: 2}"])
def test_refused_yaml(compare, text):
    assert compare(CHART | {"a.yaml": text}, ["a.yaml"]) is None


@pytest.mark.parametrize("version", ["1.2.3", "0.2.3", "0.0.3", "v2.0.0-rc.10+b5"])
def test_version_ranges(compare, version):
    """An alias counts only if the subchart's version is in its range."""
    bounds = ["*", "0", "1", "2.x", "0.0", "0.2", "1.1", "1.2.*", "0.0.3", "0.2.1", "v1.2.3", "2.0.0-rc.9"]
    ranges = [sign + bound for sign in ["", "!=", ">", ">= ", "<", "<=", "~", "^"] for bound in bounds]
    ranges += ["", "latest", "1.0 - 1.2", "<1 || >=2.0.0-0", ">0.1, <1.3", ">=1.0.0-0 <3", "1.2.3 || bad"]
    # A bare wildcard after a sign, which nobody writes, is left out.
    ranges = [text for text in ranges if text in ("*", ">= *") or not text.endswith("*") or "." in text]
    dependencies = [{"name": "s", "version": text, "alias": f"r{i}"} for i, text in enumerate(ranges)]
    metadata = {"apiVersion": "v2", "name": "c", "version": "1.0.0", "dependencies": dependencies}
    subchart = f"{{apiVersion: v2, name: s, version: {version}}}"
    values = compare({"c/Chart.yaml": json.dumps(metadata), "c/charts/s/Chart.yaml": subchart})
    assert 0 < len(values) < len(ranges)


def test_a_null_reaches_each_place_of_an_import(compare):
    listed = "{name: s, version: 1.x, import-values: [{child: a, parent: p}, {child: a, parent: q}]}"
    files = {
        "c/Chart.yaml": f"{{name: c, version: 1.0.0, dependencies: [{listed}]}}",
        "c/values.yaml": "p: {x: null}",
        "c/charts/s/Chart.yaml": "{name: s, version: 1.0.0}",
        "c/charts/s/values.yaml": "a: {x: 1, z: 2}",
    }
    assert compare(files)["q"] == {"z": 2}
