"""Large Hiera projects, under the system's cap on memory, and one on CPU time that only catches a runaway."""

import json
import resource

import pytest

MANY = 6000
KNOCKOUTS = "{strategy: deep, knockout_prefix: '--'}"
CONFIG = "version: 5\nhierarchy: [{name: all, glob: '*.yaml'}]"


@pytest.fixture
def capped(run, write):
    """Writes the files and runs the command, in 512 MiB."""

    def cap():
        resource.setrlimit(resource.RLIMIT_DATA, (512 << 20, 512 << 20))
        resource.setrlimit(resource.RLIMIT_CPU, (60, 60))

    def run_capped(files, *arguments, status=0):
        write({"hiera.yaml": CONFIG} | files)
        return run(*arguments, status=status, preexec_fn=cap)

    return run_capped


def lines(template, count=MANY):
    """The template for each number below `count`, which stands in for `#`."""
    return "".join(template.replace("#", str(i)) + "\n" for i in range(count))


def data_files(template, merge, count=MANY):
    files = {f"data/{i:04}.yaml": template.replace("#", str(i)) for i in range(count)}
    return files | {"data/options.yaml": f"lookup_options: {{'^k': {{merge: {merge}}}}}"}


def doubling(item):
    """`*a17` stands for 131,072 lists of this item."""
    return f"a0: &a0 [{item}]\n" + "".join(f"a{i + 1}: &a{i + 1} [*a{i}, *a{i}]\n" for i in range(17))


@pytest.mark.parametrize(
    "merge", ["deep", KNOCKOUTS, "{strategy: deep, knockout_prefix: '--', merge_hash_arrays: true}"]
)
def test_a_deep_merge_of_many_files(capped, merge):
    files = data_files("k: {u#: {uid: #}, names: [n#, --x#], rows: [{r#: 1}]}", merge)
    files["data/0005-empty.yaml"] = "k:"
    merged = json.loads(capped(files, "get", "k", "-o", "json").stdout)
    numbers = range(MANY - 1, -1, -1)
    assert [name for name in merged.pop("names") if name[0] == "n"] == [f"n{i}" for i in numbers]
    assert [key for row in merged.pop("rows") for key in row] == [f"r{i}" for i in numbers]
    assert list(merged.items()) == [(f"u{i}", {"uid": i}) for i in numbers]


def test_a_reverse_deep_merge_of_many_files(capped):
    files = data_files("k: {u#: {uid: #}, names: [n#]}", "reverse_deep")
    merged = json.loads(capped(files, "get", "k", "-o", "json").stdout)
    assert merged.pop("names") == [f"n{i}" for i in range(MANY)]
    assert list(merged.items()) == [(f"u{i}", {"uid": i}) for i in range(MANY)]


def test_many_patterns_with_no_plain_start(capped):
    options = "lookup_options:\n" + lines("  '^(m|n).*::k#$': {merge: unique}")
    files = {"data/a.yaml": options + lines("m::k#: a"), "data/b.yaml": lines("m::k#: b")}
    config = json.loads(capped(files, "render", "-o", "json").stdout)
    assert config == {f"m::k{i}": ["a", "b"] for i in range(MANY)}


def test_patterns_with_no_plain_text_meet_a_limit(capped):
    options = "lookup_options:\n" + lines("  '^(x#|y#)': {merge: unique}", 2000)
    done = capped({"data/a.yaml": options + lines("k#: a")}, "render", status=2)
    assert "patterns more than the limit" in done.stderr


def test_knockouts_in_a_long_list_that_meets_nothing(capped):
    files = data_files("k: {z: 1}", KNOCKOUTS, 2)
    files["data/0000.yaml"] = "k:\n a:\n  b:\n" + lines("  - --x#\n  - a#\n  - b#", 50_000)
    items = json.loads(capped(files, "get", "k.a.b", "-o", "json").stdout)
    # The gem passes over the item after each knockout, and writes over it.
    assert items[:2] == ["b0", "b1"]
    assert len(items) == 50_000


def test_many_modules_and_patterns(capped):
    count = 2000
    files = {"data/a.yaml": lines("m#::k: [a]", count) + "lookup_options:\n"}
    files["data/a.yaml"] += lines("  '^m#::.$': {merge: unique}\n  m#::other: {merge: deep}", count)
    for i in range(count):
        files[f"modules/m{i}/hiera.yaml"] = "version: 5"
        files[f"modules/m{i}/data/common.yaml"] = f"m{i}::k: [b]\nlookup_options: {{m{i}::j: {{}}}}"
    config = json.loads(capped(files, "render", "-o", "json").stdout)
    assert config == {f"m{i}::k": ["a", "b"] for i in range(count)}


def test_many_lookups_into_large_values(capped):
    files = {
        "data/a.yaml": lines("k#: \"%{lookup('m::all.a#')} %{server_facts.a#}\""),
        "modules/m/hiera.yaml": "version: 5\ndefault_hierarchy: [{name: all, path: a.yaml}]",
        "modules/m/data/a.yaml": "m::all:\n" + lines("  a#: '%{environment}'"),
        "facts.yaml": "server_facts:\n" + lines("  a#: #"),
    }
    config = json.loads(capped(files, "render", "--facts", "facts.yaml", "-o", "json").stdout)
    assert [config[f"k{i}"] for i in range(MANY)] == [f"production {i}" for i in range(MANY)]


def test_lint_traces_many_keys(capped):
    files = dict.fromkeys(["data/a.yaml", "data/b.yaml"], lines("k#: ['%{environment}']"))
    findings = json.loads(capped(files | {"facts/web1.json": "{}"}, "lint", "-o", "json", status=1).stdout)
    assert [finding["rule"] for finding in findings] == ["no-effect"] * MANY


def alternating(one, other, merge):
    """Each second file keeps the merge from taking the others at once."""
    files = data_files(one, merge, 10_000)
    return files | {f"data/{i:04}.yaml": other.replace("#", str(i)) for i in range(1, 10_000, 2)}


TOO_MUCH = {
    **{
        f"alternating: {name}": (alternating(*shape), "10 million values")
        for name, shape in {
            "knockouts": ("k: {list: [--a#, b#]}", "k: {other: #}", KNOCKOUTS),
            "inner knockouts": ("k: {a: {list: [--a#, b#, c#, d#]}}", "k: {other: #}", KNOCKOUTS),
            "sorted knockouts": ("k: [--a#, b#]", "k: [c#]", KNOCKOUTS[:-1] + ", sort_merged_arrays: true}"),
            "reversed knockouts": ("k: [--a#, b#]", "k: [c#]", KNOCKOUTS.replace("deep", "reverse_deep")),
            "lists and scalars": ("k: [a#]", "k: #", "deep"),
            "mappings and scalars": ("k: {a#: 1}", "k: #", "deep"),
        }.items()
    },
    "many keys": (data_files(doubling("!!float 1") + "k#: *a17", "first", 100), "2 million values"),
    "many merged keys": (data_files(doubling("x") + "k#: *a17", "unique", 100), "10 million values"),
    "unique": (data_files(doubling("x#") + "k: *a17", "unique", 100), "10 million values"),
    "deep": (data_files(doubling("x#") + "k: {a#: *a17}", "deep", 100), "10 million values"),
    "nothing, often": (
        {"data/a.yaml": f"a: &a '{'%{}' * 100_000}'\nk: [{'*a,' * 200}]"},
        "10 million values",
    ),
    "a long name": ({"data/a.yaml": f"k: '%{{{'a.' * 1_000_000}a}}'"}, "500 levels"),
    "long names, often": (
        {"data/a.yaml": doubling(f"\"%{{lookup('{'a.' * 400}a')}}\"") + "a: " + "{a: " * 400 + "}" * 400},
        "256 MiB",
    ),
    "a pattern": (
        {"data/a.yaml": lines("a" * 40 + "#: 1") + "lookup_options: {'^(a+)+$': {}}"},
        "match limit",
    ),
    "a glob": (
        {f"data/{i}/a.yaml": "" for i in range(10)} | {"hiera.yaml": CONFIG.replace("*", "*/../" * 12 + "*")},
        "50,000 names",
    ),
}


@pytest.mark.parametrize("name", TOO_MUCH)
def test_past_a_limit(capped, name):
    files, limit = TOO_MUCH[name]
    assert limit in capped(files, "render", status=2).stderr
