"""lint on seeded random projects: acting on a finding changes no host, and planted faults are found."""

import json
import os
import random
import shutil

import pytest
from lint_projects import SYSTEMS, parent_of, random_project, save, without

SEEDS = int(os.environ.get("LAMINA_LINT_SEEDS", "100"))
DELETABLE = {"no-effect", "never-wins", "no-target", "unused-file", "unused-branch"}
CHUNKS = 5


def working_project(rng, run, folder):
    """A project none of whose hosts fails, saved in the folder, and its findings."""
    while True:
        files = random_project(rng)
        shutil.rmtree(folder, ignore_errors=True)
        save(folder, files)
        done = run("lint", "-o", "json", "--project", folder, status=None)
        assert done.returncode in (0, 1, 2), done.stderr
        if done.returncode != 2:
            return files, json.loads(done.stdout)


def act_on(finding, files, folder):
    name = finding["file"]
    if finding["rule"] == "unused-file":
        (folder / name).unlink()
        return
    index = finding["line"] - 1
    if "which leaves" in finding["message"]:
        lines = list(files[name])
        lines[index] = lines[index][: finding["column"] - 1] + lines[index][-1]  # up to the closing bracket
        save(folder, {name: lines})
        return
    if name == "lamina.yaml":
        index = parent_of(files[name], index)  # the layer of a `when`
    save(folder, {name: without(files[name], index)})


@pytest.mark.parametrize("chunk", range(CHUNKS))
def test_deleting_what_a_finding_names_changes_no_host(run, tmp_path, chunk):
    old, new = tmp_path / "old", tmp_path / "new"
    rules = set()
    for seed in range(chunk, SEEDS, CHUNKS):
        files, findings = working_project(random.Random(seed), run, old)
        save(new, files)
        for finding in findings:
            if finding["rule"] not in DELETABLE:
                continue
            rules.add(finding["rule"])
            act_on(finding, files, new)
            done = run("diff", old, new, status=None)
            assert done.returncode == 0, f"seed {seed}: {finding}\n{done.stdout}{done.stderr}"
            save(new, {finding["file"]: files[finding["file"]]})
    assert rules == DELETABLE


class Planter:
    """Adds faults to a project, under keys of their own, in layers, includes and settings alike."""

    def __init__(self, rng, files):
        self.rng, self.files, self.faults = rng, files, []
        self.hosts = [line.split(":")[0] for line in files["hosts.yaml"]]
        self.common = ["common.yaml", self.include("common.yaml", "low")]
        self.own = {}
        for host in self.hosts:
            self.own[host] = [f"hosts/{host}.yaml", self.include(f"hosts/{host}.yaml", host)]

    def include(self, includer, stem):
        self.files[f"planted/{stem}.yaml"] = []
        self.files[includer].insert(0, f"<<: !include {'../' * includer.count('/')}planted/{stem}.yaml")
        return f"planted/{stem}.yaml"

    def add(self, name, lines, rule=None):
        """The last line is the fault."""
        self.files[name] += lines
        if rule:
            self.faults.append((rule, name, len(self.files[name])))

    def entry(self, key, value, is_nested):
        return [f"{key}:", f"  inner: {value}"] if is_nested else [f"{key}: {value}"]

    def add_low(self, lines, rule=None):
        """In `common.yaml`, its include, or a settings file's `config` or branch."""
        place = self.rng.choice([*self.common, "config", "branch"])
        if place in self.common:
            self.add(place, lines, rule)
            return
        name = f"planted/settings{len(self.files)}.yml"
        self.files[name] = ["config:"] if place == "config" else ["lookup:", "  - id:", '      "h*":']
        self.add(name, [("  " if place == "config" else 8 * " ") + line for line in lines], rule)
        self.add("lamina.yaml", [f"  - settings: {name}"])

    def add_high(self, host, lines, rule=None):
        self.add(self.rng.choice(self.own[host]), lines, rule)

    def plant(self):
        rng, host = self.rng, self.rng.choice(self.hosts)
        host_layer = self.files["lamina.yaml"].pop()
        is_nested = rng.random() < 0.5

        value = rng.choice(["7", "text", "true", "!ref z"])
        self.add_low(self.entry("same", value, is_nested))
        self.add_high(host, self.entry("same", value, is_nested), "no-effect")

        self.add_low(self.entry("loser", rng.choice(["7", "[a]"]), is_nested), "never-wins")
        for each in self.hosts:
            self.add_high(each, self.entry("loser", each, is_nested))

        self.add_low(["target:", "  list: [a]"])
        removal = rng.choice(["key: null", "key: !delete", "list: [!omit b]", "list: !append [c, !omit b]"])
        self.add_high(host, ["target:", f"  {removal}"], "no-target")

        stale = rng.choice(["hosts/gone.yaml", "roles/gone.yaml"])
        self.files[stale] = []
        self.add(stale, ["a: 1"], "unused-file")

        self.files["planted/tables.yml"] = ["lookup:", "  os:", *(f"    {name}: {{}}" for name in SYSTEMS)]
        self.add("planted/tables.yml", ["    Plan9: {a: 1}"], "unused-branch")
        self.add("planted/tables.yml", ["  rack:"], "unknown-fact")
        self.add("planted/tables.yml", ["    default: {}"])
        self.add("lamina.yaml", ["  - settings: planted/tables.yml", host_layer])
        self.add("lamina.yaml", ["  - file: common.yaml", "    when: {os: Plan9}"], "unused-branch")

        self.files["planted/twice.yaml"] = ["list: [a]"]
        twice = "[../planted/twice.yaml, ../planted/twice.yaml]"
        self.add_high(host, ["twice:", f"  <<: !include {twice}"], "repeated-include")
        self.add_low([f"doubtful: {rng.choice(['1.10', '2.50'])}"], "ambiguous-scalar")


def test_planted_faults_are_all_found(run, tmp_path):
    for seed in range(SEEDS):
        rng = random.Random(seed)
        files, _ = working_project(rng, run, tmp_path / "project")
        planter = Planter(rng, files)
        planter.plant()
        save(tmp_path / "project", files)
        findings = json.loads(run("lint", "-o", "json", "--project", "project", status=1).stdout)
        found = {(finding["rule"], finding["file"], finding["line"]) for finding in findings}
        assert len({rule for rule, _, _ in planter.faults}) == 8
        assert set(planter.faults) - found == set(), f"seed {seed}"


def test_the_report_does_not_depend_on_the_threads(run, write):
    hosts = [f"h{number}" for number in range(200)]
    write(
        {
            "lamina.yaml": "hosts: hosts.json\nlayers: [common.yaml, 'hosts/${fact:id}.yaml']\n",
            "hosts.json": json.dumps(dict.fromkeys(hosts)),
            "common.yaml": "a: 1\nb: 1\nc: 1\n",
            "part.yaml": "c: 1\nd: no\n",
        }
        | {
            f"hosts/{host}.yaml": f"<<: !include ../part.yaml\na: {host}\nb: {len(host) - 1}\n"
            for host in hosts
        }
    )
    (text,) = {run("lint", "--jobs", jobs, status=1).stdout for jobs in ("1", "2", "7")}
    assert "common.yaml:1:1: never-wins" in text
    assert "part.yaml:1:1: no-effect" in text
    assert len(text.splitlines()) == 13  # these two, `d`, and `b` on ten hosts


def test_includes_that_double_at_each_level_take_no_time(run, write):
    levels = {f"{level}.yaml": f"<<: !include [{level + 1}.yaml, {level + 1}.yaml]\n" for level in range(100)}
    write(levels | {"100.yaml": "a: 1\n"})
    findings = json.loads(run("lint", "0.yaml", "-o", "json", status=1).stdout)
    assert [finding["rule"] for finding in findings] == 100 * ["repeated-include"]
