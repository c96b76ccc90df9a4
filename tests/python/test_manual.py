"""The manual's Python sessions and its C++ program give what it shows. test_salt.py runs the Salt page."""

import doctest
import re
import subprocess
import sys

import pytest


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```$", page.read_text(), re.M | re.S)


@pytest.mark.parametrize("name", ["python.md", "borgmatic.md"])
def test_python_sessions(root, name, monkeypatch):
    monkeypatch.chdir(root)
    session = doctest.DocTestParser().get_doctest(
        "".join(blocks(root / "docs" / name, "pycon")), {}, name, name, 0
    )
    failed, attempted = doctest.DocTestRunner().run(session)
    assert (failed, attempted > 0) == (0, True)


def test_the_cpp_program(root, binary, write):
    [cmake], [program], [shown] = (blocks(root / "docs/cpp.md", name) for name in ("cmake", "cpp", "text"))
    folder = write({"CMakeLists.txt": cmake, "example.cpp": program})
    for arguments in (
        ["--install", binary.parent, "--component", "library", "--prefix", "prefix"],
        ["-B", "build", "-GNinja", f"-DCMAKE_PREFIX_PATH={folder}/prefix"],
        ["--build", "build"],
    ):
        subprocess.run(["cmake", *arguments], cwd=folder, check=True)
    assert subprocess.check_output(folder / "build/example", cwd=root / "examples", text=True) == shown


def test_users_get_types(write):
    program = "import lamina\nlamina.load(dialect='slat')\nlamina.Project().lint()[0]['line'].upper()\n"
    command = [sys.executable, "-m", "mypy", "--strict", "use.py"]
    done = subprocess.run(command, cwd=write({"use.py": program}), capture_output=True, text=True)
    assert re.findall(r"^use.py:(\d): error", done.stdout, re.M) == ["2", "3"], done.stdout
