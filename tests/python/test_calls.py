"""What holds from one call to the next: edits are seen, results are the caller's, and Ctrl-C gets through."""

import gc
import json
import multiprocessing
import os
import signal
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

import lamina

PROJECT = "hosts: {}\nlayers: [common.yaml, 'hosts/${{fact:id}}.yaml']"
COMMON = "site: !ref fact:site\nshared: {list: [1, {a: [2]}], deep: {x: {y: 1}}}\nnumber: %d"
INVENTORIES = {
    "hosts.yaml": lambda site: {"hosts.yaml": f"a:\n  site: {site}\nb: {{site: 0}}\n"},
    "aliased.yaml": lambda site: {"aliased.yaml": f"b: &b {{site: {site}}}\na: *b\n"},
    "hosts.json": lambda site: {"hosts.json": json.dumps({"a": {"site": site}, "b": {"site": 0}})},
    "facts": lambda site: {"facts/a.yaml": f"site: {site}", "facts/b.yaml": "site: 0"},
}


def grow_old(project):
    """Only a file that has been at rest is remembered."""
    time.sleep(0.06)
    project.render("a")


@pytest.fixture
def project(write):
    files = {"lamina.yaml": PROJECT.format("hosts.yaml"), "common.yaml": COMMON % 0, "hosts/b.yaml": ""}
    return lamina.Project(write(files | INVENTORIES["hosts.yaml"](0)))


@pytest.mark.parametrize("inventory", INVENTORIES)
def test_an_edit_of_equal_size_and_time_is_seen_at_once(write, tmp_path, project, inventory):
    write({"lamina.yaml": PROJECT.format(inventory)})
    for number in range(40):
        files = INVENTORIES[inventory](number % 10) | {"common.yaml": COMMON % (number % 7)}
        write(files)
        for name in files:
            os.utime(tmp_path / name, (1, 1))
        result = project.render("a")
        assert (result["site"], result["number"]) == (number % 10, number % 7)
        if number % 10 == 0:
            grow_old(project)


def test_new_files_are_seen_at_once(write, project):
    write(
        {
            "lamina.yaml": PROJECT.format("facts"),
            "common.yaml": "<<: !include more/*.yaml",
            "more/0.yaml": "{}",
        }
    )
    write(INVENTORIES["facts"](0))
    grow_old(project)
    write({"more/1.yaml": "included: 1", "facts/c.yaml": "{}"})
    assert project.render("c") == {"included": 1}
    grow_old(project)
    write({"hosts/A.yaml": "own: 1"})
    with pytest.raises(lamina.Error, match=r"but there is hosts/A\.yaml"):
        project.render("a")


def test_what_one_project_may_read_is_not_lent_to_another(write, tmp_path):
    write({"p/lamina.yaml": "layers: [../outside/a.yaml]", "outside/a.yaml": "a: 1"})
    time.sleep(0.06)
    assert lamina.Project(tmp_path / "p", allow=[tmp_path / "outside"]).render() == {"a": 1}
    with pytest.raises(lamina.Error, match="outside the project's boundary"):
        lamina.Project(tmp_path / "p").render()


def test_hosts_share_nothing_that_can_be_changed(write, project):
    write({"hosts.yaml": "".join(f"{name}: {{site: 0}}\n" for name in "abcde")})
    hosts = project.render_all()
    for name, config in hosts.items():
        assert config["shared"] == {"list": [1, {"a": [2]}], "deep": {"x": {"y": 1}}}
        config["shared"]["list"][1]["a"].append(name)
        config["shared"]["deep"]["x"]["y"] = name
    assert hosts["b"]["shared"] == {"list": [1, {"a": [2, "b"]}], "deep": {"x": {"y": "b"}}}


def test_forks_while_threads_render(project):
    grow_old(project)
    expected = project.render("a")
    ended = threading.Event()

    def render_until_ended():
        while not ended.is_set():
            assert project.render("a") == expected

    with ThreadPoolExecutor(3) as pool:
        threads = [pool.submit(render_until_ended) for _ in range(3)]
        for _ in range(20):
            child = multiprocessing.get_context("fork").Process(target=project.render, args=["a"])
            child.start()
            child.join(120)
            assert child.exitcode == 0
        ended.set()
        for thread in threads:
            thread.result()


@pytest.mark.parametrize("jobs", [1, 4])
def test_a_signal_stops_a_call(write, tmp_path, jobs):
    hosts = 3000
    write(
        {
            "lamina.yaml": "hosts: hosts.yaml\nlayers: [common.yaml]",
            "hosts.yaml": "".join(f"h{number}:\n" for number in range(hosts)),
            "common.yaml": "".join(f"k{number}: !format '${{fact:id}}'\n" for number in range(3000)),
        }
    )
    previous = signal.signal(signal.SIGALRM, signal.default_int_handler)
    try:
        signal.setitimer(signal.ITIMER_REAL, 0.05)
        with pytest.raises(KeyboardInterrupt):
            lamina.Project(tmp_path, jobs=jobs).write(tmp_path / "out")
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, previous)
    assert len(list(tmp_path.glob("out/*"))) < hosts
    assert list(tmp_path.glob("out/.*")) == []


def test_edits_to_an_ansible_project_are_seen_at_once(write):
    config = "[defaults]\ninventory = hosts\n"
    project = lamina.Project(write({"ansible.cfg": config, "hosts": "[x-y]\na n=1\n", "host_vars/b.yml": ""}))
    grow_old(project)
    assert project.render("a") == {"n": 1}
    write({"hosts": "[x-y]\na n=2\n", "host_vars/a.yml": "own: 3\n", "group_vars/x_y.yml": "valid: 4\n"})
    assert project.render("a") == {"n": 2, "own": 3}
    grow_old(project)
    write({"ansible.cfg": config + "force_valid_group_names = silently\n"})
    assert project.render("a") == {"n": 2, "own": 3, "valid": 4}


def test_a_signal_stops_the_making_of_a_result(write):
    doubling = "".join(f"a{i + 1}: &a{i + 1} {{x: *a{i}, y: *a{i}}}\n" for i in range(17))
    file = write({"a.yaml": "a0: &a0 {}\n" + doubling}) / "a.yaml"

    def interrupt_while_collector_is_paused(*_):
        if not gc.isenabled():
            signal.setitimer(signal.ITIMER_REAL, 0)
            raise KeyboardInterrupt

    def load_until_interrupted():
        signal.setitimer(signal.ITIMER_REAL, 0.001, 0.001)
        for _ in range(100):
            lamina.load(file)

    threads = set(threading.enumerate())
    previous = signal.signal(signal.SIGALRM, interrupt_while_collector_is_paused)
    try:
        with pytest.raises(KeyboardInterrupt):
            load_until_interrupted()
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, previous)
    for thread in set(threading.enumerate()) - threads:
        thread.join()
    assert gc.isenabled()
