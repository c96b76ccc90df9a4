"""The wheel, in clean virtual environments outside the checkout.

`./dev test` sets the environment so that these builds reuse the objects that it has compiled.
"""

import json
import re
import shutil
import subprocess
import sys
import zipfile

import pytest

RUNTIMES = {"libc", "libm", "libpthread", "libgcc_s", "libstdc++"}
SCRIPT = """
import json, lamina, lamina.borgmatic
print(json.dumps([
    lamina.load("stack/values.yaml", "stack/prod.yaml", "stack/eu.yaml"),
    lamina.borgmatic.load_configuration("backup/home.yaml"),
    lamina.load_settings("apache", "salt/apache", "salt/pillar.sls", facts="salt/grains.json"),
    lamina.Project("fleet").render_all(),
]))
"""
COMMANDS = [
    "stack/values.yaml stack/prod.yaml stack/eu.yaml",
    "--dialect borgmatic backup/home.yaml",
    "--module apache salt/apache salt/pillar.sls --facts salt/grains.json",
    "--project fleet --all",
]


def output(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def wheel(root, tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    output(sys.executable, "-m", "pip", "wheel", "--no-build-isolation", "--wheel-dir", folder, root)
    [built] = folder.glob("lamina_config-*.whl")
    return built


@pytest.fixture
def check_install(root, tmp_path, run):
    def install_and_render(source):
        tools = tmp_path / "venv/bin"
        output(sys.executable, "-m", "venv", "--without-pip", tools.parent)
        output(sys.executable, "-m", "pip", "--python", tools / "python", "install", source)
        examples = shutil.copytree(root / "examples", tmp_path / "examples")
        commands = [["render", "-o", "json", *command.split()] for command in COMMANDS]
        expected = [json.loads(run(*command, cwd=examples).stdout) for command in commands]
        assert [
            json.loads(output(tools / "lamina", *command, cwd=examples)) for command in commands
        ] == expected
        assert json.loads(output(tools / "python", "-I", "-c", SCRIPT, cwd=examples)) == expected
        without_borgmatic = subprocess.run(tools / "lamina-borgmatic", capture_output=True, text=True)
        assert "No module named 'borgmatic'; install" in without_borgmatic.stderr

    return install_and_render


def test_it_needs_only_the_runtimes(wheel, tmp_path):
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall(tmp_path)
    [module], [command] = tmp_path.glob("lamina/_native*.so"), tmp_path.glob("*.data/scripts/lamina")
    for program in (module, command):
        needed = re.findall(r"\(NEEDED\).*\[(?!ld-)(.*?)\.so", output("readelf", "--dynamic", program))
        assert set(needed) <= RUNTIMES
    exported = output("nm", "--dynamic", "--defined-only", module)
    assert "PyInit__native" in exported
    assert not re.search("yaml_|pcre2_", exported)
    assert all(
        (tmp_path / "lamina" / name).is_file() for name in ("py.typed", "_native.pyi", "salt/macros.sls")
    )


def test_from_the_wheel(wheel, check_install):
    check_install(wheel)


def test_from_a_git_url(source_repository, check_install):
    check_install(f"git+{source_repository.as_uri()}")


def failed_build(root, tmp_path, *settings, **options):
    pip = [sys.executable, "-m", "pip", "wheel", "--no-build-isolation", f"--wheel-dir={tmp_path}", root]
    pip += [f"--config-settings={setting}" for setting in (f"build-dir={tmp_path}/build", *settings)]
    done = subprocess.run(pip, capture_output=True, text=True, **options)
    assert done.returncode != 0
    assert "Building CXX" not in done.stderr
    return set(re.search(r"sudo apt install ([^*]*)", done.stderr)[1].split())


def test_all_missing_packages_are_named_before_anything_is_compiled(root, tmp_path):
    searches = [f"cmake.define.CMAKE_FIND_ROOT_PATH_MODE_{kind}=ONLY" for kind in ("INCLUDE", "PACKAGE")]
    named = failed_build(root, tmp_path, f"cmake.define.CMAKE_FIND_ROOT_PATH={tmp_path}", *searches)
    listed = re.search(r"debian_libraries=\((.*?)\)", (root / "tools/packages.sh").read_text(), re.S)[1]
    assert named >= set(listed.split())


def test_a_missing_compiler_is_named_with_the_rest(root, tmp_path):
    for program in ("cmake", "ninja"):
        (tmp_path / program).symlink_to(shutil.which(program))
    assert failed_build(root, tmp_path, env={"PATH": tmp_path}) >= {"g++", "python3-dev", "libyaml-dev"}
