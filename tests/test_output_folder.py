"""How `--out` replaces files: permissions, syncing and signals. strace stands in for bad luck."""

import os
import re
import signal
import stat
import subprocess

import pytest

HOSTS = ["a", "b", "c", "d"]


@pytest.fixture
def out(write, run):
    """A folder with version 0 of each host."""
    folder = write({"lamina.yaml": "hosts: h.yaml\nlayers: []", "h.yaml": "{a: {}, b: {}, c: {}, d: {}}"})
    run("render", "--all", "--out", "out", "--set", "version=0")
    return folder / "out"


@pytest.fixture
def update(out, binary):
    """Writes version 1 under strace with these options. Gives the process, and the calls that it made."""

    def traced(*options, pick="--all", signals="--default-signal"):
        render = [binary, "render", pick, "--jobs=1", "--out=out", "--set=version=1"]
        command = ["env", signals, "strace", "-qq", "-f", "-o", "calls", *options, *render]
        done = subprocess.run(command, cwd=out.parent, capture_output=True, text=True)
        return done, re.findall(r"^\d+ +(\w+)\(", (out.parent / "calls").read_text(), re.M)

    return traced


def versions(out):
    assert sorted(os.listdir(out)) == [f"{host}.yaml" for host in HOSTS]
    return [int((out / f"{host}.yaml").read_text().removeprefix("version: ")) for host in HOSTS]


def modes(out):
    return [stat.S_IMODE((out / f"{host}.yaml").stat().st_mode) for host in HOSTS]


def test_a_replaced_file_keeps_its_mode_and_a_new_one_is_private(out, update):
    for host, mode in zip(HOSTS, [0o644, 0o440, 0o750], strict=False):
        (out / f"{host}.yaml").chmod(mode)
    (out / "d.yaml").unlink()
    update()
    assert (versions(out), modes(out)) == ([1] * 4, [0o644, 0o440, 0o750, 0o600])


def test_a_replaced_file_keeps_its_owner(out, update):
    # Only root may give a file away; anyone may choose among their own groups.
    owner = (1234, 2345) if os.geteuid() == 0 else (os.geteuid(), max([os.getegid(), *os.getgroups()]))
    os.chown(out / "a.yaml", *owner)
    update()
    status = (out / "a.yaml").stat()
    assert (versions(out), (status.st_uid, status.st_gid)) == ([1] * 4, owner)


def test_a_group_that_cannot_be_kept_passes_no_rights_to_another(out, update):
    (out / "a.yaml").chmod(0o640)
    (out / "b.yaml").chmod(0o664)
    update("--inject=fchown:error=EPERM")
    assert (versions(out), modes(out)) == ([1] * 4, [0o600, 0o644, 0o600, 0o600])


def test_a_replaced_file_keeps_its_access_list(out, update):
    subprocess.run(["setfacl", "--modify", "user:1234:r", out / "a.yaml"], check=True)
    before = subprocess.check_output(["getfacl", "a.yaml", "b.yaml"], cwd=out)
    subprocess.run(["setfacl", "--default", "--modify", "user:2345:r", out], check=True)
    update()
    assert versions(out) == [1] * 4
    assert subprocess.check_output(["getfacl", "a.yaml", "b.yaml"], cwd=out) == before


@pytest.mark.parametrize(("pick", "count", "sync"), [("--all", 4, "syncfs"), ("--host=b", 1, "fsync")])
def test_one_sync_comes_between_the_writes_and_the_renames(update, pick, count, sync):
    traced = "--trace=/^(write|renameat2?|.*sync.*)$"
    _, calls = update(traced, pick=pick)
    summary = ["write"]
    assert [call.rstrip("2") for call in calls] == ["write"] * count + [sync] + ["renameat"] * count + summary
    assert update(traced, pick=pick)[1] == summary


def test_a_sync_that_fails_replaces_nothing(out, update):
    done, _ = update("--inject=syncfs:error=EIO")
    assert (done.returncode, versions(out)) == (2, [0] * 4)
    assert "Input/output error" in done.stderr


@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM", "SIGHUP"])
@pytest.mark.parametrize(
    ("moment", "expected"),
    [
        ("mkdirat", [0, 0, 0, 0]),
        ("write:when=2", [0, 0, 0, 0]),
        ("syncfs", [0, 0, 0, 0]),
        ("/^renameat:when=2", [1, 1, 0, 0]),
    ],
)
def test_a_signal_leaves_no_staging_folder(out, update, name, moment, expected):
    done, _ = update(f"--inject={moment}:signal={name}")
    assert (done.returncode, versions(out)) == (-signal.Signals[name], expected)


def test_a_signal_that_is_ignored_stays_so(out, update):
    done, _ = update("--inject=syncfs:signal=SIGHUP", signals="--ignore-signal=HUP")
    assert (done.returncode, versions(out)) == (0, [1] * 4)
