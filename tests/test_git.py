"""diff reads a revision as a checkout would write it, however git is set up."""

import itertools
import os
import shutil
import signal
import subprocess

import pytest

PROJECT = {
    "lamina.yaml": "hosts: hosts.yaml\nlayers: [common.yaml]\n",
    "hosts.yaml": "a:\n",
    "common.yaml": "x: 1\nmotd: !text motd.txt\n",
    "motd.txt": "one\ntwo\n",
}
EDIT = {"common.yaml": "x: 2\nmotd: !text motd.txt\n"}
ROT13 = "tr a-zA-Z n-za-mN-ZA-M"
CRYPT_HEADER = r"printf '\0GITCRYPT\0'"


@pytest.fixture
def git(tmp_path):
    def run_git(*arguments):
        identity = ["-c", "user.name=test", "-c", "user.email=test@example.org"]
        return subprocess.check_output(["git", *identity, *arguments], cwd=tmp_path, text=True).strip()

    run_git("init", "-q")
    return run_git


@pytest.fixture
def commit(git, write):
    def commit_files(files, config=None):
        for name, value in (config or {}).items():
            git("config", name, value)
        write(files)
        git("add", "-A")
        git("commit", "-qm", "step")

    return commit_files


@pytest.fixture
def changes(run):
    """The lines of a diff that say what changes."""

    def changed_lines(*sides, **options):
        done = run("diff", *sides, "--show-secrets", status=None, **options)
        assert done.returncode in (0, 1), done.stderr
        assert "fixed" not in done.stdout
        return [
            line.strip() for line in done.stdout.splitlines() if line.lstrip().startswith(("~", "+", "-"))
        ]

    return changed_lines


CONVERSIONS = {
    "eol": ("* text eol=crlf", {}),
    "autocrlf": ("", {"core.autocrlf": "true"}),
    "ident": ("*.txt ident", {}),
    "filter": ("* filter=rot\n.git* !filter", {"filter.rot.clean": ROT13, "filter.rot.smudge": ROT13}),
    "filter that changes the size": (
        "* filter=crypt\n.git* !filter",
        {"filter.crypt.clean": f"{CRYPT_HEADER}; base64", "filter.crypt.smudge": "tail -c +11 | base64 -d"},
    ),
    "filter that is not set up": ("* filter=absent", {}),
}


@pytest.mark.parametrize("conversion", CONVERSIONS)
def test_a_conversion_is_no_change(conversion, git, commit, changes, tmp_path):
    attributes, config = CONVERSIONS[conversion]
    commit(PROJECT | {".gitattributes": attributes, "motd.txt": "one\ntwo\n$Id$\n"}, config)
    for name in PROJECT:
        (tmp_path / name).unlink()
    git("checkout", "-q", ".")
    assert changes() == []

    for name, old, new in (("common.yaml", b"1", b"2"), ("motd.txt", b"two", b"three")):
        (tmp_path / name).write_bytes((tmp_path / name).read_bytes().replace(old, new))
    edited = [line.removesuffix("\\r") for line in changes()]
    assert edited == ["~ motd:", "- two", "+ three", "~ x: 1 -> 2"]
    assert changes("HEAD", "HEAD") == []


@pytest.mark.parametrize("encoding", ["UTF-16", "UTF-16LE-BOM"])
def test_a_working_tree_encoding(encoding, commit, changes, write):
    attributes = {".gitattributes": f"common.yaml working-tree-encoding={encoding}"}
    commit(PROJECT | attributes | {"common.yaml": "x: é\n".encode("utf-16")})
    write({"common.yaml": "x: ü\n".encode("utf-16")})
    assert changes() == ["~ x: é -> ü"]


def test_line_ends_that_git_would_not_commit_are_no_change(commit, changes):
    commit(PROJECT | {".gitattributes": "* text=auto", "motd.txt": "one\r\ntwo\r\n"})
    assert changes() == []


@pytest.mark.parametrize("name", ["a b", " a", "\ta", "a\nb", "a\r", "ü\"'", "-a", ":a", "a missing"])
def test_any_name_gets_its_filter(name, commit, changes, write):
    layer = 'x: !text "' + "".join(f"\\u{ord(c):04x}" for c in name) + '"'
    attributes = "* filter=rot\n.git* !filter"
    commit(
        PROJECT | {".gitattributes": attributes, "common.yaml": layer, name: "old"}, CONVERSIONS["filter"][1]
    )
    write({name: "new"})
    assert changes() == ["~ x: old -> new"]


@pytest.mark.parametrize("text", ["", "\n", "x" * 200_000, "0" * 40 + " missing\n"], ids=len)
def test_any_contents_come_whole(text, commit, run, write):
    commit(PROJECT | {"motd.txt": text})
    write({"motd.txt": "new"})
    old = text.removesuffix("\n")
    assert f'"old": "{old}",' in run("diff", "-o", "json", status=1).stdout


@pytest.mark.parametrize("sides", [[], ["HEAD~", "HEAD"], ["old", "."]], ids=str)
def test_what_a_filter_keeps_encrypted_is_hidden(sides, commit, run, write):
    def version(number):
        return {
            "vault/a.yaml": f"pin: hunter{number}\nlist: [hunter{number}]\n"
            f"url: !format hunter{number}/${{part}}",
            "vault/b.json": f'{{"code": "hunter{number}"}}',
            "vault/c.txt": f"hunter{number}",
            "vault/d.yaml": f"hunter{number}",
            "common.yaml": f"<<: !include [vault/a.yaml, vault/b.json]\nx: {number}\ncopy: !ref pin\n"
            "text: !text vault/c.txt\nword: !include vault/d.yaml\npart: fixed\n",
        }

    commit(PROJECT | version(1) | {".gitattributes": "**/vault/* filter=rot"}, CONVERSIONS["filter"][1])
    write({f"old/{name}": text for name, text in (PROJECT | version(1)).items()})
    (commit if "HEAD" in sides else write)(version(2))
    shown = run("diff", *sides, status=1).stdout
    assert "hunter" not in shown
    assert "x: 1 -> 2" in shown
    assert shown.startswith("8 changes")
    assert run("diff", *sides, "--show-secrets", status=1).stdout.count("hunter2") == 7


def test_an_encrypted_file_is_read_like_any_other(commit, run, write):
    layer = "<<: !include [a.yaml]\npin: &p hunter1\nusers: {*p : admin}\n"
    files = {".gitattributes": "common.yaml filter=rot", "common.yaml": layer, "a.yaml": "x: 1"}
    commit(PROJECT | files, CONVERSIONS["filter"][1])
    write({"common.yaml": layer.replace("hunter1", "hunter2"), "a.yaml": "x: 2"})
    shown = run("diff", status=1).stdout
    assert "x: 1 -> 2" in shown
    assert "hunter" not in shown


def test_an_error_hides_what_a_filter_keeps_encrypted(commit, run, write):
    commit(PROJECT | {".gitattributes": "common.yaml filter=rot"}, CONVERSIONS["filter"][1])
    write({"common.yaml": "pin: hunter1\npin: hunter2\n"})
    done = run("diff", status=2)
    assert "duplicate key `pin`" in done.stderr
    assert "hunter" not in done.stdout + done.stderr


def test_a_link_is_not_filtered(commit, changes, tmp_path):
    (tmp_path / "motd.txt").symlink_to("first")
    files = {name: text for name, text in PROJECT.items() if name != "motd.txt"}
    attributes = {".gitattributes": "* filter=rot\n.git* !filter"}
    commit(files | attributes | {"first": "old", "second": "new"}, CONVERSIONS["filter"][1])
    (tmp_path / "motd.txt").unlink()
    (tmp_path / "motd.txt").symlink_to("second")
    assert changes() == ["~ motd: old -> new"]


@pytest.mark.parametrize("required", ["true", "false"])
@pytest.mark.parametrize("driver", ["smudge", "process"])
def test_a_filter_that_fails_is_named(driver, required, git, commit, run, write):
    commit(PROJECT | {".gitattributes": "common.yaml filter=vault"})
    git("config", f"filter.vault.{driver}", "echo no key >&2; false")
    git("config", "filter.vault.required", required)
    write({"common.yaml": "x: 22"})
    error = run("diff", status=2).stderr
    assert "git cannot convert `common.yaml` as its attributes ask" in error
    assert "git said:" in error


def test_lfs_is_told_not_to_fetch(commit, changes, run, write):
    lfs = {
        "filter.lfs.clean": "echo version https://git-lfs.github.com/spec/v1; cksum",
        "filter.lfs.smudge": 'test "$GIT_LFS_SKIP_SMUDGE" = 1 && cat || echo fetched',
    }
    commit(PROJECT | {".gitattributes": "*.txt filter=lfs"}, lfs)
    write(EDIT)
    assert changes() == ["~ x: 1 -> 2"]
    write({"motd.txt": "other"})
    assert "keeps `motd.txt` in Git LFS" in run("diff", status=2).stderr


def test_git_crypt_that_is_locked_is_named(commit, run, write):
    commit(PROJECT | {"motd.txt": b"\0GITCRYPT\0abc"})
    assert "cannot read motd.txt: it is encrypted with git-crypt" in run("render", status=2).stderr
    write({"motd.txt": "clear"})
    assert "the revision's `motd.txt` is encrypted with git-crypt" in run("diff", status=2).stderr


@pytest.mark.parametrize("object_format", ["sha1", "sha256"])
def test_only_changed_files_come_from_git(object_format, git, commit, changes, run, write, tmp_path):
    shutil.rmtree(tmp_path / ".git")
    git("init", "-q", f"--object-format={object_format}")
    commit(PROJECT)
    blob = git("rev-parse", "HEAD:motd.txt")
    (tmp_path / ".git/objects" / blob[:2] / blob[2:]).unlink()
    os.utime(tmp_path / "motd.txt", (1, 1))
    write(EDIT)
    assert changes() == ["~ x: 1 -> 2"]
    write({"motd.txt": "other"})
    assert "git does not have the contents of `motd.txt`" in run("diff", status=2).stderr


@pytest.mark.parametrize(
    "step",
    [
        "update-index --skip-worktree common.yaml",
        "rm -q --cached common.yaml",
        "update-index --split-index",
        "config core.worktree ../elsewhere",
        "config core.bare true",
        "config core.abbrev 5",
        "config color.ui always",
    ],
)
def test_gits_settings_hide_no_change(step, git, commit, changes, write):
    commit(PROJECT)
    write({f"elsewhere/{name}": text for name, text in PROJECT.items()})
    git(*step.split())
    write(EDIT)
    assert changes() == ["~ x: 1 -> 2"]


def test_a_staged_change_and_a_damaged_index(git, commit, changes, write):
    commit(PROJECT)
    write(EDIT)
    git("add", ".")
    assert changes() == ["~ x: 1 -> 2"]
    write({".git/index": "damaged"})
    assert changes("HEAD", "HEAD") == []


def test_a_replaced_commit(git, commit, changes):
    for value in (1, 2, 3):
        commit(PROJECT | {"common.yaml": f"x: {value}"})
    git("replace", "HEAD~2", "HEAD")
    assert changes("HEAD~2", "HEAD~") == ["~ x: 3 -> 2"]


def test_a_git_folder_that_is_no_repository(commit, run, write, tmp_path):
    commit(PROJECT)
    write({f"inner/{name}": text for name, text in (PROJECT | EDIT).items()})
    (tmp_path / "inner/.git").mkdir()
    error = run("diff", cwd=tmp_path / "inner", status=2, env=os.environ | {"GIT_TRACE": "1"}).stderr
    assert "git said: fatal: not a git repository" in error


def test_an_id_that_is_too_short(git, commit, run):
    commit(PROJECT | {f"many/{number}": str(number) for number in range(1000)})
    ids = sorted(git("cat-file", "--batch-all-objects", "--batch-check=%(objectname)").split())
    twice = next(one[:4] for one, other in itertools.pairwise(ids) if one[:4] == other[:4])
    assert "more than one git object's id" in run("diff", twice, status=2).stderr


def test_a_caller_that_ignores_its_children(commit, changes, run, write):
    def ignore_children():
        signal.signal(signal.SIGCHLD, signal.SIG_IGN)

    commit(PROJECT)
    write(EDIT)
    assert changes(preexec_fn=ignore_children) == ["~ x: 1 -> 2"]
    assert "neither a git revision" in run("diff", "nope", status=2, preexec_fn=ignore_children).stderr
