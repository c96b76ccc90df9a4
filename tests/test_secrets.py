"""Seeded random projects, with secrets planted in every way that lamina knows.

Each secret holds SECRET or SECRET_DIGITS and each ordinary string ORDINARY,
so that a report can be searched for them.
"""

import json
import random
import re
import subprocess

import pytest

SECRET = "hunter"
SECRET_DIGITS = "77317731"
ORDINARY = "plain"
HOSTS = ["h1", "h2"]
LAYERS = ["common.yaml", "roles/a.yaml", "roles/b.yaml", "hosts/h1.yaml"]
SECRET_NAMES = ["db_password", "authToken", "smtp_pass", "private_key", "APIKEY"]


def indented(lines):
    return ["  " + line for line in lines]


class Project:
    """A key's name decides its kind, so that any two files merge."""

    def __init__(self, seed):
        self.random = random.Random(seed)
        self.count = 0
        self.files = {
            "lamina.yaml": "dialect: yaml\nhosts: hosts.yaml\nlayers:\n  - common.yaml\n"
            "  - roles/${fact:roles}.yaml\n  - hosts/${fact:id}.yaml\n",
            "hosts.yaml": f"h1: {{roles: [a, b], join_token: {self.secret()}}}\n"
            f"h2: {{roles: [b], join_token: {self.secret()}}}\n",
        }
        # One layer tags these paths, and they are secret in all.
        tagging = self.random.choice(LAYERS)
        for name in LAYERS:
            tag = "!secret " if name == tagging else ""
            lines = [f"pin: {tag}{self.secret()}", f"vault: {tag}", f"  code: {self.secret()}"]
            lines.append("spare: !ref vault")
            self.files[name] = "\n".join(lines + self.mapping(0)) + "\n"

    def number(self):
        self.count += 1
        return self.count

    def secret(self):
        return f"{SECRET}{self.number()}"

    def ordinary(self):
        return f"{ORDINARY}{self.number()}"

    def file(self, lines, suffix="yaml"):
        name = f"parts/{self.number()}.{suffix}"
        self.files[name] = "\n".join(lines) + "\n"
        return name

    def secret_scalar(self, key):
        a, b = self.secret(), self.secret()
        return self.random.choice(
            [
                lambda: [f"{key}: {a}"],
                lambda: [f"{key}: {a}  # was {b}"],
                lambda: [f'"{key}": "{a} \\" {b}"'],
                lambda: [f"{key}: 'é {a}", f"  {b}'"],
                lambda: [f"{key}:", f"  {a}"],
                lambda: [f"{key}: |", f"  {a}", f"  {b}: {a}"],
                lambda: [f"{key}: >-", f"  {a}", "", f"  # {b}"],
                lambda: [f"{key}: !text {self.file([a], 'txt')}"],
                lambda: [f"{key}: !include {self.file([a])}"],
                lambda: [f"{key}: &a{a[6:]} {a}", f"copy_of_{len(key)}_{a[6:]}: *a{a[6:]}"],
            ]
        )()

    def planted(self):
        """Entries with secrets, each under keys of its own."""
        a, b, n = self.secret(), self.secret(), self.number()
        return [
            lambda: self.secret_scalar(self.random.choice(SECRET_NAMES)),
            lambda: [f"credentials: {{login: {a}, more: [{b}]}}"],
            lambda: [f"secrets: !include {self.file([f'login: {a}', 'more:', f'  - {b}'])}"],
            lambda: [
                f"db_secrets: !include {self.file([f'code: 0{SECRET_DIGITS}', f'ratio: {SECRET_DIGITS}.10'])}"
            ],
            lambda: ["pair:", f"  <<: !include {self.file([f'value: {a}'])}", "  name: API_TOKEN"],
            lambda: [f"s_credential: &m{n}", f"  login: {a}", "merged:", f"  <<: *m{n}", "  port: 1"],
            lambda: [f"base: !secret &t{n} {{word: {a}}}", f"derived: {{<<: *t{n}, port: 1}}"],
            lambda: [f"own{n}: !secret {a}", f"text{n}: !secret:text {self.file([b], 'txt')}"],
            lambda: [f"url: pg://app:{a}@db/x"],
            lambda: ["environment:", f"  - PGPASSWORD={a} {b}", "  - TZ=UTC"],
            lambda: ["env:", "  - name: API_TOKEN", f"    value: {a}"],
            lambda: [f"args: !append [-v, !secret {a}]"],
            lambda: ["users: !merge:name", f"  - {{name: u{n % 2}, code: !secret {a}}}"],
            lambda: [
                "pem: |",
                "  -----BEGIN EC PRIVATE KEY-----",
                f"  {a}",
                "  -----END EC PRIVATE KEY-----",
            ],
            lambda: ["copied: !ref pin", "copied_all: !ref vault", "copied_part: !ref spare.code"],
            lambda: ['made: !format "${fact:id} ${vault.code}"', "joined: !ref fact:join_token"],
        ]

    def ordinary_entries(self, depth):
        key = self.random.randrange(3)
        tag = self.random.choice(["", "", "!append ", "!prepend ", "!retain "])
        entries = [
            lambda: [f"s{key}: {self.ordinary()}"],
            lambda: [f"s{key}: {self.number()}"],
            lambda: [f"s{key}: {self.random.choice(['null', '!delete', '!ref fact:id', 'true'])}"],
            lambda: [f"l{key}: {tag}[{self.ordinary()}, x{self.random.randrange(2)}]"],
            lambda: [f"l{key}: [!omit x{self.random.randrange(2)}]"],
        ]
        if depth < 2:
            n, kept = self.number(), "!retain" if tag == "!retain " else ""
            entries += [
                lambda: [f"m{key}: {kept}", *indented(self.mapping(depth + 1))],
                lambda: [f"m{key}: !include {self.file(self.mapping(depth + 1))}"],
                lambda: [f"<<: !include {self.file(self.mapping(depth + 1))}"],
                lambda: [f"m3: &o{n} {{s0: {self.ordinary()}, s1: 1}}", f"m4: {{<<: *o{n}, s1: 2}}"],
            ]
        return entries

    def mapping(self, depth):
        lines, used = [], set()
        for _ in range(8 - 2 * depth):
            choices = self.planted() if self.random.random() < 0.5 else self.ordinary_entries(depth)
            entry = self.random.choice(choices)()
            keys = {line.split(":")[0].strip('"') for line in entry if line[:1].strip()}
            if not keys & used:
                used |= keys
                lines += entry
        return lines


def paths_in(value, path=""):
    if isinstance(value, dict):
        children = [(f"{path}.{key}".lstrip("."), child) for key, child in value.items()]
    elif isinstance(value, list):
        children = [(f"{path}[{index}]", child) for index, child in enumerate(value)]
    else:
        children = []
    for child_path, child in children:
        yield child_path, child
        yield from paths_in(child, child_path)


def report(run, *arguments, status=None):
    """All that a command says, which must hold no secret."""
    done = run(*arguments, status=status)
    text = done.stdout + done.stderr
    assert done.returncode in (0, 1, 2), text
    assert SECRET not in text and SECRET_DIGITS not in text, f"lamina {' '.join(arguments)}\n{text}"
    return text


def configuration(run, host):
    return json.loads(run("render", "--host", host, "-o", "json").stdout)


@pytest.mark.parametrize("seed", range(12))
def test_explain_and_query_hide_secrets_and_nothing_else(seed, write, run):
    project = Project(seed)
    write(project.files)
    values = dict(paths_in(configuration(run, "h1")))
    assert SECRET in json.dumps(values)

    whole = json.loads(report(run, "explain", ".", "--all", "-o", "json", status=0))["h1"]["value"]
    shown = dict(paths_in(whole))
    for path, value in values.items():
        if SECRET not in json.dumps(value) and not re.search("credential|secrets", path):
            assert shown[path] == value, path

    for path in project.random.sample(sorted(values), 20):
        output = project.random.choice(["text", "json"])
        report(run, "explain", path, "--all", "-o", output)
        report(run, "query", path, "-o", output, status=0)


@pytest.mark.parametrize("seed", range(12))
def test_diff_and_lint_hide_secrets(seed, write, run):
    old, new = Project(seed), Project(seed + 1000)
    write({f"old/{name}": text for name, text in old.files.items()})
    write({f"new/{name}": text for name, text in new.files.items()})
    for output in ["text", "json", "markdown"]:
        assert "pin" in report(run, "diff", "old", "new", "-o", output, status=1)
    for output in ["text", "json", "github"]:
        report(run, "lint", "--project", "old", "-o", output)


def break_syntax(text, chance):
    at = chance.randrange(len(text))
    if chance.random() < 0.3:
        at = text.rfind("\n", 0, at) + 1
    stray = chance.choice(["\t", '"', "'", "[", "{", "}", ": ", " ", "\n", "@", "{{ ", "- ", "\x01", "*", ""])
    return text[:at] + stray + text[at + chance.choice([0, 0, 1, 2]) :]


def break_meaning(text, chance):
    """The file still parses, and each key keeps its path."""
    lines = text.splitlines(keepends=True)
    entries = [at for at, line in enumerate(lines) if re.match(r" *(- )?\w+: [^|>'\s]", line)]
    if not entries:
        return text
    at = chance.choice(entries)
    if chance.random() < 0.5:
        lines.insert(at, lines[at])
    else:
        tag = chance.choice(["!retain", "!omit", "!!int", "!delete", "!merge:x"])
        lines[at] = re.sub(r"^([^:]*): (?![!*])", rf"\1: {tag} ", lines[at])
    return "".join(lines)


@pytest.mark.parametrize("seed", range(12))
def test_errors_hide_secrets(seed, write, run):
    project = Project(seed)
    write(project.files)
    names = [name for name in run("deps", "--all").stdout.split() if name.endswith(".yaml")]
    errors = 0
    for _ in range(60):
        name = project.random.choice(names)
        damage = project.random.choice([break_syntax, break_meaning])
        write({name: damage(project.files[name], project.random)})
        done = run(
            "render",
            "--all",
            status=None,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.PIPE,
            capture_output=False,
        )
        assert done.returncode in (0, 2)
        # Damage that still parses may have renamed a key or moved a value, which is then no secret.
        if damage is break_meaning or "invalid YAML" in done.stderr:
            errors += done.returncode == 2
            assert SECRET not in done.stderr
        write({name: project.files[name]})
    assert errors >= 10


@pytest.mark.parametrize("seed", range(12))
def test_explain_ends_at_the_value_that_get_prints(seed, write, run):
    project = Project(seed)
    write(project.files)
    paths = {path for host in HOSTS for path, _ in paths_in(configuration(run, host))}
    for path in project.random.sample(sorted(paths), 25):
        options = [path, "--host", project.random.choice(HOSTS), "-o", "json"]
        got = run("get", *options, status=None)
        told = json.loads(run("explain", *options, "--show-secrets", status=got.returncode).stdout)
        assert told["found"] == (got.returncode == 0)
        last = told["history"][-1] if told["history"] else None
        if not told["found"]:
            assert last is None or last["action"] == "delete" or "parent" in last or "[" in path, path
            continue
        assert told["value"] == json.loads(got.stdout)
        assert last is not None, path
        if last["outcome"] == "wins" and "parent" not in last and not told["made_from"]:
            if not isinstance(told["value"], (dict, list)):
                assert last["value"] == told["value"], path
            assert last["line"] <= len(project.files[last["file"]].splitlines())
