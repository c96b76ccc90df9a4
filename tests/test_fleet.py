"""Many hosts at once: threads, shared work, faults while writing, and the terminal."""

import contextlib
import json
import os
import pty
import random
import resource
import stat
import subprocess
import time

import pytest

PROJECT = """\
hosts: hosts.json
layers:
  - common.yaml
  - site/${fact:site}.yaml
  - role/${fact:roles}.yaml
  - host/${fact:id}.yaml
"""
COMMON = """\
<<: !include part/base.yaml
name: !format "${fact:id}.${domain}:${db.port}"
copy: !ref db
users: [{name: root, shell: sh}]
"""
BASE = "domain: example.org\ndb: {port: 5432, pool: {size: 4}}\npackages: [p0, p1, p2]\nspare: 1\n"
PATCHES = [
    ["db: {port: N}", "db: {pool: !retain {max: N}}", "db: {pool: null}", "db: {peer: !ref fact:id}"],
    ["packages: !append [pN]", "packages: !prepend [pN]", "packages: [!omit pN]", "packages: [pN]"],
    ["users: !merge:name [{name: root, uid: N}, {name: uN}]"],
    ["domain: dN.example.org", 'domain: !format "${fact:site}.N"'],
    ["spare: !delete", "spare: !retain {<<: !include ../part/N.yaml}", "spare: !ref domain"],
    ["<<: !include ../part/N.yaml"],
]


def seeded_fleet(seed, count, faults=()):
    rng = random.Random(seed)

    def patch():
        return "".join(
            rng.choice(forms).replace("N", str(rng.randrange(4))) + "\n" for forms in rng.sample(PATCHES, 3)
        )

    sites, roles = ["fra", "ams", "lon"], ["db", "web", "mail", "cache"]
    hosts = {
        f"h{i:04}": {"site": rng.choice(sites), "roles": rng.sample(roles, rng.randrange(3))}
        for i in range(count)
    }
    files = {
        "lamina.yaml": PROJECT,
        "hosts.json": json.dumps(hosts),
        "common.yaml": COMMON,
        "part/base.yaml": BASE,
    }
    files |= {f"part/{i}.yaml": f"part{i}: {{who: !ref name, list: [{i}]}}\n" for i in range(4)}
    files |= {f"site/{site}.yaml": patch() for site in sites}
    files |= {f"role/{role}.yaml": patch() for role in roles}
    files |= {f"host/{host}.yaml": patch() for host in hosts if rng.random() < 0.5}
    return files | {f"host/{host}.yaml": fault for fault in faults for host in rng.sample(list(hosts), 9)}


def plain_fleet(count, filler=1000):
    return {
        "lamina.yaml": 'hosts: hosts.json\nlayers: [common.yaml, "host/${fact:id}.yaml"]\n',
        "hosts.json": json.dumps({f"h{i:04}": {} for i in range(count)}),
        "common.yaml": f"name: !ref fact:id\nfiller: {'x' * filler}\n",
    }


def contents(folder):
    return {path.name: path.read_text() if path.is_file() else None for path in folder.iterdir()}


def assert_each_file_is_whole(folder, count, versions):
    files = {name: text for name, text in contents(folder).items() if not name.startswith(".lamina-")}
    assert sorted(files) == [f"h{i:04}.yaml" for i in range(count)]
    for name, text in files.items():
        assert text in [
            f"name: {name[:-5]}\nfiller: {'x' * 1000}\nversion: {version}\n" for version in versions
        ]


@pytest.mark.parametrize("output", ["yaml", "json", "jsonl"])
def test_any_number_of_jobs_gives_the_same_bytes(write, run, output):
    write(seeded_fleet(1, 400, faults=["a: [", "name: !required why", "db: !ref nowhere", "mode: 0644"]))
    first, *others = (
        run("render", "--all", "-o", output, "--jobs", jobs, status=2) for jobs in ["1", "2", "3", "16"]
    )
    assert "h0399" in first.stdout
    for other in others:
        assert (other.stdout, other.stderr) == (first.stdout, first.stderr)


@pytest.mark.parametrize("seed", range(3))
def test_a_host_alone_equals_that_host_among_others(write, run, seed):
    folder = write(seeded_fleet(seed, 200))
    lines = [
        json.loads(line) for line in run("render", "--all", "-o", "jsonl", "--jobs", "4").stdout.splitlines()
    ]
    together = json.loads(run("render", "--all", "-o", "json", "--jobs", "4").stdout)
    assert [(line["host"], line["config"]) for line in lines] == sorted(together.items())
    assert len(together) == 200
    run("render", "--all", "--out", "out", "--jobs", "4")
    for host in random.Random(seed).sample(list(together), 20):
        assert json.loads(run("render", "--host", host, "-o", "json").stdout) == together[host]
        assert run("render", "--host", host).stdout == (folder / "out" / f"{host}.yaml").read_text()


def test_large_hosts_come_out_in_order(write, run):
    write(plain_fleet(48, filler=2_200_000))
    with_two = json.loads(run("render", "--all", "-o", "json", "--jobs", "2").stdout)
    assert [config["name"] for config in with_two.values()] == [f"h{i:04}" for i in range(48)]


def test_hosts_that_fail_alike_give_one_short_error(write, run):
    write(plain_fleet(5000) | {"common.yaml": "a: !ref nowhere\n"})
    error = run("render", "--all", "-o", "jsonl", status=2).stderr
    assert error.count("error:") == 1
    assert "h0000" in error
    assert len(error) < 1000


def test_a_kill_leaves_every_file_whole(write, run, binary):
    folder = write(plain_fleet(1000))
    run("render", "--all", "--out", "out", "--set", "version=0")
    watched = folder / "out/h0100.yaml"
    old = watched.stat().st_ino
    with subprocess.Popen(
        [binary, "render", "--all", "--out", "out", "--set", "version=1"], cwd=folder
    ) as process:
        while watched.stat().st_ino == old and process.poll() is None:
            pass
        process.kill()
    assert_each_file_is_whole(folder / "out", 1000, [0, 1])
    for path in (folder / "out").rglob("*"):
        assert stat.S_IMODE(path.stat().st_mode) == (0o700 if path.is_dir() else 0o600)
    assert "left over" not in run("render", "--all", "--out", "out", "--set", "version=1").stderr
    assert_each_file_is_whole(folder / "out", 1000, [1])


def test_two_runs_at_once_leave_every_file_whole(write, binary):
    folder = write(plain_fleet(500))
    command = [binary, "render", "--all", "--out", "new/out", "--set"]
    processes = [subprocess.Popen([*command, f"version={version}"], cwd=folder) for version in [0, 1]]
    assert [process.wait() for process in processes] == [0, 0]
    assert_each_file_is_whole(folder / "new/out", 500, [0, 1])
    assert len(contents(folder / "new/out")) == 500


def test_a_write_that_fails_keeps_the_old_file(write, run):
    folder = write(plain_fleet(3))
    run("render", "--all", "--out", "out")
    before = contents(folder / "out")
    write({"host/h0001.yaml": f"filler: {'y' * 2**21}\n", "host/h0002.yaml": "filler: short\n"})

    def limit_file_size():
        resource.setrlimit(resource.RLIMIT_FSIZE, (2**20, 2**20))

    error = run("render", "--all", "--out", "out", status=2, preexec_fn=limit_file_size).stderr
    assert "File too large" in error
    assert "h0001" in error
    assert error.endswith("1 written, 1 unchanged, 1 failed\n")
    assert contents(folder / "out") == before | {"h0002.yaml": "name: h0002\nfiller: short\n"}


@pytest.mark.parametrize("pick", [["--all"], ["--host", "h0000"]])
def test_a_reader_that_leaves_ends_the_run_quietly(write, binary, pick):
    folder = write(plain_fleet(100, filler=200_000))
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([binary, "render", *pick], cwd=folder, **pipes) as process:
        assert b"h0000" in process.stdout.readline()
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 0)


def test_a_non_blocking_pipe_gets_everything(write, run, binary):
    folder = write(plain_fleet(20, filler=200_000))
    reading, writing = os.pipe()
    os.set_blocking(writing, False)
    with subprocess.Popen([binary, "render", "--all"], cwd=folder, stdout=writing), open(reading) as pipe:
        os.close(writing)
        assert pipe.read() == run("render", "--all").stdout


def on_terminal(binary, folder, *arguments, stall=0.0, **variables):
    """What the command shows on a terminal as its standard error, if its output is not read for a while."""
    controller, terminal = pty.openpty()
    environment = os.environ | {"TERM": "xterm", "NO_COLOR": ""} | variables
    streams = {"stdout": subprocess.PIPE, "stderr": terminal}
    with subprocess.Popen([binary, *arguments], cwd=folder, env=environment, **streams) as process:
        os.close(terminal)
        process.stdout.read(1)
        time.sleep(stall)
        process.stdout.read()
    shown = b""
    with contextlib.suppress(OSError):
        while part := os.read(controller, 4096):
            shown += part
    os.close(controller)
    return shown.decode()


def test_slow_work_shows_a_bar_and_erases_it(write, binary):
    folder = write(plain_fleet(100, filler=20_000))
    shown = on_terminal(binary, folder, "render", "--all", stall=0.55)
    assert "/100 hosts [" in shown
    assert shown.endswith("\r\x1b[K")
    assert on_terminal(binary, folder, "render", "--all", stall=0.55, TERM="dumb") == ""


def test_colour_is_for_terminals_that_want_it(write, run, binary):
    folder = write({"a.yaml": "a: !inclde b\n"})
    plain = run("render", "a.yaml", status=2).stderr
    assert "\x1b" not in plain
    assert "\x1b[" in on_terminal(binary, folder, "render", "a.yaml")
    assert on_terminal(binary, folder, "render", "a.yaml", NO_COLOR="1").replace("\r\n", "\n") == plain
