"""lamina beside real Salt. SALT_SEEDS=100-199 tries other trees."""

import json
import os
import subprocess
import sys

import pytest
from salt_generator import WORDS, Generator

FIRST, LAST = map(int, os.environ.get("SALT_SEEDS", "0-6").split("-"))
OPTIONS = ["--hosts", "hosts.json", "--master-config", "master"]


@pytest.fixture
def compare(root, binary, write):
    """compare(files) writes a tree, checks that lamina compiles it as Salt does, and gives the result."""

    def pillars(folder, *command, may_fail=False):
        done = subprocess.run(
            ["unshare", "-rn", *command], cwd=folder, capture_output=True, encoding="utf-8", timeout=300
        )
        assert done.returncode in (0, 2 * may_fail), done.stderr
        return {line["host"]: line["config"] for line in map(json.loads, done.stdout.splitlines())}

    def compare_tree(files, *options):
        folder = write({"master": "{}", "hosts.json": '{"h": {}}'} | files)
        theirs = pillars(folder, sys.executable, root / "tests/tools/salt-pillar", "pillar", *OPTIONS[1::2])
        working = {host: pillar for host, pillar in theirs.items() if "_errors" not in pillar}
        render = [binary, "render", "--all", "-o", "jsonl", *OPTIONS, *options]
        ours = pillars(folder, *render, may_fail=working != theirs)
        assert ours.keys() == working.keys()
        for host, pillar in working.items():
            assert json.dumps(ours[host], sort_keys=True) == json.dumps(pillar, sort_keys=True), host
        return working

    return compare_tree


@pytest.mark.parametrize("seed", range(FIRST, LAST + 1))
def test_generated_trees(compare, seed):
    assert any(compare(Generator(seed).project()).values())


def test_generated_targets(compare):
    generator = Generator(FIRST)
    files = generator.project()
    targets = dict(generator.target() for _ in range(200)) | {word: [] for word in WORDS}
    top = {target: [*items, f"t{number}"] for number, (target, items) in enumerate(targets.items())}
    files["pillar/top.sls"] = json.dumps({"base": top}, indent=1)
    files |= {f"pillar/t{number}.sls": f"t{number}: 1" for number in range(len(top))}
    assert all(0 < len(pillar) < len(top) for pillar in compare(files).values())


def tree_of(**files):
    return {"pillar/top.sls": f"base: {json.dumps({'*': list(files)})}"} | {
        f"pillar/{name}.sls": text for name, text in files.items()
    }


def test_the_listed_functions_and_filters_work_in_the_sandbox(compare):
    expressions = [
        "salt['grains.item']('id')",
        "salt['grains.items']()",
        "salt['grains.ls']()",
        "salt['grains.has_value']('id')",
        "salt['grains.equals']('id', 'h')",
        "salt['pillar.get']('a:b', {'c': 1})",
        "salt['pillar.filter_by']({'default': 1}, 'a')",
        "salt['slsutil.merge']({'a': [1]}, {'a': [2]}, merge_lists=True)",
        "salt['slsutil.merge_all']([{'a': 1}, {'b': 2}])",
        "salt['slsutil.update']({'a': 1}, {'b': 2})",
        "salt['slsutil.boolstr'](1)",
        "salt['slsutil.renderer'](string='a: {{ 1 + 1 }}')",
        "salt['defaults.merge']({'a': 1}, {'b': 2})",
        "salt['defaults.deepcopy']([1])",
        "salt['hashutil.digest']('a', 'sha256')",
        "salt['hashutil.base64_b64encode']('a')",
        "salt['network.ip_in_subnet']('10.0.0.1', '10.0.0.0/8')",
        "salt['network.calc_net']('10.1.2.3', '255.255.0.0')",
        "salt['network.reverse_ip']('10.1.2.3')",
        "salt['file.join']('a', 'b')",
        "salt['match.glob']('h*')",
        "salt['match.list']('a,h')",
        "'a1' | regex_replace('[0-9]', 'x') | sha256",
        "'a' | uuid",
        "'a' | base64_encode",
        "['10.0.0.1', 'x'] | ipv4",
        "'10.0.0.0/30' | network_hosts",
        "[1, 2, 2] | unique | union([3]) | list",
        "{'a': {'b': 1}} | traverse('a:b')",
        "{} | set_dict_key_value('a:b', 1)",
        "'a,b' | method_call('split', ',')",
        "'{a: 0640}' | load_yaml",
        "{'a': [1]} | yaml(False)",
        "opts['id']",
        "[opts['saltenv'], opts['pillarenv']]",
        "'id' in grains and not pillar",
        "grains.keys() | list",
    ]
    text = "".join(f"k{number}: {{{{ ({code}) | json }}}}\n" for number, code in enumerate(expressions))
    assert len(compare(tree_of(a=text))["h"]) == len(expressions)


def test_renderers_and_jinja_options(compare):
    files = tree_of(
        plain="#!yaml\na: '{{ kept }}'\n",
        data='#!json\n{"b": 1.5}\n',
        both='#!jinja|json\n{"c": "{{ grains.id }}"}\n',
        delimited='#jinja2: {"variable_start_string": "<<", "variable_end_string": ">>"}\nd: << 1 + 1 >>\n',
        trimmed="e: |\n  one\n  {% if true %}\n  two\n  {% endif %}\n",
        saved="\ufefff: |\r\n  {{ 'x' }}\r\n  y\r\n",
    )
    files["master"] = "jinja_sls_env: {trim_blocks: true, lstrip_blocks: true}"
    assert compare(files)["h"]["e"] == "one\ntwo\n"


def test_the_masters_other_settings(compare):
    files = tree_of(a="a: |\n  one\n  {% if true %}\n  two{{ absent }}\n  {% endif %}\n")
    files |= {"pillar/other.sls": files["pillar/top.sls"], "pillar/top.sls": "base: {}"}
    files["master"] = (
        "{jinja_trim_blocks: true, jinja_lstrip_blocks: true, allow_undefined: true, state_top: other.sls}"
    )
    assert compare(files)["h"] == {"a": "one\ntwo\n"}


def test_only_the_hosts_that_another_environment_matches_fail(compare):
    files = tree_of(a="a: 1") | {"hosts.json": '{"web": {}, "dev1": {}, "test": {"stage": "dev"}}'}
    files["pillar/top.sls"] = "{base: {'*': [a]}, dev: {'dev*': [a], 'G@stage:dev': [a], web: []}}"
    assert compare(files) == {"web": {"a": 1}}


def test_grains_match_in_any_case_and_script(compare):
    top = {"G@site:zÜrich": ["a"], "P@site:МОСКВА.*": ["b"], "G@site:[Å-Ö]*": ["c"]}
    sites = {"z": "ZüRICH", "m": "Москва-1", "o": "örebro", "none": "Zurich"}
    files = tree_of(a="a: 1", b="b: 1", c="c: 1") | {
        "pillar/top.sls": json.dumps({"base": top}, ensure_ascii=False),
        "hosts.json": json.dumps({host: {"site": site} for host, site in sites.items()}),
    }
    assert compare(files) == {"z": {"a": 1}, "m": {"b": 1}, "o": {"c": 1}, "none": {}}


def test_trusted_templates(compare):
    files = tree_of(
        program="#!py\ndef run():\n    return {'a': [__grains__['id'], __salt__['test.echo']('x')]}\n",
        call="b: {{ salt['cmd.run']('echo hello') }}\n",
    )
    assert compare(files, "--trust-templates")["h"] == {"a": ["h", "x"], "b": "hello"}


def render_all(binary, folder, *options):
    command = ["unshare", "-rn", binary, "render", "--all", "--hosts", "hosts.json", "-o", "json", *options]
    return subprocess.run(command, cwd=folder, capture_output=True, encoding="utf-8", timeout=300)


def test_a_template_is_rendered_once_for_each_set_of_grains_that_it_reads(binary, write):
    template = "a: {{ grains.rack if grains.site == 'fra' else 0 }}\n"
    hosts = {f"h{n}": {"site": ["fra", "ams"][n % 2], "rack": n % 3} for n in range(60)}
    spy = {
        "salt-call": "#!/bin/sh\n",
        "python3": f'#!/bin/sh\ntee "${{0%/*}}/sent" | "{sys.executable}" "$@"\n',
    }
    folder = write(tree_of(a=template) | spy | {"hosts.json": json.dumps(hosts)})
    for name in spy:
        (folder / name).chmod(0o755)
    pillars = json.loads(render_all(binary, folder, "--salt-call", "./salt-call").stdout)
    assert pillars == {name: {"a": host["rack"] * (host["site"] == "fra")} for name, host in hosts.items()}
    assert (folder / "sent").read_text().count(template) == 3 + 1


def test_time_and_memory_are_limited_and_other_files_still_render(binary, write):
    files = {
        "hosts.json": '{"loop1": {}, "loop2": {}, "memory": {}, "well": {}}',
        "pillar/top.sls": "base: {'loop*': [loop], memory: [memory], well: [well]}",
        "pillar/loop.sls": "{{ grains.id }}{% for a in range(99999) %}{% for b in range(99999) %}"
        "{% endfor %}{% endfor %}",
        "pillar/memory.sls": "{{ grains.id * 1000000000 }}",
        "pillar/well.sls": "a: {{ 1 }}",
    }
    done = render_all(binary, write(files))
    assert done.returncode == 2 and '"a": 1' in done.stdout
    assert "the limit of 10 seconds" in done.stderr and "hosts: loop1, loop2" in done.stderr
    assert "the limit of 2 GiB" in done.stderr
