"""The examples give what they should, and each console block in the manual prints what it shows.

With LAMINA_UPDATE_DOCS=1, the blocks are rewritten with their real output instead.
"""

import difflib
import json
import os
import re
import shlex
import shutil
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parent.parent
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]
BLOCK = re.compile(r"(?<=^```console\n).*?(?=^```$)", re.M | re.S)
# After `$ `, a command goes on past a backslash, and through a here-document.
COMMAND = re.compile(r"^\$ (.*<<-? ?'?(\w+)'?.*\n(?:.*\n)*?\2|(?:.*\\\n)*.*)$", re.M)


def checkout(folder, binary):
    """A committed copy of the examples, and an environment where `lamina` and `./dev run` are the binary."""
    work, tools = folder / "lamina", folder / "bin"
    shutil.copytree(ROOT / "examples", work / "examples")
    tools.mkdir()
    (tools / "lamina").symlink_to(binary)
    (work / "dev").write_text('#!/bin/sh\n[ "$1" = run ] && shift && exec lamina "$@"\n')
    (work / "dev").chmod(0o755)
    env = os.environ | {"HOME": str(folder), "PATH": f"{tools}:{os.environ['PATH']}"}
    for role in ("AUTHOR", "COMMITTER"):
        env |= {f"GIT_{role}_NAME": "test", f"GIT_{role}_EMAIL": "test@example.org"}
    subprocess.run(
        "git init -qb main && git add . && git commit -qm start", shell=True, cwd=work, env=env, check=True
    )
    return {"cwd": work, "env": env}


def transcript(block, folder, binary):
    """What a terminal shows for the block's commands. They get no network, since Salt would probe it."""
    script = "".join(
        f"status=$?; printf '%s\\n' {shlex.quote(command[0])}; (exit $status)\n{command[1]}\n"
        for command in COMMAND.finditer(block)
    )
    return subprocess.run(
        ["unshare", "-rn", "bash", "-c", script],
        **checkout(folder, binary),
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        timeout=60,
    ).stdout


@pytest.mark.parametrize("page", [p for p in PAGES if BLOCK.search(p.read_text())], ids=lambda p: p.name)
def test_console_blocks_show_real_output(page, binary, tmp_path_factory):
    shown = page.read_text()
    real = BLOCK.sub(lambda block: transcript(block[0], tmp_path_factory.mktemp("block"), binary), shown)
    if os.environ.get("LAMINA_UPDATE_DOCS"):
        page.write_text(real)
    changes = difflib.unified_diff(
        page.read_text().splitlines(), real.splitlines(), "shown", "real", lineterm=""
    )
    if report := "\n".join(changes):
        pytest.fail(report, pytrace=False)


@pytest.mark.parametrize("page", PAGES, ids=lambda p: p.name)
def test_links_lead_to_files(page):
    prose = re.sub(r"^```.*?^```$|`[^`\n]*`", "", page.read_text(), flags=re.M | re.S)
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", prose)
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_the_readme_lists_every_page():
    readme = PAGES[0].read_text()
    assert [page.name for page in PAGES[1:] if f"]({page.relative_to(ROOT)})" not in readme] == []


@pytest.fixture
def render(run):
    def render_example(example, arguments):
        done = run("render", "-o", "json", *arguments.split(), cwd=ROOT / "examples" / example)
        assert done.stderr == ""
        return json.loads(done.stdout)

    return render_example


def test_backup_example(render):
    assert render("backup", "--dialect borgmatic home.yaml") == {
        "source_directories": ["/etc", "/home"],
        "exclude_patterns": ["*.pyc", "/home/*/.cache"],
        "compression": "zstd",
        "checks": [{"name": "archives", "frequency": "1 month"}],
        "keep_daily": 14,
        "keep_weekly": 4,
        "keep_monthly": 6,
        "repositories": [{"path": "ssh://borg@backup.example.org/./{hostname}", "label": "offsite"}],
    }


def test_salt_example(render):
    assert render("salt", "--module apache apache pillar.sls --facts grains.json") == {
        "port": 8080,
        "workers": 16,
        "modules": ["ssl", "rewrite"],
        "package": "apache2",
        "config_file": "/etc/apache2/conf-enabled/site.conf",
    }


def test_helm_example(render):
    registry = {"registry": "eu.registry.example.org"}
    assert render("helm", "--host shop-eu") == {
        "global": registry,
        "replicaCount": 3,
        "cache": {"memory": "1Gi", "port": 6379, "enabled": True, "global": registry},
    }


def test_stack_example(render):
    assert render("stack", "values.yaml prod.yaml eu.yaml") == {
        "replicaCount": 5,
        "image": {"repository": "registry.example.org/shop", "tag": "1.10"},
        "ingress": {"enabled": True, "hosts": ["shop.example.org", "eu.shop.example.org"]},
        "env": [{"name": "LOG_LEVEL", "value": "warn"}, {"name": "RELEASE", "value": "{{ .Release.Name }}"}],
    }


def test_fleet_example(render):
    hosts = render("fleet", "--all")
    assert len(hosts) == 12
    assert hosts["web4"] == {
        "fqdn": "web4.ams.example.org",
        "packages": ["curl", "rsync", "dnf-automatic", "nginx", "auditd"],
        "users": [{"name": "ops", "groups": ["wheel"]}, {"name": "deploy", "groups": ["www-data"]}],
        "motd": "This host is managed centrally.\nLocal changes will be overwritten.",
        "ntp": {"servers": ["ntp1.ams.example.org"]},
        "ssh": {"port": 22, "max_auth_tries": 3},
        "backup": {
            "keep_daily": 7,
            "paths": ["/etc"],
            "repository": "ssh://borg@backup.example.org/./web4.ams.example.org",
        },
        "nginx": {
            "workers": 8,
            "port": 443,
            "user": "nginx",
            "sites": "/etc/nginx/conf.d",
            "server_name": "web4.ams.example.org",
        },
        "metrics": {"interval": "30s", "collectors": ["cpu", "disk", "nginx"]},
    }
    assert [name for name, config in hosts.items() if "mtu" in config] == ["db2", "web2"]
    assert [name for name, config in hosts.items() if "telnet" in config["packages"]] == ["stage1", "stage2"]


def test_fleet_example_lints_clean(run):
    assert json.loads(run("lint", "-o", "json", cwd=ROOT / "examples/fleet").stdout) == []
