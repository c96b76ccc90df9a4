"""The execution module, macros.sls and the external pillar, under a real `salt-call --local`.

Salt probes the network for its grains, so it always runs in a namespace without one.
"""

import json
import os
import random
import re
import subprocess
import sys
from importlib import resources
from pathlib import Path

import pytest
import yaml

FORMULA = {
    "base/macros.sls": resources.files("lamina.salt").joinpath("macros.sls").read_text(),
    "base/foo/settings.yml": """\
{% from tpldir ~ '/map.jinja' import imported %}
config:
  <<: !include [common.yml, conf.d/*.yml, salt://shared/url.yml]
  level: defaults
  jinja: {{ grains['site'] }}-{{ imported }}-{{ salt['pillar.get']('word') }}
  banner: !text shared/banner.txt
  dropped: 1
  nested: {ours: 1}
lookup:
  - site:
      fra*: {level: filtered defaults, packages: !append [fra]}
""",
    "base/foo/map.jinja": "{% set imported = 'map' %}",
    "base/foo/common.yml": "packages: [curl]",
    "base/foo/conf.d/a.yml": "enabled: yes",
    "base/shared/url.yml": "url: !include beside.yml",
    "base/shared/beside.yml": "found",
    "base/shared/banner.txt": "{{ not jinja }}\n",
    "pillar/top.sls": "base: {'*': [foo]}",
    "pillar/foo.sls": """\
word: pillar
foo:
  config: {level: pillar, password: hunter2, dropped: null}
  lookup:
    - site: {fra1: {level: filtered pillar}}
""",
}
SETTINGS = {
    "packages": ["curl", "fra"],
    "enabled": True,
    "url": "found",
    "level": "filtered pillar",
    "jinja": "fra1-map-pillar",
    "banner": "{{ not jinja }}",
    "nested": {"ours": 1},
    "password": "hunter2",
}


@pytest.fixture
def salt_call(write, tmp_path):
    """salt_call("test.ping", id="web1") gives the function's result. Keywords are the minion's options."""

    def call(*arguments, fails=False, **options):
        minion = {
            "id": "web1",
            "root_dir": str(tmp_path / "root"),
            "file_roots": {name: [str(tmp_path / name)] for name in ("base", "test")},
            "pillar_roots": {"base": [str(tmp_path / "pillar")]},
            "grains": {"site": "fra1"},
            "enable_fqdns_grains": False,
            "enable_gpu_grains": False,
        }
        write({"etc/minion": yaml.safe_dump(minion | options)})
        program = [
            Path(sys.executable).with_name("salt-call"),
            "--local",
            "-c",
            tmp_path / "etc",
            "--out=json",
        ]
        done = subprocess.run(
            ["unshare", "-rn", *program, *arguments], capture_output=True, text=True, timeout=300
        )
        assert (done.returncode != 0) == fails, done.stdout + done.stderr
        return done.stdout + done.stderr if fails else json.loads(done.stdout)["local"]

    return call


def test_settings_from_the_command_line(write, salt_call):
    write(FORMULA)
    assert salt_call("lamina.settings", "foo") == SETTINGS


def test_explain(write, salt_call):
    write(FORMULA)
    why = salt_call("lamina.explain", "foo", ".")
    assert why["value"] == SETTINGS | {"password": "<hidden>"}
    assert [step["file"] for step in why["history"]][-3:] == ["foo/settings.yml", "<pillar>", "<pillar>"]
    assert "hunter2" not in json.dumps(why)


def test_states_write_files_from_settings(write, salt_call, tmp_path):
    def state(name):
        return f"{tmp_path}/{name}.json:\n" + "  file.managed:\n  - contents: {{ settings|tojson|tojson }}"

    write(
        FORMULA
        | {
            "base/top.sls": "base: {'*': [foo, direct]}\ntest: {'*': [other]}",
            "base/foo/settings.sls": """\
{% from 'macros.sls' import load_settings with context %}
{% set settings = {'nested': {'given': 1}, 'dropped': 0, 'level': 'given', 'unset': none} %}
{% do load_settings('foo', settings) %}
""",
            "base/foo/init.sls": "{% from 'foo/settings.sls' import settings with context %}\n"
            + state("macro"),
            "base/direct.sls": "{% set settings = salt['lamina.settings']('foo') %}\n" + state("direct"),
            "test/other.sls": "{% set settings = salt.lamina.settings('foo') %}\n" + state("other"),
            "test/foo/defaults.yml": "config: {env: {{ saltenv }}, included: !include common.yml }",
            "test/foo/common.yml": "from test",
        }
    )
    salt_call("state.apply", "pillar={foo: {config: {extra: 1}}}")
    written = {path.stem: json.loads(path.read_text()) for path in tmp_path.glob("*.json")}
    assert written["direct"] == SETTINGS | {"extra": 1}
    assert written["macro"] == written["direct"] | {"nested": {"given": 1, "ours": 1}, "unset": None}
    assert (written["other"]["env"], written["other"]["included"]) == ("test", "from test")


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({}, "Neither salt://foo/settings.yml nor salt://foo/defaults.yml"),
        ({"base/foo/settings.yml": "config:\n  a: !include gone.yml"}, "foo/settings.yml:2:"),
        ({"base/foo/settings.yml": "config: {{ nonesuch }}"}, "salt://foo/settings.yml:1: Jinja variable"),
        (FORMULA | {"pillar/foo.sls": "["}, "The pillar failed to render"),
    ],
)
def test_errors_fail_the_call(write, salt_call, files, message):
    write(files)
    assert message in salt_call("lamina.settings", "foo", fails=True)


def test_a_file_past_the_limit(write, salt_call):
    write({"base/foo/settings.yml": "#" * (65 << 20)})
    assert "larger than the limit of 64 MiB" in salt_call("lamina.settings", "foo", fails=True)


def test_a_jinja_error_quotes_no_imported_file(write, salt_call):
    write(
        {
            "base/foo/settings.yml": "{% import_yaml 'foo/map.yaml' as map %}",
            "base/foo/map.yaml": "password: hunter2\nport: {{ nonesuch }}",
        }
    )
    output = salt_call("--log-level=quiet", "lamina.settings", "foo", fails=True)
    assert "'nonesuch' is undefined" in output
    assert "hunter2" not in output


PROJECT = {
    "config/lamina.yaml": """\
hosts: hosts.yaml
layers: [common.yaml, 'roles/${fact:role}.yaml', {file: 'sites/${fact:site}.yaml', optional: true}]
""",
    "config/hosts.yaml": "web1: {role: web}\ndb1: {role: db}",
    "config/common.yaml": "app: {name: !ref fact:id }",
    "config/roles/web.yaml": "app: {role: web}",
    "config/roles/db.yaml": "app: {role: db}",
    "config/sites/fra1.yaml": "app: {site: fra1}",
}
CLAIMS = {"site": "fra1", "role": "db", "id": "db1"}


@pytest.fixture
def pillar(write, salt_call, tmp_path):
    """pillar(files, grains) is the pillar of a minion that claims CLAIMS, from PROJECT with these changes."""

    def get_pillar(files, grains=None, folder="config", setting=None, **options):
        project = str(write(PROJECT | files) / folder)
        setting = setting or (project if grains is None else {"project": project, "grains": grains})
        write({"show.sls": "{{ pillar | tojson }}"})
        command = ["slsutil.renderer", str(tmp_path / "show.sls")]
        return salt_call(*command, ext_pillar=[{"lamina": setting}], grains=CLAIMS, **options)

    return get_pillar


def test_grains_choose_no_layer_by_default(pillar):
    assert pillar({}) == {"app": {"name": "web1", "role": "web"}}


def test_listed_grains_choose_layers_but_never_the_id(pillar):
    assert pillar({}, ["site", "id", "absent"]) == {"app": {"name": "web1", "role": "web", "site": "fra1"}}


def test_the_pillar_is_read_as_salt_reads_unless_the_project_names_a_dialect(pillar):
    files = {
        "config/lamina.yaml": "layers: [common.yaml]",
        "config/common.yaml": "{allow_root: no, mode: 0644}",
    }
    assert pillar(files) == {"allow_root": False, "mode": 644}
    files["config/lamina.yaml"] += "\ndialect: yaml"
    assert pillar(files) == {"allow_root": "no", "mode": 644}


def test_a_project_without_an_inventory(pillar):
    files = {"config/lamina.yaml": "layers: [common.yaml, 'roles/${fact:role}.yaml']"}
    assert pillar(files, ["role", "id"]) == {"app": {"name": "web1", "role": "db"}}


def test_a_hiera_project_without_facts_knows_the_minions_name(pillar):
    hierarchy = "{version: 5, hierarchy: [{name: node, path: '%{trusted.certname}.yaml'}]}"
    files = {"puppet/hiera.yaml": hierarchy, "puppet/data/web1.yaml": "app: mine"}
    assert pillar(files, folder="puppet") == {"app": "mine"}
    assert pillar(files, folder="puppet", id="web2") == {}


def test_the_pillarenv_chooses_the_project(pillar, tmp_path):
    files = {f"{name}/lamina.yaml": "layers: [a.yaml]" for name in ("base", "test")}
    files |= {"base/a.yaml": "app: base", "test/a.yaml": "app: test"}
    assert pillar(files, folder="__env__") == {"app": "base"}
    assert pillar(files, folder="__env__", pillarenv="test") == {"app": "test"}
    assert "not a folder's name" in pillar(files, folder="base/__env__", pillarenv="../test")["_errors"][0]
    named = {"project": {"dev": str(tmp_path / "test")}}
    assert pillar(files, setting=named, pillarenv="dev") == {"app": "test"}
    assert "no path for the pillarenv base" in pillar(files, setting=named)["_errors"][0]


def test_the_manuals_guard_stops_states_that_lack_the_pillar(root, write, salt_call, tmp_path):
    page = (root / "docs/salt.md").read_text()
    guard = re.search(r"^\{% if not pillar.*", page, re.M)[0]
    setting = yaml.safe_load(re.search(r"```yaml\n(ext_pillar:.*?)```", page, re.S)[1])["ext_pillar"][0][
        "lamina"
    ]
    setting["project"] = str(tmp_path / "config")
    write(PROJECT | {"base/top.sls": guard + "\nbase: {'*': [a]}", "base/a.sls": "a: test.nop"})
    assert [
        state["result"] for state in salt_call("state.apply", ext_pillar=[{"lamina": setting}]).values()
    ] == [True]
    assert "lamina" in salt_call("state.apply", ext_pillar=[{"uninstalled": setting}], fails=True)


@pytest.fixture
def on_master(write, tmp_path):
    """on_master("salt-run", ...) gives the result of one of the master's commands. No daemon runs."""

    def call(program, *arguments, **options):
        master = {
            "root_dir": str(tmp_path / "root"),
            "file_roots": {"base": [str(tmp_path / "base")]},
            "pillar_roots": {"base": [str(tmp_path / "pillar")]},
            "enable_fqdns_grains": False,
            "enable_gpu_grains": False,
        }
        (tmp_path / "root/var/cache/salt/master/proc").mkdir(parents=True)  # as the daemon would
        write({"etc/master": yaml.safe_dump(master | options)})
        command = [Path(sys.executable).with_name(program), "-c", tmp_path / "etc", "--out=json", *arguments]
        env = os.environ | {"PATH": f"{tmp_path}/bin:{Path(sys.executable).parent}:{os.environ['PATH']}"}
        done = subprocess.run(
            ["unshare", "-rn", *command], capture_output=True, text=True, timeout=600, env=env
        )
        assert done.returncode == 0, done.stdout + done.stderr
        return json.loads(done.stdout)

    return call


def test_the_master_orchestrates_though_the_inventory_lacks_it(write, on_master, tmp_path):
    write(PROJECT | {"base/orch.sls": "a: test.nop"})
    result = on_master(
        "salt-run", "state.orchestrate", "orch", ext_pillar=[{"lamina": str(tmp_path / "config")}]
    )
    [states] = result["data"].values()
    assert [state["result"] for state in states.values()] == [True]


def test_settings_under_salt_ssh(write, on_master, tmp_path):
    # The target is this machine without lamina, behind stand-ins for ssh and scp.
    target = {
        "host": "target",
        "thin_dir": str(tmp_path / "thin"),
        "grains": {"site": "fra1"},
        "priv": "agent-forwarding",
    }
    target["minion_opts"] = {"enable_fqdns_grains": False, "enable_gpu_grains": False}
    write(
        FORMULA
        | {
            "etc/roster": yaml.safe_dump({"web1": target}),
            "base/a.sls": "a:\n  test.nop:\n  - settings: {{ salt['lamina.settings']('foo') | tojson }}",
            "bin/ssh": "#!/bin/bash\n[[ $1 == -V ]] && echo OpenSSH_9.2 >&2 && exit\n"
            'while [[ $1 == -o || $1 == target ]]; do [[ $1 == -o ]] && shift; shift; done\nexec sh -c "$*"',
            "bin/scp": '#!/bin/bash\nfiles=("${@: -2}")\ncp "${files[0]}" "${files[1]#*:}"',
        }
    )
    for program in (tmp_path / "bin").iterdir():
        program.chmod(0o755)
    [chunk] = on_master("salt-ssh", "web1", "state.show_low_sls", "a")["web1"]
    assert chunk["settings"] == SETTINGS


@pytest.mark.parametrize("inventory", ["web2: {role: web}", "{}"])
def test_an_unlisted_minion_fails(pillar, inventory):
    result = pillar({"config/hosts.yaml": inventory}, ["role"])
    assert list(result) == ["_errors"]
    assert "Cannot render web1" in result["_errors"][0]
    assert "web2" not in result["_errors"][0]


def test_an_invalid_host_gets_no_pillar(pillar):
    files = {
        "config/lamina.yaml": "{hosts: hosts.yaml, schema: schema.yaml, layers: [common.yaml]}",
        "config/schema.yaml": "properties: {app: {required: [port]}}",
    }
    result = pillar(files, pillar_safe_render_error=False)
    assert list(result) == ["_errors"]
    assert "`app.port` is missing" in result["_errors"][0]


def test_an_error_gives_no_partial_data(pillar):
    result = pillar({"config/roles/web.yaml": "app: !nonsense 1"}, pillar_safe_render_error=False)
    assert list(result) == ["_errors"]
    assert "roles/web.yaml:1:" in result["_errors"][0]


def random_lookup(chance, number):
    """A grain, and a table for it. Numbers and booleans have the spelling that Python gives them."""
    words = ["Debian", "debian", "web1", "web12", "a-b", "^a", "a\\b", "[x]", "é", "", "default", "a/b", ".a"]
    globs = [
        "*",
        "?",
        "web?",
        "web*",
        "[Dd]eb*",
        "[!a-d]*",
        "[^a]*",
        "a\\*",
        "[[]x]",
        "[",
        "[]a]*",
        "1*",
        "*.?",
    ]
    scalars = [*words, 12, "12", 1.5, -1]

    def value():
        if chance.random() < 0.1:
            return chance.choice([None, {}, {"a": 1}, []])
        return chance.sample(scalars, 3) if chance.random() < 0.3 else chance.choice(scalars)

    grain, path = chance.choice(
        [
            *[(value(), "")] * 4,
            ({"a": {"b": value()}}, ":a:b"),
            ({"a": value()}, ":a:missing"),
            ({7: value()}, ":7"),
            ([value(), value()], chance.choice([":0", ":1", ":2", ":-1"])),
            (["x", {"k": value()}], ":k"),
        ]
    )
    names = chance.sample([*words, *globs, 12, 1.5, "default"], chance.randint(1, 8))
    if chance.random() < 0.1:
        grain, path, names = chance.choice([True, False]), "", chance.sample([True, False, "*", "default"], 3)
    table = {name: chance.choice([*[{f"t{number}": str(name)}] * 6, {}, None]) for name in names}
    return grain, {f"g{number}{path}": table}


def test_branches_are_those_of_filter_by(write, salt_call, tmp_path):
    chance = random.Random(1)
    grains, tables = zip(*(random_lookup(chance, number) for number in range(1500)), strict=True)
    write(
        {
            "base/foo/settings.yml": yaml.safe_dump({"lookup": list(tables)}, sort_keys=False),
            "compare.sls": """\
{% import_yaml 'foo/settings.yml' as defaults %}
{% set theirs = {} %}
{% for tables in defaults.lookup %}{% for grain, table in tables.items() -%}
  {% do theirs.update(salt['grains.filter_by'](table, grain=grain) or {}) -%}
{% endfor %}{% endfor %}
{{ [theirs, salt['lamina.settings']('foo')] | tojson }}
""",
        }
    )
    by_name = {f"g{number}": grain for number, grain in enumerate(grains)}
    theirs, ours = salt_call("slsutil.renderer", str(tmp_path / "compare.sls"), grains=by_name)
    assert len(theirs) > 500
    differing = [
        number for number in range(len(tables)) if theirs.get(f"t{number}") != ours.get(f"t{number}")
    ]
    assert [(grains[number], tables[number], theirs.get(f"t{number}")) for number in differing] == []


def test_the_manuals_formula(root, write, salt_call):
    page = (root / "docs/salt.md").read_text().replace("salt://", "base/")
    files = {block[2]: block[1] for block in re.finditer(r"^```\w+\n(\{?# (\S+).*?)^```$", page, re.M | re.S)}
    imported = "{% from 'ntp/settings.sls' import settings with context %}\n"
    imported += files["base/ntp/init.sls"].split("\n", 2)[2].replace("/etc/ntp.conf", "imported")
    write(FORMULA | files | {"pillar/top.sls": "base: {'*': [ntp]}", "base/imported.sls": imported})
    contents = "server ntp.fra.example.org iburst\nserver pool.ntp.org iburst\n"
    chunks = salt_call("state.show_low_sls", "ntp,imported")
    assert [chunk["contents"] for chunk in chunks] == [contents, contents]
