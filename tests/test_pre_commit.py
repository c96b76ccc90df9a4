""".pre-commit-hooks.yaml under the real pre-commit, installed as git's hook."""

import os
import subprocess
import sys

import pytest
import yaml

PROJECT = {
    "lamina.yaml": "layers: [a.yaml, b.yaml]\nschema: schema.json\n",
    "schema.json": '{"properties": {"port": {"type": "integer"}}}',
    "a.yaml": "port: 80\n",
    "b.yaml": "user: www\n",
}


@pytest.mark.parametrize("suffix", ["-system", ""], ids=["installed", "built"])
def test_hooks(write, git, binary, source_repository, tmp_path_factory, monkeypatch, suffix):
    hooks = [{"id": f"lamina-{name}{suffix}"} for name in ("diff", "lint", "check")]
    source = {"repo": str(source_repository), "rev": git(source_repository, "rev-parse", "HEAD")}
    folder = write(
        PROJECT | {".pre-commit-config.yaml": yaml.safe_dump({"repos": [source | {"hooks": hooks}]})}
    )
    monkeypatch.setenv("PRE_COMMIT_HOME", str(tmp_path_factory.mktemp("pre-commit")))
    monkeypatch.setenv("PATH", f"{binary.parent}:{os.defpath}" if suffix else os.environ["PATH"])
    git(folder, "init", "--quiet")
    git(folder, "config", "user.name", "test")
    git(folder, "config", "user.email", "test@example.org")
    subprocess.run([sys.executable, "-m", "pre_commit", "install"], cwd=folder, check=True)

    def commit(text):
        """The hooks that failed, and all that they said."""
        write({"b.yaml": text})
        git(folder, "add", ".")
        done = subprocess.run(["git", "commit", "-m", "Change"], cwd=folder, capture_output=True, text=True)
        failed = [line.split(".")[0] for line in done.stderr.splitlines() if line.endswith(".Failed")]
        assert bool(failed) == bool(done.returncode), done.stderr
        return failed, done.stderr

    assert commit("user: www\n")[0] == []
    failed, said = commit("proxy: 8080\n")
    assert "8080" in said
    assert failed == []
    assert commit("port: 80\n")[0] == ["lamina lint"]
    assert "lamina check" in commit("port: http\n")[0]
    assert "lamina diff" in commit("port: [\n")[0]
