"""Each limit, just inside and just past its edge. The system caps memory at 1 GiB.

The cap on CPU time only catches a runaway: bench/limits.py times the refusals.
"""

import os
import resource

import pytest

MIB = 1 << 20
RUNAWAY_SECONDS = 60


@pytest.fixture
def capped(run):
    def run_capped(*arguments, status=0, memory=1024 * MIB):
        def cap():
            resource.setrlimit(resource.RLIMIT_DATA, (memory, memory))
            resource.setrlimit(resource.RLIMIT_CPU, (RUNAWAY_SECONDS, RUNAWAY_SECONDS))

        return run(*arguments, status=status, preexec_fn=cap)

    return run_capped


@pytest.fixture
def check_edge(capped, write):
    """make(n) gives the files for a size; `edge` is the largest that must work. Each has `ok: 1`."""

    def check(make, edge, limit):
        write(make(edge))
        assert capped("get", "ok", "main.yaml").stdout == "1\n"
        write(make(edge + 1))
        refused = capped("render", "main.yaml", status=2)
        assert refused.stdout == ""
        assert "limit" in refused.stderr
        assert limit in refused.stderr

    return check


def nest(depth, inside=""):
    return "[" * depth + inside + "]" * depth


def thousand_values():
    return "[" + "x," * 999 + "]"


NESTINGS = {
    "yaml": lambda n: {"main.yaml": f"ok: 1\nk: {nest(n - 1)}"},
    "json": lambda n: {"main.yaml": "<<: !include a.json", "a.json": f'{{"ok": 1, "k": {nest(n - 1)}}}'},
    "alias": lambda n: {"main.yaml": f"ok: 1\na: &a {nest(250)}\nk: {nest(n - 251, '*a')}"},
    "include": lambda n: {"main.yaml": f"ok: 1\nk: {nest(n - 251, '!include a.yaml ')}", "a.yaml": nest(250)},
    "omit": lambda n: {"main.yaml": f"ok: 1\na: &a [!omit {nest(249)}]\n<<: {{}}\nk: {nest(n - 251, '*a')}"},
    "ref": lambda n: {"main.yaml": f"ok: 1\na: {nest(250)}\nk: {nest(n - 251, '!ref a ')}"},
}

CHAINS = {
    "includes": lambda n: (
        {"main.yaml": "<<: !include 1.yaml", f"{n}.yaml": "ok: 1"}
        | {f"{at}.yaml": f"<<: !include {at + 1}.yaml" for at in range(1, n)}
    ),
    "refs": lambda n: {
        "main.yaml": "ok: !ref r1\n" + "".join(f"r{at}: !ref r{at + 1}\n" for at in range(1, n)) + f"r{n}: 1"
    },
    "formats, targets first": lambda n: {
        "main.yaml": "r0: 1\n"
        + "".join(f"r{at}: !format '${{r{at - 1}}}'\n" for at in range(1, n))
        + f"ok: !ref r{n - 1}"
    },
}


def values(first, repeat):
    """The root, `ok`, `k`, 1,999 lists of a thousand values, and then single ones."""
    return lambda n: {
        "main.yaml": f"ok: 1\na: {first}\nk: [" + f"{repeat} ," * 1998 + "x," * (n - 1_999_003) + "]",
        "a.yaml": thousand_values(),
    }


VALUES = {
    "written": values(thousand_values(), thousand_values()),
    "aliases": values(f"&a {thousand_values()}", "*a"),
    "includes": values(thousand_values(), "!include a.yaml"),
    "refs": values(thousand_values(), "!ref a"),
}


@pytest.mark.parametrize("way", NESTINGS)
def test_nesting(check_edge, way):
    check_edge(NESTINGS[way], 500, "500")


@pytest.mark.parametrize("way", CHAINS)
def test_chains(check_edge, way):
    check_edge(CHAINS[way], 200, "200")


DEEPEST = {f"nested by {way}": make(500) for way, make in NESTINGS.items()} | {
    f"a chain of {way}": make(200) for way, make in CHAINS.items()
}


@pytest.mark.parametrize("way", DEEPEST)
def test_the_deepest_input_needs_no_large_stack(run, write, way):
    project = {"lamina.yaml": "hosts: hosts.yaml\nlayers: [main.yaml]", "hosts.yaml": "a: {}\nb: {}\nc: {}"}
    write(DEEPEST[way] | project)

    def small_stack():
        resource.setrlimit(resource.RLIMIT_STACK, (256 * 1024, 256 * 1024))

    for command in ["render --all --jobs 3", "render --host a -o json", "explain . --host a", "lint"]:
        usual = run(*command.split(), status=None)
        assert usual.returncode in (0, 1), usual.stderr
        assert run(*command.split(), status=usual.returncode, preexec_fn=small_stack).stdout == usual.stdout


@pytest.mark.parametrize("way", VALUES)
def test_values(check_edge, way):
    check_edge(VALUES[way], 2_000_000, "2 million")


@pytest.mark.parametrize("repeat", ["*a", "!ref a", "!format '${a}'"])
def test_bytes_of_a_result(check_edge, repeat):
    keys_and_ok = len("ok1ak")

    def make(size):
        rest = "y" * (size - 255 * MIB - keys_and_ok)
        return {"main.yaml": f"ok: 1\na: &a {'x' * MIB}\nk: [" + f"{repeat} ," * 254 + rest + "]"}

    check_edge(make, 256 * MIB, "256 MiB")


def test_bytes_of_a_file(check_edge):
    comment = b"#" + b"x" * 1022 + b"\n"
    check_edge(lambda size: {"main.yaml": (b"ok: 1\n" + comment * 65536)[:size]}, 64 * MIB, "64 MiB")


def test_layers_add_up_to_the_limit(capped, write):
    write({"a.yaml": f"a: &a {thousand_values()}\nk: !append [" + "*a," * 999 + "]"})
    assert capped("get", "k[0][0]", "a.yaml", "a.yaml").stdout == "x\n"
    assert "2 million" in capped("render", "a.yaml", "a.yaml", "a.yaml", status=2).stderr


def test_bytes_of_an_inventory(capped, write):
    inventory = write({"lamina.yaml": "hosts: hosts.json\nlayers: []"}) / "hosts.json"
    try:
        with inventory.open("wb") as file:
            file.write(b'{"h": {}}'.ljust(MIB))
            for _ in range(1023):
                file.write(b" " * MIB)
        assert capped("render", "--host", "h", memory=1200 * MIB).stdout == "{}\n"
        os.truncate(inventory, 1024 * MIB + 1)
        assert "limit of 1 GiB" in capped("render", "--host", "h", status=2).stderr
    finally:
        inventory.unlink()


def doubling(first, step, count=60):
    return {"0.yaml": first, "main.yaml": f"!include {count}.yaml"} | {
        f"{at + 1}.yaml": step.replace("LOWER", f"{at}.yaml") for at in range(count)
    }


BOMBS = {
    "omits that double": doubling("l: [!omit x]", "<<: !include [LOWER, LOWER]"),
    "large omits, many times": {
        "main.yaml": "a0: &a0 [x]\n"
        + "".join(f"a{i + 1}: &a{i + 1} [*a{i}, *a{i}]\n" for i in range(16))
        + "o: &o [!omit [*a16]]\n<<: {"
        + "".join(f"k{i}: [y]," for i in range(5000))
        + "}\n"
        + "".join(f"k{i}: *o\n" for i in range(5000))
    },
    "a key path without end": {"main.yaml": "k: !ref " + "a." * 20_000_000 + "a"},
    "value includes that double": doubling("x", "!include [LOWER, LOWER]"),
    "refs that double": {
        "main.yaml": "a0: x\n" + "".join(f"a{i + 1}: [!ref a{i} , !ref a{i} ]\n" for i in range(60))
    },
    "deep files on a long chain": doubling("x", nest(400, "!include LOWER "), 190),
    "deep refs on a long chain": {
        "main.yaml": "".join(f"a{i}: {nest(400, f'!ref a{i + 1} ')}\n" for i in range(190))
    },
    "one wide file merged many times": {
        "main.yaml": "<<: !include [" + "a.yaml," * 100_000 + "]",
        "a.yaml": "".join(f"k{i}: 1\n" for i in range(50_000)),
    },
    "one wide anchor merged many times": {
        "main.yaml": "a: &a {"
        + "".join(f"k{i}: 1," for i in range(50_000))
        + "}\nk: {<<: ["
        + "*a," * 30
        + "],"
        + "<<: *a," * 100_000
        + "}"
    },
    "omits that each nearly match half the items": {
        "main.yaml": "<<: {l: ["
        + "{a: x, b: y},{a: y, b: x}," * 20_000
        + "]}\nl: ["
        + "!omit {a: y, b: y}," * 40_000
        + "]"
    },
    "items that all merge with each other": {
        "main.yaml": "<<: {l: [" + "{n: 1}," * 50_000 + "]}\nl: !merge:n [" + "{n: 1}," * 50_000 + "]"
    },
}


@pytest.mark.parametrize("bomb", BOMBS)
def test_small_files_that_would_grow_without_bound(capped, write, bomb):
    write(BOMBS[bomb])
    assert "limit" in capped("render", "main.yaml", status=2).stderr


@pytest.mark.parametrize("value", ["!ref a.b", "!format ${a.b}"])
def test_values_that_are_all_references(check_edge, value):
    head = "ok: 1\na: {b: 1}\nk:\n"
    check_edge(lambda n: {"main.yaml": head + f"- {value}\n" * (n - 5)}, 2_000_000, "2 million")


def wide(value):
    return "{" + "".join(f"k{at}: {value} ," for at in range(999)) + "}"


def million(tag, leaf):
    return f"ok: 1\na: &a {wide(leaf)}\nk: {tag} {wide('*a')}"


@pytest.mark.parametrize(
    "layer",
    [million("", "!append []"), million("!retain", "!append []"), million("!retain", "null")],
    ids=["merged", "retained", "with nulls"],
)
def test_layers_that_aliases_make_large_take_little_memory(capped, write, layer):
    write({"a.yaml": layer})
    assert capped("get", "ok", *["a.yaml"] * 30, memory=256 * MIB).stdout == "1\n"


def test_layers_that_replace_what_they_merged(capped, write):
    write({"a.yaml": million("!retain", "[]"), "b.yaml": million("", "!append []")})
    assert "limit of 768 MiB" in capped("get", "ok", *["a.yaml", "b.yaml"] * 30, status=2).stderr


def test_a_long_reference_behind_many_aliases(capped, write):
    write({"main.yaml": f"a: {'{a: ' * 399}1{'}' * 399}\nr: &r !ref {'a.' * 399}a\nk: [{'*r,' * 100_000}]"})
    assert capped("explain", "k", "main.yaml", memory=512 * MIB).stdout.startswith("k:\n  - 1\n")


def test_very_many_required_values(capped, write):
    write({"main.yaml": "k:\n" + "- !required\n" * 100_000})
    error = capped("render", "main.yaml", status=2).stderr
    assert error.count("is required") == 10_000
    assert "limit of 10,000 keys" in error


def test_a_required_value_that_doubles(capped, write):
    write(doubling("!required why", "!include [LOWER, LOWER]", 19))
    assert "shown at up to 25 keys" in capped("render", "main.yaml", status=2).stderr


def test_empty_documents_take_no_memory(capped, write):
    write({"main.yaml": "ok: 1\n" + "---\n" * 2_000_000})
    assert capped("get", "ok", "main.yaml", memory=64 * MIB).stdout == "1\n"


@pytest.mark.parametrize(
    ("item", "patch"),
    [("{n: !format x#}", "!merge:n [{n: !format x#, v: 1}]"), ("{a#: []}", "[!omit {a#: [], b: []}]")],
)
def test_items_without_scalars_match_in_linear_time(capped, write, item, patch):
    def numbered(text):
        return ", ".join(text.replace("#", str(at)) for at in range(40_000))

    tag, _, items = patch[:-1].partition("[")
    write({"a.yaml": f"l: [{numbered(item)}]", "b.yaml": f"l: {tag}[{numbered(items)}]"})
    assert capped("get", "l[39999]", "a.yaml", "b.yaml").stdout != ""
    capped("get", "l[40000]", "a.yaml", "b.yaml", status=1)


def test_many_errors_among_aliases_that_double(capped, write):
    missing = "".join(f"k{i}: !required why, " for i in range(1500))
    doubled = "".join(f"a{i + 1}: &a{i + 1} [*a{i}, *a{i}]\n" for i in range(9))
    write({"main.yaml": "a0: &a0 {\n " + missing.replace(", ", ",\n ") + "}\n" + doubled})
    assert "is required" in capped("render", "main.yaml", status=2).stderr


def test_a_history_that_doubles(capped, write):
    write(doubling("k: 1", "<<: !include [LOWER, LOWER]"))
    assert capped("get", "k", "main.yaml").stdout == "1\n"
    assert "limit" in capped("explain", "k", "main.yaml", status=2).stderr


def test_a_long_chain_of_merged_anchors(capped, write):
    def project(folder, value):
        chain = "".join(f"a{i + 1}: &a{i + 1} {{<<: *a{i} }}\n" for i in range(50_000))
        layer = f"<<:\n a0: &a0 {{k: {value}}}\n {chain.replace(chr(10), chr(10) + ' ')}\nm: *a50000"
        return {f"{folder}/lamina.yaml": "layers: [a.yaml]", f"{folder}/a.yaml": layer}

    write(project("old", 1) | project("new", 2))
    assert capped("get", "m.k", "new/a.yaml").stdout == "2\n"
    assert "limit of 2,000 merges" in capped("explain", "m.k", "new/a.yaml", status=2).stderr
    assert "m.k" in capped("diff", "old", "new", "-o", "json", status=1).stdout


def test_aliases_of_a_long_format(capped, write):
    write({"main.yaml": 'e: ""\nf: &f !format "x' + "${e}" * 20_000 + '"\nk: [' + "*f," * 3000 + "]"})
    assert capped("get", "k[2999]", "main.yaml", memory=128 * MIB).stdout == "x\n"
    assert capped("explain", "k[2999]", "main.yaml", memory=128 * MIB).stdout.startswith("k[2999]: x\n")


def test_many_secret_items_with_one_name(capped, write):
    write({"main.yaml": "k:\n" + "- {name: API_TOKEN, value: hunter}\n" * 30_000})
    assert "hunter" not in capped("explain", "k", "main.yaml", "-o", "json").stdout


def test_omits_inside_omits_are_shown_once(capped, write):
    write({"main.yaml": "<<: {}\nk: " + "[!omit " * 60 + "x" + "]" * 60})
    assert "!omit []" in capped("explain", ".", "main.yaml").stdout


@pytest.mark.parametrize("as_include", [False, True])
@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("folder", "it is a folder"),
        ("loop", "form a loop"),
        ("/dev/zero", "limit of 64 MiB|a device"),
        ("absent", "no such file|cannot find"),
    ],
)
def test_what_is_no_file(capped, write, name, cause, as_include):
    folder = write({"folder/a": "", "main.yaml": f"k: !include {name}"})
    (folder / "loop").symlink_to("loop")
    error = capped("render", "main.yaml" if as_include else name, status=2).stderr
    assert name in error
    assert any(words in error for words in cause.split("|"))


@pytest.mark.parametrize("options", [[], ["--project", "."], ["--project", "lamina.yaml"]], ids=str)
@pytest.mark.parametrize(("target", "cause"), [("lamina.yaml", "form a loop"), ("gone", "does not exist")])
def test_a_project_file_that_is_a_broken_link(run, write, options, target, cause):
    inner = write({"lamina.yaml": "layers: []", "inner/a.yaml": ""}) / "inner"
    (inner / "lamina.yaml").symlink_to(target)
    error = run("render", *options, cwd=inner, status=2).stderr
    assert "cannot read lamina.yaml" in error
    assert cause in error


@pytest.mark.parametrize("layer", ["vault/${fact:id}.yaml", "vault/a/*.yaml", "vault/*/a.yaml", "glob.yaml"])
def test_a_folder_that_is_a_broken_link_does_not_drop_its_layers(run, write, layer):
    folder = write({"lamina.yaml": f"layers: ['{layer}']", "glob.yaml": "<<: !include vault/*.yaml"})
    (folder / "vault/a").mkdir(parents=True)
    assert run("render", "--fact", "id=h").stdout == "{}\n"
    (folder / "vault").rename(folder / "elsewhere")
    (folder / "vault").symlink_to("unmounted")
    error = run("render", "--fact", "id=h", status=2).stderr
    assert "`vault` is a link to a folder that does not exist" in error


def test_an_included_pipe_is_not_waited_for(capped, write):
    os.mkfifo(write({"main.yaml": "k: !include pipe"}) / "pipe")
    assert "a device or a pipe" in capped("render", "main.yaml", status=2).stderr


def test_an_unreadable_file(run, write, binary):
    (write({"a.yaml": "k: 1"}) / "a.yaml").chmod(0)
    # In a user namespace without a mapping, not even root may read it.
    error = run("--user", binary, "render", "a.yaml", executable="unshare", status=2).stderr
    assert "cannot read a.yaml: Permission denied" in error
