"""Files as people save them give the clean file's result."""

import codecs
import json
import os

import pytest

FILES = {
    "lamina.yaml": "hosts: INVENTORY\nlayers:\n  - settings: réglages.yml\n    under: app\n"
    "  - données communes/base.yaml\n  - sites/${fact:site}.json\n",
    "réglages.yml": "config:\n  debug: no\nlookup:\n  - site:\n      Z?rich:\n        zone: ch\n",
    "données communes/base.yaml": '<<: !include "part ü.yaml"\nscript: |-\n  one\n  two\n'
    'quoted: "caf\\u00e9 😀"\nextra: !ref fact:extra\n',
    "données communes/part ü.yaml": "l:\n  - 1\n  - two words\n",
    "sites/Zürich.json": '{\n  "town": "Zürich 😀"\n}\n',
    "hosts.yaml": "wéb 1:\n  site: Zürich\n",
    "hosts.json": '{\n  "wéb 1": {"site": "Zürich"}\n}\n',
    "facts/wéb 1.yaml": "site: Zürich\n",
    "more facts.yaml": "extra: ü\n",
}
EXPECTED = {
    "app": {"debug": False, "zone": "ch"},
    "l": [1, "two words"],
    "script": "one\ntwo",
    "quoted": "café 😀",
    "extra": "ü",
    "town": "Zürich 😀",
}


def with_trailing_spaces(text):
    # Inside a block scalar they would be part of the value.
    return "".join(line + ("\n" if line in ("  one", "  two") else "  \n") for line in text.splitlines())


FORMS = {
    "clean": str.encode,
    "byte order mark": lambda text: text.encode("utf-8-sig"),
    "CRLF": lambda text: text.replace("\n", "\r\n").encode(),
    "CR": lambda text: text.replace("\n", "\r").encode(),
    "UTF-16 LE with CRLF": lambda text: codecs.BOM_UTF16_LE + text.replace("\n", "\r\n").encode("utf-16-le"),
    "UTF-16 BE": lambda text: codecs.BOM_UTF16_BE + text.encode("utf-16-be"),
    "UTF-16 with no final newline": lambda text: text.rstrip().encode("utf-16"),
    "no final newline": lambda text: text.rstrip().encode(),
    "trailing spaces": lambda text: with_trailing_spaces(text).encode(),
    "blank lines": lambda text: f"\n\n{text}\n  \n".encode(),
    "document markers": lambda text: (
        text if text.startswith("{") else f"%YAML 1.2\n---\n{text}...\n---\n"
    ).encode(),
}


@pytest.fixture
def save(write):
    def save_project(form, inventory="hosts.yaml"):
        saved = {
            f"mön projet/{name}": form(text.replace("INVENTORY", inventory)) for name, text in FILES.items()
        }
        return write(saved) / "mön projet"

    return save_project


@pytest.mark.parametrize("inventory", ["hosts.yaml", "hosts.json", "facts"])
@pytest.mark.parametrize("form", FORMS)
def test_each_form_gives_the_same_bytes(run, save, form, inventory):
    arguments = ("render", "--host", "wéb 1", "--facts", "more facts.yaml")
    clean = run(*arguments, cwd=save(str.encode)).stdout
    project = save(FORMS[form], inventory)
    assert run(*arguments, cwd=project).stdout == clean
    assert json.loads(run(*arguments, "-o", "json", cwd=project).stdout) == EXPECTED


@pytest.mark.parametrize("locale", ["C", "C.UTF-8", "tr_TR.ISO-8859-9", "de_DE.UTF-8", "nonsense"])
def test_the_locale_changes_nothing(run, save, locale):
    done = run(
        "render",
        "--all",
        "--fact",
        "extra=ü",
        "-o",
        "json",
        cwd=save(str.encode),
        env=os.environ | {"LC_ALL": locale},
    )
    assert json.loads(done.stdout) == {"wéb 1": EXPECTED}


@pytest.mark.parametrize("name", ["lamina.yaml", "hosts.yaml", "more facts.yaml", "sites/Zürich.json"])
@pytest.mark.parametrize("encoding", ["latin-1", "utf-16-le"])
def test_an_encoding_that_must_be_guessed_is_named(run, save, name, encoding):
    project = save(str.encode)
    (project / name).write_bytes(FILES[name].encode(encoding, "replace"))
    error = run("render", "--host", "wéb 1", "--facts", "more facts.yaml", cwd=project, status=2).stderr
    assert f"{name}:" in error
    assert "UTF-8" in error


@pytest.mark.parametrize("form", ["CRLF", "CR", "UTF-16 BE", "byte order mark"])
@pytest.mark.parametrize("name", ["a.yaml", "a.json"])
def test_errors_keep_their_place(run, write, form, name):
    write({name: FORMS[form]('{"é": 1,\n "b": 2,\n "ü": 0, "é": 3}\n')})
    error = run("render", name, status=2).stderr
    assert f"{name}:1:2" in error
    assert f"{name}:3:10" in error
