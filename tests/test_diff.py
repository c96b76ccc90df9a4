"""On seeded random projects and edits, diff agrees with rendering both sides in full."""

import json
import os
import random
import re
import shutil
import subprocess
from collections import defaultdict

import pytest
from markdown_it import MarkdownIt

GIT = ["git", "-c", "user.name=test", "-c", "user.email=test@example.org"]
ROLES, SITES = ["db", "web", "mail"], ["ams", "fra"]
HOSTS = [f"h{number}" for number in range(9)]
LAYERS = [
    "common.yaml",
    *(f"conf.d/{name}.yaml" for name in "abc"),
    *(f"sites/{site}.yaml" for site in SITES),
    *(f"roles/{role}.yaml" for role in ROLES),
    *(f"hosts/{host}.yaml" for host in HOSTS[:5]),
]
PARTS = [f"parts/{name}.yaml" for name in ("p1", "p2", "p3")]
PROJECT = """\
hosts: hosts.yaml
layers:
  - common.yaml
  - conf.d/*.yaml
  - {settings: settings.yml, under: m2}
  - sites/${fact:site}.yaml
  - roles/${fact:roles}.yaml
  - hosts/${fact:id}.yaml
"""
ONE_FILE = {"lamina.yaml": "hosts: hosts.json\nlayers: [common.yaml]\n"}


def commit(folder):
    for step in (["init", "-q"], ["add", "-A"], ["commit", "-q", "--allow-empty", "-m", "step"]):
        subprocess.run([*GIT, *step], cwd=folder, check=True)


def random_mapping(rng, tags, depth=0):
    """A key's first letter fixes its kind, so that most hosts render."""
    entries = []
    for key in rng.sample(["s1", "s2", "s3", "l1", "l2", *["m1", "m2"] * (depth < 2)], rng.randint(1, 4)):
        items = ", ".join(rng.choices("abcd", k=rng.randint(1, 3)))
        if key[0] == "m":
            values = [random_mapping(rng, tags, depth + 1)]
        elif key[0] == "l":
            values = [f"[{items}]", *[f"!append [{items}]", f"[!omit {rng.choice('abcd')}]"] * tags]
        else:
            values = ["1", "2", "true", "x", '"1"', '!format "${fact:id}"', "!ref fact:rack", "!ref base"]
        entries.append(
            f"{key}: {rng.choice(['null', '!delete '] if tags and rng.random() < 0.1 else values)}"
        )
    return "{" + ", ".join(entries) + "}"


def random_facts(rng):
    return {
        "site": rng.choice(SITES),
        "roles": rng.sample(ROLES, rng.randint(0, 2)),
        "rack": rng.randint(1, 2),
    }


def random_file(rng, name):
    if name in PARTS:
        return random_mapping(rng, tags=False)
    if name == "settings.yml":
        return (
            f"config: {{s1: 0}}\nlookup: [{{site: {{{rng.choice(SITES)}: {{s2: {rng.randint(1, 3)}}}}}}}]\n"
        )
    if name.startswith("hosts/") and rng.random() < 0.2:
        return rng.choice(["s1: !ref nowhere", "s1: [unclosed"])
    up = "../" * name.count("/")
    include = rng.choice(["", "", f"<<: !include {up}parts/p1.yaml, ", f"<<: !include {up}parts/*.yaml, "])
    base = f"base: {rng.randint(1, 3)}, " * (name == "common.yaml" or rng.random() < 0.2)
    return "{" + include + base + random_mapping(rng, tags=True)[1:]


def random_project(rng):
    names = [name for name in LAYERS + PARTS if rng.random() < 0.7]
    files = {name: random_file(rng, name) for name in [*names, "common.yaml", "settings.yml", PARTS[0]]}
    hosts = {host: random_facts(rng) for host in rng.sample(HOSTS, 7)}
    return files | {"lamina.yaml": PROJECT, "hosts.yaml": json.dumps(hosts)}


def edit(rng, files):
    name = rng.choice([*LAYERS, *PARTS, *PARTS, "settings.yml", "lamina.yaml", *["hosts.yaml"] * 3])
    if name == "hosts.yaml":
        hosts = json.loads(files[name])
        hosts[rng.choice(HOSTS)] = random_facts(rng)
        if rng.random() < 0.3:
            del hosts[rng.choice(list(hosts))]
        files[name] = json.dumps(hosts)
    elif name == "lamina.yaml":
        files[name] = PROJECT + "lists: append\n"
    elif name in files and name not in ("common.yaml", "settings.yml") and rng.random() < 0.3:
        del files[name]
    else:
        files[name] = random_file(rng, name)


def changed_keys(old, new, path=()):
    """Each as a key and the JSON of its sides, so that `1` and `true` differ."""
    for key in old.keys() | new.keys():
        sides = {side: tree[key] for side, tree in (("old", old), ("new", new)) if key in tree}
        if len(sides) == 2 and all(isinstance(value, dict) for value in sides.values()):
            yield from changed_keys(old[key], new[key], (*path, key))
        elif len(sides) == 1 or json.dumps(old[key]) != json.dumps(new[key]):
            yield ".".join((*path, key)), json.dumps(sides, sort_keys=True)


def expected_report(run, *folders):
    names, results = [], []
    for folder in folders:
        names.append(set(json.loads((folder / "hosts.yaml").read_text())))
        lines = run("render", "--all", "-o", "jsonl", cwd=folder, status=None).stdout.splitlines()
        results.append({line["host"]: line["config"] for line in map(json.loads, lines)})
    old, new = results
    changes = defaultdict(list)
    for host in sorted(old.keys() & new.keys()):
        for change in changed_keys(old[host], new[host]):
            changes[change].append(host)
    return {
        "changes": sorted((*change, hosts) for change, hosts in changes.items()),
        "added_hosts": sorted(names[1] - names[0]),
        "removed_hosts": sorted(names[0] - names[1]),
        "fixed_hosts": sorted((names[0] - old.keys()) & new.keys()),
        "failing": sorted(names[1] - new.keys()),
    }


def comparable(report):
    keys = [change["key"] for change in report["changes"]]
    assert keys == sorted(keys)
    changes = [
        (c["key"], json.dumps({s: c[s] for s in ("old", "new") if s in c}, sort_keys=True), c["hosts"])
        for c in report["changes"]
    ]
    for file in report.pop("unloaded", []):
        assert all(change["file"] != file["file"] for change in report["changes"] if "new" in change)
    failing = [entry["host"] for entry in report["failing"] if entry["host"]]
    return report | {"changes": sorted(changes), "failing": failing}


@pytest.mark.parametrize("seed", range(60))
def test_diff_agrees_with_rendering_both_sides(seed, run, write, tmp_path):
    rng = random.Random(seed)
    files = random_project(rng)
    write({f"{side}/{name}": text for name, text in files.items() for side in ("old", "repo/new")})
    old, new = tmp_path / "old", tmp_path / "repo/new"
    commit(new.parent)
    before = dict(files)
    for _ in range(rng.randint(1, 4)):
        edit(rng, files)
    shutil.rmtree(new)
    write({f"repo/new/{name}": text for name, text in files.items()})

    expected = expected_report(run, old, new)
    # A changed file must parse even if no host loads it.
    breaks = any("[unclosed" in text and text != before.get(name) for name, text in files.items())
    status = 2 if expected["failing"] or breaks else 1 if any(expected.values()) else 0
    from_git = run("diff", "-o", "json", cwd=new, status=status).stdout
    assert comparable(json.loads(from_git)) == expected
    assert run("diff", old, new, "-o", "json", "--jobs", "1", status=status).stdout == from_git
    commit(new.parent)
    assert (
        run("diff", "HEAD~", "HEAD", "-o", "json", "--jobs", "3", cwd=new, status=status).stdout == from_git
    )


def risky_mapping(rng, depth=0):
    targets = ["a", "b", "a.a", "a.b", "b.a", "c.c", "c[0]", "a.c[1]", "fact:id", "fact:none"]
    entries = []
    for key in rng.sample("abc", rng.randint(1, 3)):
        target = rng.choice(targets)
        risky = [f"!ref {target}", f'!format "${{{target}}}"', f'[!format "${{{target}}}"]', "!required"]
        risky += ["", "null", "!delete ", "!append [1]", "[!omit 1]", "!retain {a: 1}"]
        plain = ["1", "[1, 2]", *[risky_mapping(rng, depth + 1) for _ in range(3 * (depth < 1))]]
        entries.append(f"{key}: {rng.choice(risky if rng.random() < 0.2 else plain)} ")
    return "{" + ", ".join(entries) + "}"


@pytest.mark.parametrize("lists", ["replace", "append"])
def test_unchanged_hosts_fail_just_where_render_does(run, write, lists):
    """diff merges little of a host that it passes over."""
    rng = random.Random(lists)
    hosts = {f"h{n}": {"low": rng.randrange(40), "middle": rng.randrange(40)} for n in range(1000)}
    layers = '["layers/${fact:low}.yaml", "layers/${fact:middle}.yaml", "layers/${fact:id}.yaml"]'
    files = {f"layers/{name}.yaml": risky_mapping(rng) for name in [*range(40), *list(hosts)[:500]]}
    project = f"hosts: hosts.json\nlists: {lists}\nlayers: {layers}\n"
    commit(write(files | {"hosts.json": json.dumps(hosts), "lamina.yaml": project}))
    sound = json.loads(run("render", "--all", "-o", "json", status=2).stdout)
    failing = json.loads(run("diff", "-o", "json", status=2).stdout)["failing"]
    assert 200 < len(sound) < 800
    assert {entry["host"] for entry in failing} == hosts.keys() - sound.keys()


@pytest.fixture
def compare(run, write):
    """compare(old, new, *options) is the diff of two one-layer projects."""

    def compare_layers(old, new, *options, hosts=("a",), status=1):
        for side, layer in (("old", old), ("new", new)):
            text = layer if isinstance(layer, str) else json.dumps(layer, ensure_ascii=False)
            files = ONE_FILE | {"hosts.json": json.dumps({host: {} for host in hosts}), "common.yaml": text}
            write({f"{side}/{name}": content for name, content in files.items()})
        return run("diff", "old", "new", *options, status=status).stdout

    return compare_layers


def longest_common(old, new):
    row = [0] * (len(new) + 1)
    for line in old:
        above = row[:]
        for at, other in enumerate(new):
            row[at + 1] = above[at] + 1 if line == other else max(row[at], above[at + 1])
    return row[-1]


def test_line_diffs_are_shortest(compare):
    rng = random.Random(1)
    old, new = ({f"k{n:03}": rng.choices("abcd", k=rng.randint(2, 20)) for n in range(200)} for _ in range(2))
    text = compare(*({key: "\n".join(lines) + "\n" for key, lines in side.items()} for side in (old, new)))
    blocks = dict(re.findall(r"^~ (k\d+):\n((?:    .*\n)+)", text, re.M))
    assert blocks.keys() == {key for key in old if old[key] != new[key]}
    for key, block in blocks.items():
        removed, added = (re.findall(rf"^    [{sign}] (.)$", block, re.M) for sign in "-+")
        assert len(old[key]) - len(removed) == longest_common(old[key], new[key])
        assert sorted(old[key] + added) == sorted(new[key] + removed)


def test_details_name_exactly_the_fields_that_changed(compare):
    rng = random.Random(2)
    old, new, expected = {}, {}, set()
    for key in (f"k{number}" for number in range(100)):
        old[key] = [{"name": f"n{at}", **{field: rng.randrange(3) for field in "abc"}} for at in range(6)]
        new[key] = [item | {rng.choice("abc"): rng.randrange(3)} for item in old[key]]
        for was, now in zip(old[key], new[key], strict=True):
            expected |= {
                (f"{key}[name={was['name']}].{f}", was[f], now[f]) for f in "abc" if was[f] != now[f]
            }
        rng.shuffle(new[key])
    details = [
        one for change in json.loads(compare(old, new, "-o", "json"))["changes"] for one in change["details"]
    ]
    assert {(one["key"], one["old"], one["new"]) for one in details if one["change"] != "moved"} == expected


def test_thousands_of_nameless_items_are_matched(compare):
    old, new = ({"l": [{"on": True, "a": at, "b": -at, "v": v} for at in range(5000)]} for v in (1, 2))
    (change,) = json.loads(compare(old, new, "-o", "json"))["changes"]
    assert [one["path"] for one in change["details"]] == [f"l[{at}].v" for at in range(5000)]


def test_a_large_shuffle_is_bounded(compare):
    lines = [f"line {number}" for number in range(30_000)]
    shuffled = random.Random(1).sample(lines, len(lines))
    text = compare(*({"list": side, "text": "\n".join(side)} for side in (lines, shuffled)))
    assert text.startswith("2 changes")
    assert len(text.splitlines()) < 420


def test_a_value_for_each_host_stays_a_few_lines(compare):
    hosts = [f"h{number}" for number in range(1200)]
    text = compare('url: !format "http://${fact:id}"', 'url: !format "https://${fact:id}"', hosts=hosts)
    assert text.startswith("1,200 changes on 1,200 of 1,200 hosts\n")
    assert len(text.splitlines()) <= 10
    assert "1,198 other changes" in text
    assert "-o json" in text


HOSTILE = [
    "`@MARK`",
    "``` @MARK",
    "x\n```\n@MARK <b>MARK</b>\n~~~\n# MARK",
    "<img src=MARK> | [MARK](x) | *MARK*",
    "\x1b[31mMARK\r\x07\x9b",
    "`" * 3000 + "MARK",
    " MARK\\",
]


def test_users_text_stays_text(compare):
    def layer(mark):
        return json.dumps(
            {text[:200]: text + mark for text in HOSTILE}
            | {"list": [text + mark for text in HOSTILE], "lines": f"{mark}\n".join(HOSTILE)}
        )

    hosts = ["@MARK", "`MARK`|<i>", "MARK\x1b[2J\n# MARK"]
    outputs = [
        compare(layer("1"), layer("2"), "-o", form, hosts=hosts) for form in ("markdown", "text", "json")
    ]
    assert [re.findall("[\x00-\x09\x0b-\x1f\x7f-\x9f]", output) for output in outputs] == [[], [], []]
    blocks = MarkdownIt("commonmark").enable("table").parse(outputs[0])
    tokens = [leaf for block in blocks for leaf in block.children or [block]]
    assert {token.type for token in tokens if "MARK" in token.content} == {"code_inline", "fence"}


@pytest.mark.parametrize(
    ("new", "status"),
    [
        ({f"key{number}": "é" * 50 for number in range(3000)}, 1),
        ({"k" * 900 + str(number): ["`" * 100_000, "x\n" * 5000] for number in range(20)}, 1),
        ("".join(f"key{number}: !required why\n" for number in range(600)), 2),
    ],
    ids=["many keys", "long values", "many errors"],
)
def test_markdown_fits_a_comment(compare, new, status):
    text = compare({}, new, "-o", "markdown", hosts=["h" * 200 + str(n) for n in range(9)], status=status)
    assert len(text) <= 65_536
    assert MarkdownIt("commonmark").parse(text)[-2].content.startswith("Shortened")


def test_a_hook_can_judge_what_is_staged(binary, write, tmp_path):
    hook = '#!/bin/sh\nlamina diff HEAD "$(git write-tree)" || [ $? -eq 1 ]\n'
    write(ONE_FILE | {"hosts.json": '{"a": {}}', "common.yaml": "x: 1"})
    commit(tmp_path)
    write({".git/hooks/pre-commit": hook})
    (tmp_path / ".git/hooks/pre-commit").chmod(0o755)
    (tmp_path / ".git/hooks/lamina").symlink_to(binary)
    env = os.environ | {"PATH": f"{tmp_path / '.git/hooks'}:{os.environ['PATH']}"}

    def try_commit(staged, unstaged):
        write({"common.yaml": staged})
        subprocess.run(["git", "add", "."], cwd=tmp_path, check=True)
        write({"common.yaml": unstaged})
        return subprocess.run(
            [*GIT, "commit", "-qm", "x"], cwd=tmp_path, env=env, capture_output=True, text=True
        )

    good, bad = try_commit("x: 2", "x: !ref nowhere"), try_commit("x: !ref nowhere", "x: 3")
    assert (good.returncode, bad.returncode) == (0, 1)
    assert "x: 1 -> 2" in good.stderr
    assert "nowhere" in bad.stderr
