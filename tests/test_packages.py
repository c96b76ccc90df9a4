"""`cmake --install`, the .deb, the man page and the completions, from the build folder that holds LAMINA."""

import os
import re
import subprocess

import pytest


def output(*command, **options):
    done = subprocess.run(command, capture_output=True, encoding="utf-8", timeout=300, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def build(binary):
    output("cmake", "--build", binary.parent, "--target", "lamina_man_page")
    return binary.parent


@pytest.fixture(scope="module")
def deb(build, tmp_path_factory):
    folder = tmp_path_factory.mktemp("cpack")
    output("cpack", "-B", folder, cwd=build)
    [package] = folder.glob("lamina_*.deb")
    return package


@pytest.fixture(scope="module")
def usr(deb):
    """The .deb's /usr, unpacked."""
    output("dpkg-deb", "--extract", deb, deb.parent / "root")
    return deb.parent / "root/usr"


@pytest.fixture(scope="module")
def options(binary):
    """Each command's options, by its help."""
    commands = re.findall(r"^  (\w+) ", output(binary, "--help").partition("\nOptions:")[0], re.M)
    assert "render" in commands
    helps = {command: output(binary, command, "--help") for command in commands}
    return {command: set(re.findall(r"^  (?:-., )?(--\S+)", text, re.M)) for command, text in helps.items()}


def test_a_program_builds_against_the_installed_library(build, root, tmp_path):
    output("cmake", "--install", build, "--prefix", tmp_path / "first")
    prefix = (tmp_path / "first").rename(tmp_path / "moved")
    output(
        "cmake",
        "-S",
        root / "tests/consumer",
        "-B",
        tmp_path / "build",
        "-GNinja",
        f"-DCMAKE_PREFIX_PATH={prefix}",
    )
    output("cmake", "--build", tmp_path / "build")
    stack = root / "examples/stack"
    assert output(tmp_path / "build/consumer", cwd=stack) == "3 from prod.yaml\n"
    assert output(prefix / "bin/lamina", "get", "replicaCount", "values.yaml", cwd=stack) == "1\n"
    assert (prefix / "share/zsh/site-functions/_lamina").is_file()


def test_the_deb_holds_a_working_command(deb, usr):
    lamina = usr / "bin/lamina"
    assert output(lamina, "--version") == "lamina " + output("dpkg-deb", "--field", deb, "Version")
    fleet = usr / "share/doc/lamina/examples/fleet"
    assert output(lamina, "get", "ssh.port", "--host", "bastion", cwd=fleet) == "2222\n"
    assert (usr / "share/lamina/lamina.schema.json").is_file()
    assert (usr / "share/doc/lamina/copyright").is_file()


def test_the_man_page_has_each_command_with_its_options(usr, options):
    source = output("gzip", "-dc", usr / "share/man/man1/lamina.1.gz")
    groff = ["groff", "-man", "-Tascii", "-ww", "-P-cbou"]
    page = subprocess.run(groff, input=source, capture_output=True, encoding="utf-8")
    assert page.stderr == ""
    _, *parts = re.split(r"^   (\w+)$", page.stdout, flags=re.M)
    listed = [set(re.findall(r"^ {7}(?:-., )?(--[a-z-]+)", part, re.M)) for part in parts[1::2]]
    assert dict(zip(parts[::2], listed, strict=True)) == options


BASH = """
source "$0/share/bash-completion/completions/lamina"
read -ra COMP_WORDS <<<"$1"
[[ $1 != *' ' ]] || COMP_WORDS+=('')
COMP_CWORD=$((${#COMP_WORDS[@]} - 1))
_lamina lamina "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"
printf '<%s>\\n' "${COMPREPLY[@]}"
"""

# zsh completes only on a terminal. This types the line and a tab, and prints every match that is offered.
ZSH = """
zmodload zsh/zpty
export COMPLETIONS=$0/share/zsh/vendor-completions
zpty shell zsh -fi
zpty -w shell 'fpath=($COMPLETIONS $fpath); autoload -U compinit; compinit -ud $COMPLETIONS/../dump
compadd() { local -a found; builtin compadd -O found "$@"; printf "<%s>\\\\n" $found; builtin compadd "$@" }
comppostfuncs=(exit); PS1=ready$((1 + 1))'
zpty -r shell ignored '*ready2*'
zpty -wn shell "$1"$'\\t'
zpty -r shell
"""


@pytest.fixture(params=["bash", "zsh"])
def complete(request, usr):
    def offered(line):
        script = {"bash": BASH, "zsh": ZSH}[request.param]
        env = os.environ | {"PATH": f"{usr / 'bin'}:{os.environ['PATH']}", "TERM": "dumb"}
        return set(re.findall(r"<([\w-]+)>", output(request.param, "-c", script, usr, line, env=env)))

    return offered


def test_commands_are_completed(complete, options):
    assert complete("lamina ") - {"--help", "--version"} == set(options)
    assert complete("lamina d") == {"deps", "diff"}


def test_options_are_completed(complete, options):
    for command, names in options.items():
        assert complete(f"lamina {command} --") == names | {"--help"}


@pytest.mark.parametrize(
    "words", ["render -o", "diff --output", "get --dialect", "get --lists", "get --merge"]
)
def test_choices_are_those_that_the_command_takes(complete, run, root, words):
    complaint = run(
        *words.split(), "?", *["key"] * words.startswith("get"), status=2, cwd=root / "examples/puppet"
    ).stderr
    taken = re.split(", | or ", re.search("takes (.*), not", complaint)[1])
    assert complete(f"lamina {words} ") == set(taken)


def test_lint_rules_are_completed(complete, run):
    rules = re.search(r"^Rules:(.*?)\n\n", run("lint", "--help").stdout, re.M | re.S)[1]
    assert complete("lamina lint --ignore ") == set(rules.split())
