"""lamina.borgmatic beside borgmatic's own loader, and under real borgmatic and borg."""

import os
import random
import subprocess
import sys
from pathlib import Path

import pytest
from borgmatic.config import load, validate

from lamina.borgmatic import load_configuration

SCALARS = [
    *"word yes off true ~ 0 -7 0644 0o17 0x1F 1_000 1:30 1.10 1e3 .inf é 2024-01-02".split(),
    *["'1'", '"a\\tb"', "'{hostname}'", "''", "'2024-01-02'", "!!str 5", "!!binary aGk=", "1" * 30],
    *["2024-01-02T03:04:05", "2024-1-2 3:04:05.1234567 -5", "2024-01-02t03:04:05.5+01:30"],
]
SCALAR_KEYS = ["s", "S", "_s", "80", "1.5", "true", "2024-01-02"]


@pytest.fixture(autouse=True)
def in_tmp_path(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("HOME", str(tmp_path))


def typed(value):
    """Equal only for equal values of the same types."""
    if isinstance(value, dict):
        return {typed(key): typed(item) for key, item in value.items()}
    if isinstance(value, list):
        return tuple(map(typed, value))
    return f"{type(value).__name__} {value}"


def loaded(loader, name):
    paths = set()
    return typed(loader(name, paths)), paths


class Includes:
    """Writes a random tree of includes that stays clear of the differences in docs/borgmatic.md.

    A key's name decides its kind, so that merges do not clash. To aim a tag, it asks borgmatic what is below.
    """

    def __init__(self, seed):
        self.random = random.Random(seed)
        self.files = []
        self.count = 0

    def unique(self, prefix):
        self.count += 1
        return f"{prefix}{self.count}"

    def file(self, depth):
        if self.files and depth and self.random.random() < 0.2:
            return self.random.choice(self.files)
        path = Path(self.random.choice([".", "sub", "sub/deep", "other"]), self.unique("f") + ".yaml")
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(self.mapping(path.parent, depth, None) + "\n")
        self.files.append(path)
        return path

    def names(self, folder, files):
        forms = [str, os.path.abspath, "~/{}".format, "./{}".format, lambda to: os.path.relpath(to, folder)]
        return [f"'{self.random.choice(forms)(file)}'" for file in files]

    def include(self, folder, files):
        names = self.names(folder, files)
        return f"!include {names[0]}" if len(names) == 1 else f"!include [{', '.join(names)}]"

    def some_files(self, depth):
        return [self.file(depth + 1) for _ in range(self.random.choice([1, 1, 2]))]

    def mapping(self, folder, depth, below):
        """`below` is what it will be merged over, or None if nothing outside it can be."""
        entries, chance = [], self.random.random
        if below is None and depth < 3 and chance() < 0.7:
            files = self.some_files(depth)
            entries.append(f"<<: {self.include(folder, files)}")
            Path("probe.yaml").write_text(f"<<: {self.include('.', files)}")
            below = load.load_configuration("probe.yaml")
        below = below or {}
        for key in self.random.sample(SCALAR_KEYS, self.random.randint(0, 3)):
            entries.append(f"{key}: {self.random.choice(SCALARS)}")
        for key in self.random.sample(["l1", "l2"], self.random.randint(0, 2)):
            entries.append(f"{key}: {self.list(below.get(key))}")
        if depth < 3 and chance() < 0.6:
            retain = "m" in below and chance() < 0.2
            inner = self.mapping(folder, depth + 1, {} if retain else below.get("m", {}))
            entries.append(f"m: {'!retain ' * retain}{inner}")
        if depth < 2 and chance() < 0.2:
            entries.append(f"{self.unique('own')}: {self.mapping(folder, depth + 1, None)}")
        if depth < 2 and chance() < 0.2:
            entries.append(f"{self.unique('own')}: {self.include(folder, self.some_files(depth))}")
        self.random.shuffle(entries)
        if chance() < 0.15:
            anchor = self.unique("anchor")
            entries.append(f"{anchor}: &{anchor} {{l1: {self.list(None)}, s: 1}}")
            entries.append(f"{self.unique('own')}: {{<<: *{anchor}, l1: {self.list(None)}}}")
        return "{" + ", ".join(entries) + " }"

    def list(self, below):
        choices = [*SCALARS, self.unique("item"), self.unique("item"), "{name: x}", "[1]"]
        items = [*self.random.sample(choices, self.random.randint(0, 3)), self.unique("item")]
        if below and self.random.random() < 0.2:
            return f"!retain [{', '.join(items)}]"
        targets = [item for item in below or [] if str(item).startswith("item")]
        if targets and self.random.random() < 0.5:
            items.insert(0, f"!omit {self.random.choice(targets)}")
        return f"[{', '.join(items)}]"


@pytest.mark.parametrize("seed", range(150))
def test_random_trees_of_includes(seed):
    name = str(Includes(seed).file(0))
    assert loaded(load_configuration, name) == loaded(load.load_configuration, name)


def test_borgmatics_schema():
    name = validate.schema_filename()
    assert loaded(load_configuration, name) == loaded(load.load_configuration, name)


@pytest.mark.parametrize(
    "text",
    ["", "word", "!!set {a: , b: }", "!!pairs [a: 1, a: 2]", "!!omap [b: 1, a: 2]", "!!timestamp 2024-01-02"],
)
def test_odd_documents(write, text):
    write({"a.yaml": text})
    assert load_configuration(Path("a.yaml")) == load.load_configuration(Path("a.yaml"))


def test_constants_keep_the_order_in_which_borgmatic_applies_them(write):
    write({"a.yaml": "<<: !include b.yaml\nconstants: {z: 1, B: 2}", "b.yaml": "constants: {y: 3, a: 4}"})
    for loader in (load.load_configuration, load_configuration):
        assert list(loader("a.yaml")["constants"]) == ["B", "a", "y", "z"]


def test_paths_keep_their_links(write):
    write({"real/a.yaml": "<<: !include b.yaml", "real/b.yaml": "<<: !include c.yaml", "c": "a: 1"})
    Path("link").symlink_to("real")
    Path("real/c.yaml").symlink_to("../c")
    assert loaded(load_configuration, "link/a.yaml") == loaded(load.load_configuration, "link/a.yaml")


@pytest.mark.parametrize(
    ("text", "exception"),
    [
        (None, FileNotFoundError),
        ("a: !include missing.yaml", FileNotFoundError),
        ("a: !include .", IsADirectoryError),
        ("a: !retain [1]", ValueError),
        ("a: [1]\na: 2", ValueError),
        ("a: 2024-13-01", ValueError),
    ],
)
def test_the_same_exceptions(write, text, exception):
    write({} if text is None else {"a.yaml": text})
    for loader in (load.load_configuration, load_configuration):
        with pytest.raises(exception):
            loader("a.yaml")


@pytest.mark.parametrize("text", ["a: [", "a: !include a.yaml", "a: !nonsense 1"])
def test_other_faults_are_value_errors(write, text):
    write({"a.yaml": text})
    with pytest.raises(ValueError, match=r"a\.yaml:\d"):
        load_configuration("a.yaml")


def test_an_unreadable_file(write):
    write({"a.yaml": "a: 1"})
    Path("a.yaml").chmod(0)
    # In a user namespace without a mapping, even root obeys a file's mode.
    script = "import lamina.borgmatic; lamina.borgmatic.load_configuration('a.yaml')"
    done = subprocess.run(["unshare", "-U", sys.executable, "-c", script], capture_output=True, text=True)
    assert "\nPermissionError: " in done.stderr


INCLUDED = {"a": "k: {v: a}\nl: [16, x, {n: 1}]", "b": "v: b", "c": "w: c", "empty": ""}
DIFFERENCES = {
    "a second << under a key": (
        "k:\n  <<: !include b\n  <<: !include c",
        lambda config: config["k"],
        {"w": "c"},
        {"v": "b", "w": "c"},
    ),
    "an outer include": ("<<: !include a\nk: {<<: !include b }", lambda config: config["k"]["v"], "a", "b"),
    "an omit's spelling": ("<<: !include a\nl: [!omit 0x10]", lambda config: 16 in config["l"], True, False),
    "an omitted mapping": ("<<: !include a\nl: [!omit {n: 1}]", lambda config: len(config["l"]), 3, 2),
    "an omit's own list": ("<<: !include a\nl: [!omit x, x]", lambda config: "x" in config["l"], False, True),
    "keys of one text": ("80: a\n'80': b", list, ["80"], [80]),
    "a tag over nothing": ("<<: !include b\nl: !retain [1]", lambda config: config["l"], None, [1]),
    "an include over a mapping": (
        "<<: !include a\nk: !include c",
        lambda c: c["k"],
        None,
        {"v": "a", "w": "c"},
    ),
    "an empty merged file": ("<<: !include empty\nv: 1", lambda config: config["v"], None, 1),
}


@pytest.mark.parametrize(("text", "look", "theirs", "ours"), DIFFERENCES.values(), ids=DIFFERENCES)
def test_the_documented_differences(write, text, look, theirs, ours):
    """None stands for an error."""
    write(INCLUDED | {"main": text})
    assert look(load_configuration("main")) == ours
    if theirs is None:
        with pytest.raises((ValueError, validate.ruamel.yaml.YAMLError)):
            load.load_configuration("main")
    else:
        assert look(load.load_configuration("main")) == theirs


def test_the_working_directory_comes_first(write):
    write({"sub/main": "!include a", "sub/a": "beside", "a": "here"})
    assert load_configuration("sub/main") == "here"


@pytest.fixture
def backup(write, tmp_path):
    """backup(program, configuration) makes a repository and an archive, and lists the archive's files."""
    write(
        {
            "data/kept/a": "",
            "data/omitted/b": "",
            "data/added/c": "",
            "common.yaml": f"""
source_directories: [{tmp_path}/data/kept, {tmp_path}/data/omitted]
repositories: [{{path: {tmp_path}/repository}}]
user_runtime_directory: {tmp_path}/run
""",
            # Only lamina knows !prepend, so borgmatic's own loader cannot pass for it.
            "host.yaml": f"""
source_directories: !prepend [!omit {tmp_path}/data/omitted, {tmp_path}/data/added]
""",
        }
    )

    def run(*command):
        done = subprocess.run(command, capture_output=True, text=True, timeout=120)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    def make_archive(program, configuration):
        run("borg", "init", "--encryption=none", "repository")
        run(Path(sys.executable).with_name(program), "--config", configuration, "create")
        archive = run("borg", "list", "--short", "repository").strip()
        paths = run("borg", "list", "--short", f"repository::{archive}").splitlines()
        return {os.path.relpath(f"/{path}", tmp_path) for path in paths}

    return make_archive


def test_a_backup_through_lamina_borgmatic(backup, write):
    write({"config.yaml": "<<: !include [common.yaml, host.yaml]"})
    archived = backup("lamina-borgmatic", "config.yaml")
    assert {"data/kept/a", "data/added/c", "common.yaml", "host.yaml"} <= archived
    assert not any("omitted" in path for path in archived)


def test_a_backup_from_a_rendered_configuration(backup, write, run):
    project = "hosts: hosts.yaml\ndialect: borgmatic\nlayers: [common.yaml, host.yaml]"
    write({"lamina.yaml": project, "hosts.yaml": "web1:"})
    run("render", "--all", "--out", "out")
    archived = backup("borgmatic", "out/web1.yaml")
    assert {"data/kept/a", "data/added/c"} <= archived
    assert not any("omitted" in path for path in archived)
