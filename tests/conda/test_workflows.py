"""The workflows under actionlint, and the action through the manual's workflow that uses it."""

import re
import shutil
import subprocess

import yaml


def actionlint(folder, *files):
    done = subprocess.run(["actionlint", *files], cwd=folder, capture_output=True, text=True)
    return done.returncode, done.stdout + done.stderr


def test_the_repositorys_workflows(root):
    assert actionlint(root, *(root / ".github/workflows").iterdir()) == (0, "")


def test_the_manuals_workflow_and_the_action(root, write, git):
    page = (root / "docs/review.md").read_text()
    [workflow] = re.findall(r"^```yaml\n(name: .*?)^```", page, re.M | re.S)
    inputs = re.findall(r"^\| `([a-z-]+)` \|", page.partition(workflow)[2], re.M)
    local = re.sub(r"OWNER/lamina@\S+", "./\n        with: " + str(dict.fromkeys(inputs, "x")), workflow)
    # actionlint reads an action's inputs, but the expressions and scripts of steps only in a workflow.
    action = yaml.safe_load((root / "action.yml").read_text())
    called = {
        "on": {"workflow_call": {"inputs": {name: {"type": "string"} for name in action["inputs"]}}},
        "jobs": {"steps": {"runs-on": "ubuntu-latest", "steps": action["runs"]["steps"]}},
    }
    folder = write({".github/workflows/a.yml": local, ".github/workflows/b.yml": yaml.safe_dump(called)})
    shutil.copy(root / "action.yml", folder)
    git(folder, "init", "--quiet")
    assert "directory" in inputs
    assert actionlint(folder) == (0, "")
