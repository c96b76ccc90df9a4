"""`check` refuses the values that real Helm refuses, where validators are known to differ."""

import json
import subprocess

import pytest

DRAFT4, DRAFT7 = (f"http://json-schema.org/draft-0{n}/schema#" for n in (4, 7))
BESIDE_REFERENCE = {"$ref": "#/definitions/any", "minimum": 5}

# `$schema`, the schema of the key `k`, and its value.
RELEASES = [
    *((draft, {"type": "integer"}, value) for draft in (DRAFT4, None) for value in ("1.0", "1.5", "'1'")),
    *((draft, BESIDE_REFERENCE, "1") for draft in (DRAFT7, None, "https://json-schema.org/schema#")),
    *(
        (draft, {"format": "ipv4"}, "x")
        for draft in (DRAFT7, None, "https://json-schema.org/draft-07/schema")
    ),
    *((DRAFT7, {"format": "uri"}, value) for value in ("''", "a/b", "'http://a/b c'", "'oci://a:5000/b'")),
    *((DRAFT7, {"format": "hostname"}, value) for value in ("''", "a_b", "'*.a.org'", "a.org.")),
    *((DRAFT7, {"format": "email"}, value) for value in ("''", "a@b", "a b@c.org")),
    *((DRAFT7, {"format": "duration"}, value) for value in ("30s", "PT30S", "P")),
    (None, {"type": "string"}, "yes"),
    (None, {"type": "string"}, "2001-01-01"),
    (None, {"type": "string"}, "null"),
    (None, {"required": ["a"]}, "{a: null}"),
    (None, {"enum": [493]}, "0755"),
    (None, {"multipleOf": 0.01}, "0.07"),
    (None, {"pattern": "^a$"}, '"a\\n"'),
    (None, {"propertyNames": {"const": "true"}}, "{on: 1}"),
]


@pytest.mark.parametrize(("draft", "schema", "value"), RELEASES)
def test_verdicts(root, write, run, draft, schema, value):
    whole = {"properties": {"k": schema}, "definitions": {"any": {}}} | ({"$schema": draft} if draft else {})
    files = {
        "c/Chart.yaml": "{apiVersion: v2, name: c, version: 1.0.0}",
        "c/values.schema.json": json.dumps(whole),
        "a.yaml": f"k: {value}",
    }
    theirs = subprocess.run(
        [root / "tests/tools/helm-values", "c", "--values=a.yaml"],
        cwd=write(files),
        capture_output=True,
        encoding="utf-8",
        timeout=300,
    )
    assert theirs.returncode == 0 or "at '" in theirs.stderr, theirs.stderr
    run("check", "--as", "helm", "c", "a.yaml", status=theirs.returncode)
