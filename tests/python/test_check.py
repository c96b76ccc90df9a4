"""Schemas from Python."""

import json

import pytest

import lamina

FILES = {
    "lamina.yaml": "{hosts: hosts.yaml, schema: schema.yaml, layers: ['${fact:id}.yaml']}",
    "schema.yaml": "properties: {port: {type: integer}}",
    "hosts.yaml": "{a: {}, b: {}}",
    "a.yaml": "port: 80",
    "b.yaml": "port: eighty",
}


def test_a_project_gives_its_violations(write):
    project = lamina.Project(write(FILES))
    assert project.check() == [
        {
            "key": "port",
            "keyword": "type",
            "file": "b.yaml",
            "line": 1,
            "column": 1,
            "message": "`port` must be an integer, but is a string",
            "hosts": ["b"],
        }
    ]
    assert project.check(where={"id": "a"}) == []


def test_an_invalid_host_is_not_rendered_but_can_be_asked(write):
    project = lamina.Project(write(FILES))
    with pytest.raises(lamina.Error, match="must be an integer") as raised:
        project.render_all()
    assert raised.value.partial == {"a": {"port": 80}}
    assert project.get("port", "b") == "eighty"


def test_an_inferred_schema_replaces_the_projects(write):
    project = lamina.Project(write(FILES))
    folder = write({"inferred.json": json.dumps(project.schema())})
    assert project.schema()["properties"] == {"port": {"type": ["string", "integer"]}}
    assert project.check(folder / "inferred.json") == []


def test_layers_are_checked(write):
    folder = write(FILES)
    assert lamina.check(folder / "b.yaml", {"port": 1}, schema=folder / "schema.yaml") == []
    [found] = lamina.check(folder / "a.yaml", {"port": []}, schema=folder / "schema.yaml")
    assert (found["key"], found["file"]) == ("port", "<layer 2>")


def test_a_bad_schema_is_an_error(write):
    with pytest.raises(lamina.Error, match="unknown type") as raised:
        lamina.Project(write(FILES | {"schema.yaml": "\ntype: int"})).check()
    assert (raised.value.file, raised.value.line) == ("schema.yaml", 2)
