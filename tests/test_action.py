"""action.yml's steps, run as GitHub would on a shallow clone of a trial merge, with a mock of `gh`."""

import hashlib
import json
import os
import re
import subprocess
from types import SimpleNamespace

import pytest
import yaml
from markdown_it import MarkdownIt

PROJECT = {
    "lamina.yaml": "hosts: hosts.yaml\nlayers: [common.yaml, 'host/${fact:id}.yaml']\n",
    "hosts.yaml": "web1: {}\nweb2: {}\n",
    "common.yaml": "port: 80\n",
    "host/web1.yaml": "user: www\n",
}
SCHEMA = {
    "lamina.yaml": PROJECT["lamina.yaml"] + "schema: schema.json\n",
    "schema.json": '{"properties": {"port": {"type": "integer"}}}',
}


@pytest.fixture
def github(write, root, binary):
    """The mock's state: no comments, and a release."""
    script = f'#!/bin/sh\nexec {binary} "$@"\n'
    sums = f"{hashlib.sha256(script.encode()).hexdigest()}  lamina-linux-x86_64\n{'0' * 64}  other.deb\n"
    files = {"comments.json": "[]", "v0.2.0/lamina-linux-x86_64": script, "v0.2.0/SHA256SUMS": sums}
    folder = write({f"github/{name}": text for name, text in files.items()}) / "github"
    (folder / "gh").symlink_to(root / "tests/tools/mock-gh")
    return folder


@pytest.fixture
def push(write, git, tmp_path):
    """Commits files to the pull request, and gives a checkout of its trial merge."""
    origin = write({f"origin/{name}": text for name, text in PROJECT.items()}) / "origin"
    git(origin, "init", "--quiet", "--initial-branch=main")
    git(origin, "add", ".")
    git(origin, "commit", "-m", "Start")
    git(origin, "branch", "topic")
    write({"origin/host/web2.yaml": "added_on_main: 1\n"})
    git(origin, "add", ".")
    git(origin, "commit", "-m", "Move on")

    def push_files(files):
        git(origin, "checkout", "--quiet", "topic")
        write({f"origin/{name}": text for name, text in files.items()})
        git(origin, "add", ".")
        git(origin, "commit", "-m", "Change")
        git(origin, "checkout", "--quiet", "-B", "trial", "main")
        git(origin, "merge", "--no-ff", "-m", "Merge", "topic")
        checkout = tmp_path / git(origin, "rev-parse", "HEAD")
        git(tmp_path, "clone", "--quiet", "--depth=1", origin.as_uri(), checkout)
        return checkout

    return push_files


@pytest.fixture
def action(root, github, tmp_path):
    steps = yaml.safe_load((root / "action.yml").read_text())

    def run_steps(checkout, event="pull_request", head="team/config", **inputs):
        context = {f"inputs.{name}": spec["default"] for name, spec in steps["inputs"].items()}
        context |= {f"inputs.{name.replace('_', '-')}": value for name, value in inputs.items()}
        context |= {
            "inputs.token": "token",
            "github.action_repository": "owner/lamina",
            "github.action_ref": "v0.2.0",
            "github.event.pull_request.number": "7" if event == "pull_request" else "",
            "github.event.pull_request.head.repo.full_name": head if event == "pull_request" else "",
        }
        output, summary = tmp_path / "output", tmp_path / "summary"
        summary.write_text("")
        runner = {
            "PATH": f"{github}:{os.environ['PATH']}",
            "MOCK_GITHUB": github,
            "GITHUB_ACTION_PATH": root,
            "GITHUB_EVENT_NAME": event,
            "GITHUB_OUTPUT": output,
            "GITHUB_REPOSITORY": "team/config",
            "GITHUB_SHA": checkout.name,
            "GITHUB_STEP_SUMMARY": summary,
            "RUNNER_ARCH": "X64",
            "RUNNER_OS": "Linux",
            "RUNNER_TEMP": tmp_path,
        }

        def filled(text):
            return re.sub(r"\$\{\{ (\S+) }}", lambda name: context[name[1]], text)

        log = ""
        for step in steps["runs"]["steps"]:
            output.write_text("")
            done = subprocess.run(
                [step["shell"], "-eo", "pipefail", "-c", step["run"]],
                cwd=checkout / filled(step.get("working-directory", ".")),
                env=runner | {name: filled(value) for name, value in step["env"].items()},
                capture_output=True,
                text=True,
            )
            log += done.stdout + done.stderr
            if done.returncode != 0:
                break
            for line in output.read_text().splitlines():
                name, _, value = line.partition("=")
                context[f"steps.{step['id']}.outputs.{name}"] = value
        comments = [comment["body"] for comment in json.loads((github / "comments.json").read_text())]
        return SimpleNamespace(
            status=done.returncode, log=log, comments=comments, summary=summary.read_text()
        )

    return run_steps


def test_one_comment_follows_the_pull_request(push, action):
    first = action(push({"common.yaml": "port: 8080\n"}))
    assert (first.status, first.log) == (0, "")
    [comment] = first.comments
    assert "8080" in comment
    assert "added_on_main" not in comment
    assert comment.endswith(first.summary)
    [updated] = action(push({"common.yaml": "port: 9090\n"})).comments
    assert "9090" in updated
    assert "8080" not in updated


def test_a_copy_of_the_comment_by_someone_else_is_left_alone(push, action, github):
    checkout = push({"common.yaml": "port: 8080\n"})
    action(checkout)
    stored = github / "comments.json"
    stored.write_text(stored.read_text().replace("true", "false").replace("8080", "theirs"))
    theirs, ours = action(checkout).comments
    assert "theirs" in theirs
    assert "8080" in ours


def test_each_use_of_the_action_has_its_own_comment(push, action):
    checkout = push({"common.yaml": "port: 8080\n"})
    action(checkout)
    everyone, one = action(checkout, directory="host", arguments="--host\n web1").comments
    assert "2 hosts" in everyone
    assert "2 hosts" not in one


def test_findings_fail_unless_told_otherwise(push, action):
    checkout = push({"host/web1.yaml": "port: 80\n"})
    result = action(checkout)
    assert result.status == 1
    assert "::warning file=host/web1.yaml,line=1" in result.log
    assert "no-effect" in result.comments[0].partition("### Findings")[2]
    assert action(checkout, fail_on_findings="false").status == 0


def test_violations_always_fail(push, action):
    result = action(push(SCHEMA | {"host/web1.yaml": "port: http\n"}), fail_on_findings="false")
    assert result.status == 1
    assert "file=host/web1.yaml,line=1" in result.log
    assert "host/web1.yaml" in result.comments[0].partition("### Violations")[2]
    assert action(push({"host/web1.yaml": "port: 81\n"})).status == 0


@pytest.mark.parametrize("file", ["host/web1.yaml", "lamina.yaml"])
def test_a_broken_file_is_reported_and_fails(push, action, file):
    result = action(push({file: "a: [\n"}), fail_on_findings="false")
    assert result.status == 1
    assert file in result.comments[0]


def test_a_long_report_fits_a_comment_and_keeps_users_text_in_code(push, action):
    keys = "".join(f"'```<b>{number}</b> @team {'x' * 60}': 1\n" for number in range(1500))
    result = action(push({"common.yaml": keys, "host/web1.yaml": keys}))
    [comment] = result.comments
    assert "more lines are left out" in comment
    assert len(result.summary) > len(comment)
    assert "<b>" not in MarkdownIt().render(comment)


def test_a_fork_gets_the_summary_alone(push, action):
    result = action(push({"common.yaml": "port: 8080\n"}), head="stranger/config")
    assert (result.status, result.comments) == (0, [])
    assert "8080" in result.summary


def test_another_event_needs_a_base(push, action):
    checkout = push({"common.yaml": "port: 8080\n"})
    refused = action(checkout, event="push")
    assert refused.status == 1
    assert "'base:'" in refused.log
    result = action(checkout, event="push", base="main")
    assert (result.status, result.comments) == (0, [])
    assert "8080" in result.summary


def test_a_damaged_download_is_not_run_but_an_installed_command_is(push, action, github, binary):
    checkout = push({"common.yaml": "port: 8080\n"})
    (github / "v0.2.0/lamina-linux-x86_64").write_text("#!/bin/sh\n")
    result = action(checkout)
    assert (result.status, result.summary) == (1, "")
    assert action(checkout, command=str(binary)).status == 0
