"""Verdicts equal those of other validators, for generated schemas and for borgmatic's own."""

import copy
import json
import random

import borgmatic.config.generate
import borgmatic.config.load
import borgmatic.config.validate
import jsonschema
import pytest

KEYS = ["a", "b", "c1"]
SCALARS = [None, True, False, 0, 1, 2, 2.5, -3, "", "a", "ab", "c1"]
TYPES = ["null", "boolean", "integer", "number", "string", "array", "object"]
DRAFTS = {
    "http://json-schema.org/draft-07/schema#": jsonschema.Draft7Validator,
    "https://json-schema.org/draft/2020-12/schema": jsonschema.Draft202012Validator,
}


def random_value(rng, depth=2):
    match rng.randrange(4) if depth else 0:
        case 1:
            return [random_value(rng, depth - 1) for _ in range(rng.randrange(4))]
        case 2:
            return {key: random_value(rng, depth - 1) for key in rng.sample(KEYS, rng.randrange(4))}
    return rng.choice(SCALARS)


def random_schema(rng, depth=3):
    if rng.random() < 0.1:
        return rng.random() < 0.7
    makers = {
        "type": lambda: rng.sample(TYPES, rng.randint(1, 5)),
        "enum": lambda: rng.sample(SCALARS, 6),
        "required": lambda: rng.sample(KEYS, 1),
        "pattern": lambda: rng.choice(["^a", "b$", r"\d"]),
        "uniqueItems": lambda: True,
        "dependentRequired": lambda: {"a": ["b"]},
    }
    for name in "minimum exclusiveMaximum multipleOf minLength maxItems minProperties maxContains".split():
        makers[name] = lambda: rng.randint(1, 2)
    if depth:
        for name in "not if then else items contains additionalProperties unevaluatedProperties".split():
            makers[name] = lambda: random_schema(rng, depth - 1)
        for name in "allOf anyOf oneOf prefixItems".split():
            makers[name] = lambda: [random_schema(rng, depth - 1) for _ in range(rng.randint(1, 3))]
        for name in "properties patternProperties dependentSchemas".split():
            makers[name] = lambda: {key: random_schema(rng, depth - 1) for key in rng.sample(KEYS, 2)}
    return {name: makers[name]() for name in rng.sample(list(makers), rng.randint(1, 4))}


@pytest.mark.parametrize("draft", DRAFTS)
def test_generated_schemas(write, run, draft):
    """Each host has a schema of its own and all share their values, so remembered verdicts are tried too."""
    rng = random.Random(1)
    values = {f"v{n}": random_value(rng) for n in range(40)}
    schemas = {f"h{n}": random_schema(rng) for n in range(150)}
    for host, schema in schemas.items():
        whole = {"$schema": draft, "properties": {"all": {"items": {"additionalProperties": schema}}}}
        write({f"{host}.json": json.dumps(whole)})
    write(
        {
            "lamina.yaml": "{hosts: hosts.json, schema: '${fact:id}.json', layers: [values.json]}",
            "hosts.json": json.dumps({host: {} for host in schemas}),
            "values.json": json.dumps({"all": [values]}),
        }
    )
    found = json.loads(run("check", "-o", "json", status=1).stdout)
    ours = {(host, each["key"].replace("[", ".").split(".")[2]) for each in found for host in each["hosts"]}
    assert ours == {
        (host, key)
        for host, schema in schemas.items()
        for key, value in values.items()
        if not DRAFTS[draft](schema).is_valid(value)
    }


def places_in(value):
    """Each collection inside, with each of its keys or indexes."""
    if isinstance(value, dict | list):
        for key in list(value) if isinstance(value, dict) else range(len(value)):
            yield value, key
            yield from places_in(value[key])


def damaged(rng, configuration):
    configuration = copy.deepcopy(configuration)
    parent, key = rng.choice(list(places_in(configuration)))
    match rng.randrange(4):
        case 0:
            del parent[key]
        case 1 if isinstance(parent, dict):
            parent[key + "x"] = parent.pop(key)
        case _:
            parent[key] = rng.choice([True, 7, -1, 1.5, "text", [], ["text"], {}, {"name": "text"}])
    return configuration


def test_borgmatic_schema(write, run):
    """borgmatic validates with jsonschema's Draft7Validator. The jobs are parts of its own sample."""
    path = borgmatic.config.validate.schema_filename()
    schema = borgmatic.config.load.load_configuration(path)
    validator = jsonschema.Draft7Validator(schema)
    sample = json.loads(json.dumps(borgmatic.config.generate.schema_to_sample_configuration(schema)))
    rng = random.Random(1)
    jobs = {}
    for n in range(600):
        job = {key: sample[key] for key in ["repositories", *rng.sample(list(sample), 6)]}
        jobs[f"job{n}"] = damaged(rng, job) if n % 4 else job
    write({f"jobs/{name}.json": json.dumps(job) for name, job in jobs.items()})
    write(
        {
            "lamina.yaml": "{hosts: h.json, layers: ['jobs/${fact:id}.json']}",
            "h.json": json.dumps({name: {} for name in jobs}),
        }
    )
    done = run("check", "--schema", path, "-o", "json", status=1)
    invalid = {name for name, job in jobs.items() if not validator.is_valid(job)}
    assert 100 < len(invalid) < 500
    assert {host for each in json.loads(done.stdout) for host in each["hosts"]} == invalid
    assert done.stderr == ""
