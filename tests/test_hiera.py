"""lamina beside real Puppet. HIERA_SEEDS=100-199 tries other projects."""

import json
import os
import random
import subprocess

import pytest
from hiera_generator import Generator, deep_merge_case

FIRST, LAST = map(int, os.environ.get("HIERA_SEEDS", "0-8").split("-"))
AS_DEBIANS = ["--all", "--hosts", "hosts.json", "--puppet", "7"]


def typed(value):
    """Equal only for equal values of equal types, with keys in the same order."""
    return json.dumps(value, ensure_ascii=False)


def json_lines(text):
    return map(json.loads, text.encode().splitlines())


@pytest.fixture
def puppet(root, write):
    """puppet(files, hosts) writes a project, and gives what Puppet finds for each host."""

    def look_up(files, hosts):
        project = write(files | {"hosts.json": json.dumps(hosts)})
        command = [root / "tests/tools/puppet-lookup", project, project / "hosts.json"]
        done = subprocess.run(command, capture_output=True, encoding="utf-8", timeout=300)
        assert done.returncode == 0, done.stderr
        return {line["host"]: line for line in json_lines(done.stdout)}

    return look_up


def assert_same_renders(run, expected):
    done = run("render", *AS_DEBIANS, "-o", "jsonl", status=None)
    ours = {line["host"]: line["config"] for line in json_lines(done.stdout)}
    theirs = {host: found["config"] for host, found in expected.items() if not found["errors"]}
    assert ours.keys() == theirs.keys(), done.stderr
    assert done.returncode == (0 if len(theirs) == len(expected) else 2)
    for host, config in theirs.items():
        assert {k: typed(v) for k, v in ours[host].items()} == {k: typed(v) for k, v in config.items()}, host


def assert_same_lookups(run, expected, key):
    done = run("get", key, *AS_DEBIANS, "-o", "json", status=None)
    ours = json.loads(done.stdout or "{}")
    failing = {host: found["errors"][key] for host, found in expected.items() if key in found["errors"]}
    theirs = {host: found["config"][key] for host, found in expected.items() if key in found["config"]}
    assert {h: typed(v) for h, v in ours.items()} == {h: typed(v) for h, v in theirs.items()}, (
        f"{key}\n{failing}\n{done.stderr}"
    )
    assert done.returncode == (2 if failing else 0 if len(theirs) == len(expected) else 1), (
        f"{key}\n{failing}"
    )


@pytest.mark.parametrize("seed", range(FIRST, LAST + 1))
def test_generated_projects(run, puppet, seed):
    """Each is 56 keys on 8 hosts."""
    generator = Generator(seed, faults=[0, 0.04, 0.15][seed % 3])
    expected = puppet(*generator.project())
    assert sum(len(found["config"]) for found in expected.values()) >= 100
    assert_same_renders(run, expected)
    if any(found["errors"] for found in expected.values()):
        for key in generator.keys:
            assert_same_lookups(run, expected, key)


# One data file each, for the host of its name.
FILES = {
    "date": "a: 1\nb: 2001-02-03",
    "overridden-date": "a: 2001-02-03 04:05:06\na: 1",
    "date-key": "a: {2001-02-03: x}",
    "quoted-date": "a: '2001-02-03'\nb: !!str 2001-02-03\nc: 2001-13-03",
    "tagged-date": "a: !!timestamp '2001-02-03'",
    "symbols": ":a:\n  :k: 1\n  :'x y': 2\nb: :sym\nc: ':text'\nd: :undef",
    "address": "a: ::1\nb: 1,000\nc: 1.2.3\nd: 1:2:3",
    "object": "a: !ruby/object:Set {}",
    "regexp": "a: !ruby/regexp /a/",
    "set": "a: !!set {x}",
    "omap": "a: !!omap [x: 1, z: 2]\nb: !!pairs [x: 1]",
    "binary": "a: !!binary aGk=\nb: !binary |\n  aGVs\n  bG8=",
    "tags": "a: !include x.yaml\nb: !retain [1]\nc: !!bool maybe\nd: !!float 1e3\ne: !!null x",
    "wrong-tags": "a: !!map [1]\nb: !!seq x\nc: !!int [1]\nd: ! yes",
    "empty": "",
    "only-comments": "---\n# a: 1\n",
    "list": "- a",
    "text": "a",
    "two-documents": "a: 1\n---\na: 2\nb: [",
    "bad-syntax": "a: [1",
    "unknown-alias": "a: *x",
    "merge-keys": "a: &a {x: 1, z: 1}\nb: &b {x: 2, w: 2}\nc: {z: 0, <<: [*a, *b], w: 3}\n"
    "d: {<<: *a, <<: *b}",
    "odd-merge-keys": "a: {<<: 1}\nb: {'<<': {x: 1}}\nc: {!!str <<: {x: 1}}\nd: {<<: [1]}\ne: {<<: ~}",
    "top-level-merge": "a: &a {b: 1, c: 1}\nc: 2\n<<: *a",
    "key-types": "1: x\nyes: x\na: {0x10: x, 16: z, 1.50: w}\nb: {yes: 1}\nc: {~: 1}",
    "null-options": "lookup_options:\na: 1",
    "list-options": "lookup_options: []\na: 1",
    "bad-pattern": "lookup_options: {'^(': {merge: deep}}\na: 1",
    "options-lookup": "lookup_options: {a: {merge: \"%{lookup('b')}\"}}\na: 1\nb: first",
    "options-variable": "lookup_options: {'%{trusted.hostname}': {}, a: {merge: '%{nope}unique'}}\na: 1",
    "symbol-strategy": "lookup_options:\n  a:\n    merge: :unique\na: 1",
    "sensitive": "lookup_options: {a: {convert_to: Sensitive}, d: {convert_to: Sensitive}}\na: x\n"
    "b: \"%{lookup('a')}\"\nc: \"%{alias('a')}\"\nd: {x: 1}\ne: \"%{alias('d.x')}\"",
    "conversions": "lookup_options: {a: {convert_to: [Array, true]}, b: {convert_to: Array}, "
    "c: {convert_to: Integer}, d: {convert_to: String}, e: {convert_to: Boolean}}\n"
    "a: x\nb: {x: 1}\nc: '12'\nd: 0x10\ne: 'no'",
    "variables": "a: '%{name} %{title} %{module_name} %{clientcert} %{calling_module} "
    "%{trusted.authenticated}'\n"
    "b: '%{ %{0} %{facts}'\nc: '%{facts.0} %{'",
    "literal-cycle": "a: \"%{literal('a')}\"\nb: {x: 1, z: \"%{lookup('b.x')}\"}",
    "inspect": 'a: ["\\0\\x01\\x7f\\x85\\u00a0\\u2028#$ #@ # \\\\", 1.0e+15, '
    "1234567890123456.5, 0.0001, -0.0, {1: ~}]\n"
    "b: \"%{lookup('a')}\"",
    "alias-key": "a: 5\nb: {\"%{alias('a')}\": x, '%{nope}': 1, '': 2}\nc: \"%{lookup('b.5')}\"\n"
    'd: "%{lookup(\'b.\\"5\\"\')}"',
}


def test_what_puppet_makes_of_a_file(run, puppet):
    files = {f"data/{name}.yaml": text + "\n" for name, text in FILES.items()}
    files["hiera.yaml"] = 'version: 5\nhierarchy: [{name: node, path: "%{trusted.certname}.yaml"}]\n'
    expected = puppet(files, {name: {} for name in FILES})
    for key in "abcde":
        assert_same_lookups(run, expected, key)


# One hiera.yaml each, for a module.
CONFIGS = [
    "",
    ":backends: [yaml, json]\n:yaml:\n  :datadir:\n  :x: :y\n:json: {}\n:hierarchy: common\n:logger: x",
    "version: 3\nbackends: ~\nyaml: {}\nmerge_behavior: deeper\ndeep_merge_options: {a: true, b: x}",
    "version: '3'",
    "defaults: {datadir: data}",
    "hierarchy: [{name: common, path: common.yaml}]",
    ":backends: [yaml]\n:json: {}",
    ":yaml:",
    ":logger:",
    ":hierarchy:\n  - :common",
    ":merge_behavior: array",
    ":deep_merge_options: {a: 1}",
    "version: 5\ndefaults:\nhierarchy:",
    "version: 5\ndefault_hierarchy:",
    "version: 5\nplan_hierarchy: [{name: a, lookup_key: some::function}]",
    "version: 5\nplan_hierarchy: [{name: a, pth: a.yaml}]",
    "version: 5\nhierarchy:\n  - name: :a\n    path: a.yaml",
    "version: 5\ndefaults: {datadir: 1, data_hash: yaml_data}\nhierarchy: [{name: a, path: a, datadir: d}]",
    "version: 5\ndefaults: {options: {uri: a}}\nhierarchy: []",
    "version: 5\nhierarchy: [{name: a, path: a, options: {a-b_1: x}}]",
    "version: 5\nhierarchy: [{name: a, path: a, options: {_a: x}}]",
]


def test_what_puppet_makes_of_a_configuration(run, puppet):
    keys = [f"m{number}::a" for number in range(len(CONFIGS))]
    files = {f"modules/m{number}/hiera.yaml": text + "\n" for number, text in enumerate(CONFIGS)}
    files |= {"hiera.yaml": "version: 5\n", "data/common.yaml": json.dumps(dict.fromkeys(keys, 1))}
    expected = puppet(files, {"web1": {}})
    assert len(expected["web1"]["config"]) == 6
    for key in keys:
        assert_same_lookups(run, expected, key)


def test_a_modules_options_beside_the_environments(run, puppet):
    environment = {"m::a": "unique", "^m::b": "unique", "^m::.$": "deep", "m::e": None, "^.::f": "unique"}
    module = {"m::a": "deep", "^m::[cd]": "unique", "^m::b": "deep", "m::d": "first", "m::e": "first"}

    def data(merges, item):
        options = {name: merge and {"merge": merge} for name, merge in merges.items()}
        return json.dumps({"lookup_options": options} | {f"m::{key}": [item] for key in "abcdef"})

    files = {"data/common.yaml": data(environment, "high"), "modules/m/data/common.yaml": data(module, "low")}
    files |= dict.fromkeys(["hiera.yaml", "modules/m/hiera.yaml"], "version: 5\n")
    expected = puppet(files, {"web1": {}})
    assert len(expected["web1"]["config"]) == 6
    assert_same_renders(run, expected)


def test_deep_merges_of_many_files(run, puppet):
    """lamina takes at once the steps that Puppet takes file by file."""
    chance = random.Random(FIRST)
    cases = {f"k{number}": deep_merge_case(chance) for number in range(600)}
    files = {
        f"data/{i}.yaml": json.dumps(
            {key: values[i] for key, (_, values) in cases.items() if i < len(values)}
        )
        for i in range(8)
    }
    files["data/8.yaml"] = json.dumps({"lookup_options": {k: {"merge": m} for k, (m, _) in cases.items()}})
    files["hiera.yaml"] = "version: 5\nhierarchy: [{name: all, glob: '*.yaml'}]\n"
    expected = puppet(files, {"web1": {}})
    assert not expected["web1"]["errors"]
    assert_same_renders(run, expected)


VARIABLES = """kernel ::kernel nothing ::nothing nothing.a facts.nothing os.nothing trusted.nothing
    server_facts.nothing scope('nothing') a::b 0 12 name title module_name caller_module_name clientcert
    environment empty lookup('nothing') lookup('k2') literal('%')}{x ::""".split()


def test_undefined_variables_under_strict(run, puppet, monkeypatch):
    """Puppet 7 with the settings that are Puppet 8's defaults."""
    monkeypatch.setenv("PUPPET_STRICT", "1")
    data = {f"k{number}": f"<%{{{name}}}>" for number, name in enumerate(VARIABLES)}
    files = {"hiera.yaml": "version: 5\n", "data/common.yaml": json.dumps(data)}
    expected = puppet(files, {"web1": {"kernel": "Linux", "os": {}, "empty": None}})["web1"]
    assert 5 < len(expected["errors"]) < len(data) - 5
    for key, text in data.items():
        done = run("get", key, "--hosts", "hosts.json", "--host", "web1", "-o", "json", status=None)
        assert (json.loads(done.stdout) if done.returncode == 0 else None) == expected["config"].get(key), (
            text
        )


def test_files_that_strict_refuses(run, puppet, monkeypatch):
    monkeypatch.setenv("PUPPET_STRICT", "1")
    texts = {"empty": "", "start": "---\n", "no": "false\n", "list": "[a]\n", "text": "a\n", "yes": "true\n"}
    files = {f"data/{host}.yaml": text for host, text in texts.items()} | {
        "hiera.yaml": "version: 5\nhierarchy: [{name: all, paths: ['%{trusted.certname}.yaml', a.yaml]}]\n",
        "data/a.yaml": "a: 1\nold::a: 1\n",
        "modules/old/hiera.yaml": ":backends: [yaml]\n",
    }
    expected = puppet(files, {host: {} for host in texts})
    for key in ("a", "old::a"):
        ours = run("get", key, "--all", "--hosts", "hosts.json", "-o", "json", status=2).stdout
        theirs = {host: found["config"][key] for host, found in expected.items() if key in found["config"]}
        assert json.loads(ours or "{}") == theirs
    assert expected["start"]["config"] == {"a": 1}


METADATA = {
    "name": "a-m",
    "source": "",
    "author": "a",
    "version": "1.0.0",
    "license": "MIT",
    "dependencies": [],
}


def test_what_puppet_makes_of_metadata(run, puppet):
    texts = ["", "{}", "{", json.dumps(METADATA), json.dumps(METADATA | {"dependencies": {}})]
    texts += [json.dumps(METADATA | {field: None}) for field in METADATA]
    files = {"hiera.yaml": "version: 5\n"}
    for number, text in enumerate(texts):
        files[f"modules/m{number}/hiera.yaml"] = "version: 5\n"
        files[f"modules/m{number}/metadata.json"] = text
        files[f"modules/m{number}/data/common.yaml"] = f"m{number}::a: 1\n"
    expected = puppet(files, {"web1": {}})
    assert len(expected["web1"]["config"]) == 5
    assert_same_renders(run, expected)


def test_a_byte_order_mark_is_refused_where_puppet_misreads_it(run, puppet):
    starts = {"key": "", "marker": "---\n", "comment": "# c\n", "blank": "\n", "both": "# c\n---\n"}
    texts = {host: start + "a: 1\nb: 2\n" for host, start in starts.items()} | {"flow": "{a: 1,\nb: 2}\n"}
    files = {f"data/{host}.yaml": "\ufeff" + text for host, text in texts.items()}
    files["hiera.yaml"] = 'version: 5\nhierarchy: [{name: node, path: "%{trusted.certname}.yaml"}]\n'
    expected = puppet(files, {host: {} for host in texts})
    ours = json.loads(run("render", *AS_DEBIANS, "-o", "json", status=2).stdout)
    assert ours == {host: found["config"] for host, found in expected.items() if len(found["config"]) == 2}
    assert len(ours) == 4


PATTERNS = r"""^ab?c ^.*x::y$ ^a(b|c)+d ^abc|^x ^[ab]c{2}d ^[]a]bc ^a\.b ^(?i)ABC ^a\x62c ^[[:alpha:]]b+?c
    ^(ab)*cd ^a{,1}bc ^\w+::y ^[\]a]bc""".split()
KEYS = "ac abc abbc x::y px::y abcd acd x accd bccd a.b cd bc ]bc".split()


def test_which_patterns_fit_a_key(run, puppet):
    """Each host has one pattern, whose plain text lamina looks for first."""
    files = {
        "hiera.yaml": "version: 5\nhierarchy: [{name: all, paths: ['%{trusted.certname}.yaml', a.yaml]}]\n",
        "data/a.yaml": json.dumps(dict.fromkeys(KEYS, 1)),
    }
    for number, pattern in enumerate(PATTERNS):
        files[f"data/h{number}.yaml"] = json.dumps({"lookup_options": {pattern: {"convert_to": "String"}}})
    assert_same_renders(run, puppet(files, {f"h{number}": {} for number in range(len(PATTERNS))}))
