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


def test_from_a_git_url(root, tmp_path, check_install):
    # The working tree, committed in a repository of its own, so that the test sees what is not yet committed.
    git = [
        "git",
        f"--git-dir={tmp_path}/lamina.git",
        "-c",
        "user.name=test",
        "-c",
        "user.email=test@example.org",
    ]
    output(*git, "init", "--bare")
    output(*git, "--work-tree=.", "add", ".", cwd=root)
    output(*git, "--work-tree=.", "commit", "-m", "Start", cwd=root)
    check_install(f"git+file://{tmp_path}/lamina.git")
