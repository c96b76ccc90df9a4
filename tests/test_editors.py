"""The schema of lamina.yaml and the manual's list of tags agree with the command."""

import json
import re

import jsonschema
import pytest
import yaml

GOOD = [
    "layers: [a.yaml]",
    "layers: []",
    "{as: lamina, layers: [/etc/app/a.yaml], map: {/etc/app: .}}",
    "{layers: [], schema: s.json, facts_schema: [a.json, {file: '${fact:id}.json', optional: true}]}",
    "{hosts: hosts.yaml, dialect: salt, lists: append, layers: ['*.yml', 'x/${fact:id}.yaml']}",
    "layers: [{file: a.yaml, when: {id: [h*, x], cores: 8, virtual: true}}]",
    "layers: [{file: '${fact:rack}.yaml', optional: true, required: true}]",
    "layers: [{file: a.yaml, under: a}]",
    "layers: [{settings: s.yml, under: a.b, when: {id: h}}]",
    "{layers: [a.yaml], lint: {ignore: [no-effect, ambiguous-scalar]}}",
]
BAD = [
    "[a.yaml]",
    "hosts: hosts.yaml",
    "layer: [a.yaml]",
    "layers: a.yaml",
    "{layers: [a.yaml], map: {etc: .}}",
    "{as: borgmatic, jobs: {a.yaml: x}}",
    "{layers: [], schema: {type: object}}",
    "{layers: [], facts_schema: {file: a.json, when: {id: h}}}",
    "layers: [[a.yaml]]",
    "layers: ['']",
    "layers: [{when: {id: h}}]",
    "layers: [{file: a.yaml, settings: s.yml}]",
    "layers: [{settings: s.yml, from: config}]",
    "layers: [{file: a.yaml, optinal: true}]",
    "layers: [{file: a.yaml, optional: maybe}]",
    "layers: [{file: a.yaml, when: prod}]",
    "layers: [{file: a.yaml, when: {os: {family: Debian}}}]",
    "{layers: [a.yaml], dialect: ansible}",
    "{layers: [a.yaml], lists: merge}",
    "{layers: [a.yaml], hosts: [h]}",
    "{layers: [a.yaml], lint: {ignored: [no-effect]}}",
    "{layers: [a.yaml], lint: {ignore: [no-efect]}}",
]


@pytest.fixture(scope="module")
def schema(root):
    schema = json.loads((root / "packaging/lamina.schema.json").read_text())
    jsonschema.Draft7Validator.check_schema(schema)
    return jsonschema.Draft7Validator(schema)


def test_the_examples_fit_the_schema(schema, root):
    projects = list(root.glob("examples/**/lamina.yaml"))
    assert projects
    for project in projects:
        schema.validate(yaml.safe_load(project.read_text()))


@pytest.mark.parametrize("text", GOOD + BAD)
def test_the_schema_and_the_command_take_the_same_files(schema, write, run, text):
    write(
        {
            "lamina.yaml": text,
            "a.yaml": "k: v",
            "s.yml": "config: {}",
            "hosts.yaml": "h: {cores: 8, virtual: true}",
        }
    )
    assert schema.is_valid(yaml.safe_load(text)) == (text in GOOD)
    assert (run("lint", "--hosts", "hosts.yaml", status=None).returncode in (0, 1)) == (text in GOOD)


def test_the_schema_knows_every_lint_rule(schema, run):
    rules = re.search(r"Rules:\n(.*?)\n\n", run("lint", "--help").stdout, re.S)[1].split()
    assert len(rules) > 10
    schema.validate({"layers": [], "lint": {"ignore": [*rules, {"rule": rules[0], "files": "old/*"}]}})
    assert run("lint", "/dev/null", *(f"--ignore={rule}" for rule in rules)).stderr == "no findings\n"


def test_the_editor_setting_lists_each_tag_on_each_kind_that_it_takes(root, write, run):
    setting = json.loads(re.search(r'"yaml.customTags": (.*)', (root / "docs/install.md").read_text())[1])
    spellings = {"scalar": ["name", ""], "mapping": ["{name: x}"], "sequence": ["[name]", "[{name: x}]"]}

    def is_taken(tag, node):
        entry = f"key:\n  - {tag} {node}\n" if tag == "!omit" else f"key: {tag} {node}\n"
        write(
            {
                "name": "x",
                "base.yaml": "name: x",
                "a.yaml": entry,
                "top.yaml": "key: !delete\n" * (tag == "!required"),
            }
        )
        return run("render", "base.yaml", "a.yaml", "top.yaml", status=None).returncode == 0

    tags = {entry.split()[0] for entry in setting}
    taken = {
        f"{tag} {kind}"
        for tag in tags
        for kind, nodes in spellings.items()
        if any(is_taken(tag, n) for n in nodes)
    }
    assert taken == set(setting)
