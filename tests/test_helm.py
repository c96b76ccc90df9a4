"""Charts' archives, saved files, and whether explain and lint tell the truth. Helm itself is not needed."""

import gzip
import io
import json
import tarfile

import pytest
from helm_generator import Generator, packed
from test_saved_files import FORMS

CHART = {"Chart.yaml": "apiVersion: v2\nname: c\nversion: 1.0.0\n", "values.yaml": "a: 1\n"}


def with_member(member):
    archive = io.BytesIO()
    with tarfile.open(fileobj=archive, mode="w:gz") as tar:
        chart = tarfile.TarInfo("c/Chart.yaml")
        chart.size = len(CHART["Chart.yaml"])
        tar.addfile(chart, io.BytesIO(CHART["Chart.yaml"].encode()))
        tar.addfile(member)
    return archive.getvalue()


def claiming(size):
    member = tarfile.TarInfo("c/values.yaml")
    member.size = size
    return gzip.compress(member.tobuf() + bytes(2048))


@pytest.mark.parametrize(
    ("archive", "message"),
    [
        pytest.param(b"a: 1\n", "not compressed with gzip", id="text"),
        pytest.param(packed(CHART)[:-20], "cut short", id="cut"),
        pytest.param(gzip.compress(packed(CHART)), "cannot unpack", id="gzip twice"),
        pytest.param(gzip.compress(bytes(2**20)) * 200, "past the limit", id="bomb"),
        pytest.param(claiming(2**32), "claims more bytes", id="false size"),
        pytest.param(packed(CHART | {"../../x": ""}), "outside its chart's folder", id="parent"),
        pytest.param(packed(CHART | {"/etc/x": ""}), "outside its chart's folder", id="absolute"),
        pytest.param(with_member(tarfile.TarInfo("x")), "outside its chart's folder", id="no folder"),
        pytest.param(packed({"values.yaml": ""}), "has no Chart.yaml", id="no chart"),
    ],
)
def test_bad_archives(write, run, archive, message):
    folder = write({"c.tgz": archive})
    assert message in run("render", "--as", "helm", "c.tgz", status=2).stderr
    assert [path.name for path in folder.iterdir()] == ["c.tgz"]


def test_archives_inside_an_archive_share_its_limit(write, run):
    inner = packed(CHART) + gzip.compress(bytes(2**20)) * 50
    write({"c.tgz": packed(CHART | {f"charts/{number}.tgz": inner for number in range(3)})})
    assert "charts/2.tgz: it grows past the limit" in run("render", "--as", "helm", "c.tgz", status=2).stderr


def test_a_link_in_an_archive_is_not_followed(write, run):
    link = tarfile.TarInfo("c/values.yaml")
    link.type, link.linkname = tarfile.SYMTYPE, str(write({"other.yaml": "a: 1"}) / "other.yaml")
    write({"c.tgz": with_member(link)})
    assert run("render", "--as", "helm", "c.tgz").stdout == "{}\n"


def test_long_and_foreign_names_in_an_archive(write, run):
    inner = {f"charts/{'é' * 80}/{name}": text for name, text in CHART.items()}
    write({"c.tgz": packed(CHART | inner)})
    assert run("get", "c.a", "--as", "helm", "c.tgz").stdout == "1\n"


# Helm itself takes neither a lone CR for a line end nor a directive above the first `---`.
@pytest.mark.parametrize("form", sorted(FORMS.keys() - {"CR", "document markers"}))
def test_saved_files(write, run, form):
    files = {f"c/{name}": text for name, text in CHART.items()}
    files |= {"c/.helmignore": "*.md\nold/\n", "c/charts/notes.md": "x\n", "a.yaml": "b: é\n---\nd: no\n"}
    subchart = packed({name: FORMS[form](text) for name, text in CHART.items()})
    write({name: FORMS[form](text) for name, text in files.items()} | {"c/charts/c.tgz": subchart})
    values = json.loads(run("render", "--as", "helm", "c", "a.yaml", "-o", "json").stdout)
    assert values == {"a": 1, "b": "é", "d": False, "c": {"a": 1, "global": {}}}


def leaves(value, path=()):
    if isinstance(value, dict):
        for key, inner in value.items():
            yield from leaves(inner, (*path, key))
    else:
        yield path, value


def test_explain_ends_with_the_value(write, run):
    checked = 0
    for seed in range(12):
        files, layers, _ = Generator(seed).release()
        where = {"cwd": write({f"{seed}/{name}": text for name, text in files.items()}) / str(seed)}
        done = run("render", "--as", "helm", "c", *layers, "-o", "json", status=None, **where)
        for path, value in list(leaves(json.loads(done.stdout or "{}")))[::5]:
            report = run("explain", ".".join(path), "--as", "helm", "c", *layers, "-o", "json", **where)
            assert json.loads(report.stdout)["history"][-1]["value"] == value, (seed, path)
            checked += 1
    assert checked > 50


def without(mapping, path):
    """The mapping less one key, and less the parents that held nothing else."""
    rest = without(mapping[path[0]], path[1:]) if path[1:] else {}
    return (
        mapping | {path[0]: rest}
        if rest
        else {key: value for key, value in mapping.items() if key != path[0]}
    )


def test_following_lint_changes_no_value(write, run):
    followed = 0
    for seed in range(60):
        files, layers, _ = Generator(seed).release()
        files["lamina.yaml"] = json.dumps({"as": "helm", "chart": "c", "layers": layers})
        folder = write({f"{seed}/{name}": text for name, text in files.items()}) / str(seed)
        before = run("render", "-o", "json", status=None, cwd=folder).stdout
        for line in run("lint", status=None, cwd=folder).stdout.splitlines():
            if ": no-effect: " not in line and ": never-wins: " not in line:
                continue
            file, path = folder / line.split(":")[0], line.split("`")[1].split(".")
            file.write_text(json.dumps(without(json.loads(file.read_text()), path)))
            assert json.loads(run("render", "-o", "json", cwd=folder).stdout) == json.loads(before), (
                seed,
                line,
            )
            followed += 1
    assert followed > 20
