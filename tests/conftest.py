"""Fixtures for the tests that drive the command. The environment variable LAMINA names the binary."""

import os
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parent.parent


@pytest.fixture(scope="session")
def root():
    """The repository."""
    return ROOT


@pytest.fixture(scope="session")
def binary():
    """The command under test, as an absolute path."""
    return Path(os.environ.get("LAMINA", ROOT / "build/release/lamina")).resolve(strict=True)


@pytest.fixture(scope="session")
def git():
    """git(folder, "commit", ...) gives git's output."""

    def run_git(folder, *arguments):
        identity = ["-c", "user.name=test", "-c", "user.email=test@example.org"]
        return subprocess.check_output(["git", *identity, *arguments], cwd=folder, text=True).strip()

    return run_git


@pytest.fixture(scope="session")
def source_repository(git, tmp_path_factory):
    """The working tree, committed in a repository of its own, so that tests see what is not yet committed."""
    folder = tmp_path_factory.mktemp("source") / "lamina.git"
    git(folder.parent, "init", "--quiet", "--bare", folder)
    git(ROOT, f"--git-dir={folder}", "--work-tree=.", "add", ".")
    git(ROOT, f"--git-dir={folder}", "--work-tree=.", "commit", "-m", "Start")
    return folder


@pytest.fixture
def write(tmp_path):
    """write({"a/b.yaml": "x: 1"}) makes files, from text or bytes, in tmp_path, which it returns."""

    def write_files(files):
        for name, content in files.items():
            path = tmp_path / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content.encode() if isinstance(content, str) else content)
        return tmp_path

    return write_files


@pytest.fixture
def run(binary, tmp_path):
    """run("get", "a", "x.yaml") runs the command in tmp_path and checks its exit status (None for any)."""

    def run_command(*arguments, status=0, **options):
        defaults = {"cwd": tmp_path, "capture_output": True, "encoding": "utf-8", "timeout": 300}
        done = subprocess.run([binary, *arguments], **(defaults | options))
        assert status in (None, done.returncode), f"exit {done.returncode}\n{done.stderr}"
        return done

    return run_command
