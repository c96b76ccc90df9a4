"""Files that the real sops encrypted, with a key from age."""

import json
import subprocess

import pytest
import yaml

PLAIN = """\
# a comment
db:
  word: hunter2
  port: 5432
  ratio: 1.5
  tls: true
  digits: "0644"
  none: null
  empty: ""
keys:
  # another comment
  - first-key
  - |
    two
    lines
note_unencrypted: open
"""


@pytest.fixture
def sops(tmp_path, monkeypatch):
    """sops("a.yaml", text) writes an encrypted file, and sops("a.yaml") decrypts it."""
    key = tmp_path / "age.key"
    subprocess.run(["age-keygen", "-o", key], check=True, capture_output=True)
    recipient = subprocess.check_output(["age-keygen", "-y", key], text=True).strip()
    monkeypatch.setenv("SOPS_AGE_KEY_FILE", str(key))
    monkeypatch.setenv("SOPS_AGE_RECIPIENTS", recipient)

    def run_sops(name, text=None, *options):
        path = tmp_path / name
        if text is None:
            return yaml.safe_load(subprocess.check_output(["sops", "-d", path]).expandtabs())
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
        subprocess.run(["sops", "-e", "-i", *options, path], check=True)
        return None

    return run_sops


@pytest.mark.parametrize(
    ("name", "text", "options"),
    [
        ("a.yaml", PLAIN, []),
        ("a.yaml", PLAIN, ["--encrypted-regex", "^word$"]),
        ("a.yaml", "base: &base {a: 1}\nweb: {<<: *base, b: 2}\n", []),
        ("a.json", '{"a": {"b": [1, "x\\ud83d\\ude00", true]}}', []),
    ],
)
def test_render_gives_what_sops_gives(run, sops, name, text, options):
    sops(name, text, *options)
    assert json.loads(run("render", name, "-o", "json").stdout) == sops(name)


def test_origins_are_in_the_encrypted_file(run, sops, tmp_path):
    sops("a.yaml", PLAIN)
    lines = (tmp_path / "a.yaml").read_text().splitlines()
    first = next(
        at for at, line in enumerate(lines, 1) if line.lstrip().startswith("- ") and "type:str" in line
    )
    assert f"- first-key  # a.yaml:{first}\n" in run("render", "a.yaml", "--annotate").stdout


def test_an_include_and_a_pipe_are_decrypted(run, sops, write, tmp_path):
    sops("a.yaml", PLAIN)
    write({"top.yaml": '<<: !include a.yaml\ndsn: !format "${db.word}:${db.port}"\n'})
    assert run("get", "dsn", "top.yaml").stdout == "hunter2:5432\n"
    assert run("get", "db.word", "-", input=(tmp_path / "a.yaml").read_text()).stdout == "hunter2\n"


def test_facts_in_json_are_decrypted(run, sops, write):
    write({"lamina.yaml": "hosts: hosts.json\nlayers: [a.yaml]\n", "a.yaml": "pin: !ref fact:pin\n"})
    sops("hosts.json", '{"h": {"pin": 1}}')
    sops("facts.json", '{"pin": 2}')
    assert run("get", "pin", "--all").stdout == "h: 1\n"
    assert run("get", "pin", "--facts", "facts.json").stdout == "2\n"


def test_other_front_ends_decrypt(run, sops, write):
    write(
        {
            "puppet/hiera.yaml": "version: 5\nhierarchy: [{name: all, path: all.yaml}]\n",
            "puppet/facts/h.json": '{"kernel": "Linux"}',
            "ansible/ansible.cfg": "[defaults]\ninventory = hosts\n",
            "ansible/hosts": "h\n",
        }
    )
    sops("puppet/data/all.yaml", PLAIN)
    sops("ansible/group_vars/all/secrets.sops.yml", PLAIN)
    for project in ("puppet", "ansible"):
        host = ("--project", project, "--host", "h")
        assert run("get", "db.word", *host).stdout == "hunter2\n"
        report = run("explain", ".", *host).stdout
        assert "word: <hidden>" in report and "lastmodified" not in report


def test_reports_need_no_key_and_render_fails_without(run, sops, write, tmp_path):
    write({"lamina.yaml": "layers: [a.yaml]\n"})
    sops("a.yaml", PLAIN)
    git = ["git", "-C", tmp_path, "-c", "user.name=a", "-c", "user.email=a@example.org"]
    for step in (["init", "-q"], ["add", "a.yaml", "lamina.yaml"], ["commit", "-qm", "one"]):
        subprocess.run(git + step, check=True)
    subprocess.run(["sops", "set", tmp_path / "a.yaml", '["db"]["word"]', '"hunter3"'], check=True)
    assert "hunter" not in run("diff", "--show-secrets", status=1).stdout

    (tmp_path / "age.key").unlink()
    changes = run("diff", status=1).stdout
    assert "db.word" in changes and "db.port" not in changes and "lastmodified" not in changes
    for report in (["explain", "db"], ["query", "db"], ["lint"]):
        assert "ENC[" not in run(*report).stdout
    failed = run("render", status=2)
    assert failed.stdout == "" and "cannot decrypt a.yaml: sops has no key" in failed.stderr


def test_errors_show_nothing_that_was_decrypted(run, sops, write, tmp_path):
    sops("a.yaml", PLAIN)
    write({"top.yaml": "<<: !include a.yaml\ndb: {word: [1]}\n"})
    error = run("render", "top.yaml", status=2).stderr
    assert "a.yaml:3" in error and "hunter2" not in error

    path = tmp_path / "a.yaml"
    path.write_text("added: swordfish\n" + path.read_text())
    error = run("render", "a.yaml", status=2).stderr
    assert "changed without sops" in error and "swordfish" not in error
