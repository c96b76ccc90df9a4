"""lamina.Project gives as data what the command prints."""

import json
import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest

import lamina

FILES = {
    "lamina.yaml": "hosts: hosts.yaml\nlayers: [common.yaml, 'roles/${fact:role}.yaml']",
    "hosts.yaml": "web2: {role: web}\nweb1: {role: web}\ndb1: {role: db}",
    "common.yaml": "port: 80\nname: !ref fact:id\npassword: hunter2",
    "roles/db.yaml": "port: 5432",
    "roles/web.yaml": "port: 80",
}


@pytest.fixture
def project(write):
    return lamina.Project(write(FILES))


@pytest.fixture
def command(run):
    return lambda *arguments: json.loads(run(*arguments, "-o", "json", status=None).stdout)


def test_hosts(project, write):
    assert project.hosts() == ["db1", "web1", "web2"]
    assert project.hosts(where={"role": "w*"}) == ["web1", "web2"]
    assert project.hosts(where={"role": "none"}) == []
    write({"lamina.yaml": "layers: []"})
    assert project.hosts() == []


def test_hosts_are_inferred_without_an_inventory(write, command):
    folder = write({"lamina.yaml": "layers: ['hosts/${fact:id}.yaml']", "hosts/web1.yaml": "port: 80"})
    with pytest.warns(lamina.ConfigWarning, match="inferred"):
        assert lamina.Project(folder).hosts() == command("hosts") == ["web1"]


def test_render(project, command):
    assert project.render("db1") == {"port": 5432, "name": "db1", "password": "hunter2"}
    assert project.render("db1", facts={"role": "web"})["port"] == 80
    assert project.render(facts={"role": "db", "id": "new"})["name"] == "new"
    assert project.render_all() == command("render", "--all")
    assert list(project.render_all(where={"role": "db"})) == ["db1"]
    with pytest.raises(lamina.Error, match="did you mean"):
        project.render("db2")


def test_reports(project, command):
    assert project.explain("port", "db1") == command("explain", "port", "--host", "db1")
    assert project.query("port") == [
        {"value": 80, "hosts": ["web1", "web2"]},
        {"value": 5432, "hosts": ["db1"]},
    ]
    assert project.lint() == command("lint")
    assert [finding["rule"] for finding in project.lint()] == ["no-effect"]
    assert project.lint(ignore=["no-effect"]) == []


def test_finding_and_comparing(project, command, tmp_path):
    assert project.hosts(loading=tmp_path / "roles/web.yaml") == ["web1", "web2"]
    assert [group["key"] for group in project.query("po*")] == ["port", "port"]
    assert project.compare("web1", "db1") == command("compare", "web1", "db1")
    (change,) = project.diff(tmp_path / "roles/web.yaml", tmp_path / "roles/db.yaml")["changes"]
    assert (change["old"], change["new"]) == (80, 5432)


def test_reports_hide_secrets(project, tmp_path):
    assert project.query("password")[0]["value"] == "<hidden>"
    assert "hunter2" not in repr(project.explain(".", "db1"))
    assert lamina.Project(tmp_path, show_secrets=True).query("password")[0]["value"] == "hunter2"


def test_diff(project, write, command, tmp_path):
    identity = ["-c", "user.name=test", "-c", "user.email=test@example.org"]
    for arguments in (["init"], ["add", "."], [*identity, "commit", "-m", "Start"]):
        subprocess.run(["git", *arguments], cwd=tmp_path, check=True, capture_output=True)
    assert project.diff()["changes"] == []
    write({"roles/db.yaml": "port: 5433"})
    [change] = project.diff()["changes"]
    assert (change["old"], change["new"], change["hosts"]) == (5432, 5433, ["db1"])
    assert project.diff("HEAD", tmp_path) == command("diff")
    with pytest.raises(lamina.Error, match="nonesuch"):
        project.diff("nonesuch")


def test_a_failing_host_stops_no_other(project, write):
    write({"roles/web.yaml": "port: !required 'choose one'"})
    for call, partial in [
        (project.render_all, {"db1": project.render("db1")}),
        (lambda: project.query("port"), [{"value": 5432, "hosts": ["db1"]}]),
        (project.lint, []),
    ]:
        with pytest.raises(lamina.Error) as caught:
            call()
        assert (caught.value.file, caught.value.line) == ("roles/web.yaml", 1)
        assert [problem.hosts for problem in caught.value.problems] == [["web1", "web2"]]
        assert caught.value.partial == partial


def test_it_follows_its_files_but_not_the_working_directory(write, monkeypatch):
    monkeypatch.chdir(write(FILES) / "roles")
    project = lamina.Project()
    monkeypatch.chdir("/")
    assert project.render("db1")["port"] == 5432
    write({"roles/db.yaml": "port: 1"})
    assert project.render("db1")["port"] == 1


def test_the_boundary(write):
    folder = write({"project/lamina.yaml": "layers: [../shared/a.yaml]", "shared/a.yaml": "a: 1"})
    with pytest.raises(lamina.Error, match="outside"):
        lamina.Project(folder / "project").render()
    assert lamina.Project(folder / "project", allow=[folder / "shared"]).render() == {"a": 1}
    with pytest.raises(TypeError, match="allow: expected a list"):
        lamina.Project(folder / "project", allow=str(folder))


def test_hiera(write):
    hierarchy = "version: 5\nhierarchy:\n- {name: all, paths: ['%{environment}.yaml', common.yaml]}"
    folder = write(
        {
            "hiera.yaml": hierarchy,
            "facts/web1.json": "{}",
            "data/common.yaml": "ntp::on: yes",
            "data/test.yaml": "ntp::mode: 0644",
        }
    )
    assert lamina.Project(folder, environment="test").render("web1") == {"ntp::on": True, "ntp::mode": 420}


def test_threads(project):
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(lambda _: project.render_all(), range(40))) == [project.render_all()] * 40


SMALL = {
    "lamina.yaml": "hosts: hosts.yaml\nlayers: [common.yaml, '${fact:role}.yaml']\n",
    "hosts.yaml": "a: {role: web}\nb: {role: db}\n",
    "common.yaml": "port: 80\n",
    "db.yaml": "port: 5432\n",
}


def test_get_and_deps(write):
    project = lamina.Project(write(SMALL))
    assert project.get("port", "b") == 5432
    assert project.deps("b") == ["lamina.yaml", "hosts.yaml", "common.yaml", "db.yaml"]
    with pytest.raises(lamina.Error, match="no such key"):
        project.get("prot", "b")


def test_write_fills_a_folder(write):
    folder = write(SMALL)
    project = lamina.Project(folder)
    assert len(project.write(folder / "out", check=True)["changed"]) == 2
    assert not (folder / "out").exists()
    project.write(folder / "out", output="json")
    assert (folder / "out/b.json").read_text() == '{\n  "port": 5432\n}\n'
    assert project.write(folder / "out", output="json") == {"changed": [], "unchanged": 2, "leftovers": []}


def test_an_overlay_is_read_in_place_of_the_disk(write):
    folder = write(SMALL)
    texts = {str(folder / "db.yaml"): "port: 1\n", str(folder / "web.yaml"): "port: 2\n"}
    assert lamina.Project(folder, overlay=texts).render_all() == {"a": {"port": 2}, "b": {"port": 1}}
    assert (folder / "db.yaml").read_text() == SMALL["db.yaml"]


def test_run_prints_what_the_command_does(write, run):
    folder = write({f"{side}/{name}": text for side in ("old", "new") for name, text in SMALL.items()})
    write({"new/common.yaml": "port: 81\n"})
    printed = lamina.Project(folder / "new").run("diff", folder / "old", folder / "new", output="markdown")
    done = run("diff", folder / "old", folder / "new", "-o", "markdown", status=1)
    assert printed == (1, done.stdout, done.stderr)
    assert "81" in printed.output


def test_a_call_can_be_cancelled(write):
    with pytest.raises(lamina.Cancelled):
        lamina.Project(write(SMALL), cancelled=lambda: True).render_all()


def test_fix_and_factor(write, tmp_path):
    write({"a.yaml": "x: 1\ny: 1\n", "b.yaml": "x: 1\ny: 2\n"})
    files = [tmp_path / "a.yaml", tmp_path / "b.yaml"]
    assert lamina.factor(files, tmp_path / "out")["flat_lines"] == 4
    assert lamina.Project(tmp_path / "out").render_all() == {"a": {"x": 1, "y": 1}, "b": {"x": 1, "y": 2}}
    stack = lamina.Project(files=files)
    assert [edit["line"] for edit in stack.fix(dry_run=True)["edits"]] == [1]
    assert files[1].read_text() == "x: 1\ny: 2\n"
    assert stack.fix()["fixed"] == 1
    assert (files[1].read_text(), stack.lint()) == ("y: 2\n", [])
