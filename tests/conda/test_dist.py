"""What `./dev dist` has left in build/dist, used outside the checkout."""

import json
import re
import shutil
import subprocess
import sys
import sysconfig
import tarfile
from pathlib import Path

import pytest

RENDER = "import json, lamina; print(json.dumps([lamina.__file__, lamina.Project('.').render_all()]))"


def output(*command, **options):
    return subprocess.check_output(command, text=True, **options)


@pytest.fixture(scope="module")
def dist(root):
    def only(pattern):
        [file] = (root / "build/dist").glob(pattern)
        return file

    return only


@pytest.fixture(scope="module")
def venv(dist, tmp_path_factory):
    """The wheel, installed with no index and no program in reach."""
    folder = tmp_path_factory.mktemp("venv")
    output(sys.executable, "-m", "venv", "--without-pip", folder)
    pip = [sys.executable, "-m", "pip", "--python", folder / "bin/python"]
    output(*pip, "install", "--no-index", dist("*.whl"), env={"PATH": folder / "bin"})
    return folder


@pytest.fixture
def fleet(root, tmp_path):
    return shutil.copytree(root / "examples/fleet", tmp_path / "fleet")


@pytest.fixture
def hosts(run, fleet):
    return json.loads(run("render", "--all", "-o", "json", cwd=fleet).stdout)


def test_every_file_has_the_version_and_a_checksum(dist, run):
    version = run("--version").stdout.split()[1]
    checked = output("sha256sum", "--check", "SHA256SUMS", cwd=dist("SHA256SUMS").parent)
    files = ["lamina-linux-x86_64", f"lamina_{version}_*.deb", f"*-{version}.tar.gz", f"*-{version}-*.whl"]
    assert sorted(checked.splitlines()) == sorted(f"{dist(file).name}: OK" for file in files)


def test_the_command_is_static(dist, fleet, hosts):
    command = dist("lamina-linux-x86_64")
    assert "NEEDED" not in output("readelf", "--dynamic", command)
    assert json.loads(output(command, "render", "--all", "-o", "json", cwd=fleet, env={})) == hosts


def test_auditwheel_accepts_the_wheel(dist):
    verdict = output(sys.executable, "-m", "auditwheel", "show", dist("*-manylinux_2_28_x86_64.whl"))
    assert int(re.search(r'platform\s+tag:\s+"manylinux_2_(\d+)_x86_64"', verdict)[1]) <= 28


def test_the_oldest_glibc_finds_all_that_the_module_needs(root, venv):
    [module] = venv.rglob("_native*.so")
    glibc = root / "build/conda/manylinux/x86_64-conda-linux-gnu/sysroot/lib64"
    trace = dict.fromkeys(["LD_TRACE_LOADED_OBJECTS", "LD_WARN", "LD_BIND_NOW"], "1")
    said = output(glibc / "ld-2.28.so", "--library-path", glibc, module, env=trace, stderr=subprocess.STDOUT)
    assert "not found" not in said
    assert {Path(path).parent for path in re.findall(r"=> (\S+)", said)} == {glibc}
    undefined = re.findall(r"undefined symbol: (\w+)", said)
    assert {name.lstrip("_")[:2] for name in undefined} == {"Py"}


def test_the_wheel_renders_a_fleet_and_reports_errors(venv, fleet, hosts):
    file, rendered = json.loads(output(venv / "bin/python", "-I", "-c", RENDER, cwd=fleet))
    assert (Path(file).is_relative_to(venv), rendered) == (True, hosts)
    assert json.loads(output(venv / "bin/lamina", "render", "--all", "-o", "json", cwd=fleet)) == hosts
    (fleet / "common.yaml").write_text("a: [")
    broken = subprocess.run(
        [venv / "bin/python", "-I", "-c", RENDER], cwd=fleet, capture_output=True, text=True
    )
    assert broken.returncode == 1
    assert "common.yaml" in broken.stderr


def test_the_wheel_gives_salt_a_pillar(venv, write, fleet, hosts):
    minion = {
        "id": "web1",
        "root_dir": str(fleet.parent / "root"),
        "ext_pillar": [{"lamina": str(fleet)}],
        "enable_fqdns_grains": False,
    }
    # Salt comes from the tests' environment, which is searched after the wheel's.
    script = f"""
import sys, lamina
assert lamina.__file__.startswith(sys.prefix)
sys.path.append({sysconfig.get_path("purelib")!r})
from salt.scripts import salt_call
salt_call()"""
    folder = write(
        {"etc/minion": json.dumps(minion), "salt-call": script, "show.sls": "{{ pillar | tojson }}"}
    )
    arguments = ["--local", "-c", folder / "etc", "--out=json", "slsutil.renderer", folder / "show.sls"]
    pillar = output("unshare", "-rn", venv / "bin/python", "-I", folder / "salt-call", *arguments)
    assert json.loads(pillar)["local"] == hosts["web1"]


def test_the_sdist_holds_the_sources_and_nothing_else(dist, git, source_repository):
    with tarfile.open(dist("*.tar.gz")) as archive:
        held = {name.partition("/")[2] for name in archive.getnames()}
        assert all(member.mode & 0o100 for member in archive if member.name.endswith("/man-page.sh"))
    assert held - {"PKG-INFO"} == set(
        git(source_repository, "ls-tree", "-r", "--name-only", "HEAD").splitlines()
    )
