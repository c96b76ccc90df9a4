"""Each keyword's verdict and message, each complaint about a schema, and the guards."""

import json

import pytest

DRAFT4, DRAFT7 = (f"$schema: 'http://json-schema.org/draft-0{n}/schema#'" for n in (4, 7))
DRAFT2019 = "$schema: 'https://json-schema.org/draft/2019-09/schema'"
S3 = "{properties: {kind: {const: s3}, bucket: {type: string}}, required: [kind, bucket]}"
DISK = "{properties: {kind: {const: disk}, path: {type: string}}, required: [kind, path]}"

# The schema of the key `k`, a value that passes, one that does not, and what is said of that.
KEYWORDS = [
    ("type: integer", "8.0", "eighty", "type", "`k` must be an integer, but is a string"),
    ("type: integer", "0x10", "1.5", "type", "`k` must be an integer, but is a decimal number"),
    ("type: [array, 'null']", "~", "{}", "type", "`k` must be a list or null, but is a mapping"),
    ("type: number", "1", "true", "type", "`k` must be a number, but is a boolean"),
    ("enum: [a, 1, null]", "1.0", "b", "enum", "`k` must be `a`, `1` or null"),
    ("enum: [a, b]", "a", "[a]", "enum", "`k` must be `a` or `b`, but is a list"),
    ("const: {a: [1]}", "{a: [1.0]}", "{a: [true]}", "const", "`k` must be a mapping that the schema gives"),
    ("minimum: 1", "1", "0.99", "minimum", "`k` must be at least 1"),
    ("maximum: 9007199254740992", "1e15", "9007199254740993", "maximum",
     "`k` must be at most 9007199254740992"),
    ("exclusiveMinimum: 0", "1e-400", "0", "exclusiveMinimum", "`k` must be more than 0"),
    ("exclusiveMaximum: 5", "4", "5", "exclusiveMaximum", "`k` must be less than 5"),
    ("maximum: 5, exclusiveMaximum: true", "4", "5", "maximum", "`k` must be less than 5"),
    ("multipleOf: 0.01", "0.07", "0.075", "multipleOf", "`k` must be a multiple of 0.01"),
    ("minLength: 2", "éé", "é", "minLength", "`k` must have at least 2 characters"),
    ("maxLength: 1", "😀", "ab", "maxLength", "`k` must have at most 1 character"),
    ("pattern: '^[\\w-.]+$'", "a-b.c", '"a\\n"', "pattern", "`k` must match `^[\\w-.]+$`"),
    ("pattern: '^\\p{Letter}$'", "é", "'1'", "pattern", "`k` must match `^\\p{Letter}$`"),
    ("minItems: 1", "[1]", "[]", "minItems", "`k` must have at least 1 item"),
    ("minItems: 2, maxItems: 2", "[1, 2]", "[1, 2, 3]", "maxItems", "`k` must have exactly 2 items"),
    ("uniqueItems: true", "[1, true]", "[1, 2, 1.0]", "uniqueItems",
     "`k[2]` must not repeat an earlier item"),
    ("items: {type: string}", "[a]", "[a, []]", "type", "`k[1]` must be a string, but is a list"),
    ("prefixItems: [true], items: false", "[1]", "[1, 2]", "items", "`k[1]` is not allowed"),
    ("items: [true], additionalItems: false", "[1]", "[1, 2]", "additionalItems", "`k[1]` is not allowed"),
    ("prefixItems: [true], unevaluatedItems: false", "[1]", "[1, 2]", "unevaluatedItems",
     "`k[1]` is not allowed"),
    ("contains: {const: 1}", "[2, 1]", "[2]", "contains",
     "`k` must have at least 1 item of the sort that `contains` describes"),
    ("contains: {const: 1}, minContains: 2", "[1, 1]", "[1]", "minContains",
     "`k` must have at least 2 items of the sort that `contains` describes"),
    ("contains: true, minContains: 0, maxContains: 1", "[]", "[1, 1]", "maxContains",
     "`k` must have at most 1 item of the sort that `contains` describes"),
    ("minProperties: 1", "{a: 1}", "{}", "minProperties", "`k` must have at least 1 key"),
    ("maxProperties: 1", "{a: 1}", "{a: 1, b: 1}", "maxProperties", "`k` must have at most 1 key"),
    ("required: [a]", "{a: ~}", "{}", "required", "`k.a` is missing"),
    ("properties: {a: false}", "{}", "{a: 1}", "properties", "`k.a` is not allowed"),
    ("additionalProperties: false", "{}", "{a.b: 1}", "additionalProperties", 'unknown key `k."a.b"`'),
    ("patternProperties: {^x: {minimum: 1}}", "{y: 0}", "{x1: 0}", "minimum", "`k.x1` must be at least 1"),
    ("propertyNames: {maxLength: 2}", "{80: a}", "{443: a}", "propertyNames",
     "the name of `k.443` must have at most 2 characters"),
    ("dependencies: {a: [b]}", "{b: 1}", "{a: 1}", "dependencies", "`k.b` is missing, and `a` needs it"),
    ("dependentRequired: {a: [b]}", "{}", "{a: 1}", "dependentRequired",
     "`k.b` is missing, and `a` needs it"),
    ("dependentSchemas: {a: {required: [b]}}", "{}", "{a: 1}", "required", "`k.b` is missing"),
    ("allOf: [{properties: {a: true}}], unevaluatedProperties: false", "{a: 1}", "{b: 1}",
     "unevaluatedProperties", "unknown key `k.b`"),
    ("anyOf: [{properties: {a: {const: 1}}}, true], unevaluatedProperties: false", "{a: 1}", "{a: 2}",
     "unevaluatedProperties", "`k.a` is not allowed with these other values"),
    ("not: {required: [a, b]}", "{a: 1}", "{a: 1, b: 1}", "not", "`k` must not have both `a` and `b`"),
    ("not: {enum: [root]}", "ops", "root", "not", "`k` must not be `root`"),
    ("not: {minimum: 1}", "0", "1", "not", "`k` must not fit what the schema rules out with `not`"),
    ("if: {minimum: 10}, then: {multipleOf: 10}", "5", "15", "multipleOf", "`k` must be a multiple of 10"),
    ("if: {minimum: 10}, else: {const: 0}", "15", "5", "const", "`k` must be `0`"),
    ("anyOf: [{type: integer}, {const: auto}]", "auto", "[]", "anyOf",
     "`k` must be an integer or `auto`, but is a list"),
    ("anyOf: [{type: string}, {type: integer, minimum: 1}]", "x", "0", "minimum", "`k` must be at least 1"),
    ("anyOf: [{required: [a]}, {required: [b]}]", "{b: 1}", "{}", "anyOf", "`k` must have `a` or `b`"),
    ("oneOf: [{minimum: 1}, {maximum: 5}]", "9", "3", "oneOf",
     "`k` must fit only one of the forms in `oneOf`"),
    (f"oneOf: [{S3}, {DISK}]", "{kind: s3, bucket: b}", "{kind: disk}", "required", "`k.path` is missing"),
    (f"oneOf: [{S3}, {DISK}]", "{kind: disk, path: p}", "{kind: nfs}", "oneOf",
     "`k.kind` must be `s3` or `disk`"),
    ("anyOf: [{required: [a], additionalProperties: false}, {properties: {b: {const: 1}}}]", "{b: 1}",
     "{b: 2}", "const", "`k.b` must be `1`"),
    ("$ref: '#/properties/k/$defs/a~1b', $defs: {a/b: {minimum: 1}}", "1", "0", "minimum",
     "`k` must be at least 1"),
    ("$ref: '#n', $defs: {x: {$anchor: n, minimum: 1}}", "1", "0", "minimum", "`k` must be at least 1"),
    ("$dynamicAnchor: n, type: array, items: {$dynamicRef: '#n'}", "[[]]", "[[1]]", "type",
     "`k[0][0]` must be a list, but is a number"),
]  # fmt: skip

FORMATS = [
    ("ipv4", "10.0.0.1", "10.0.0.256", "an IPv4 address"),
    ("ipv6", "fe80::1", "fe80:::1", "an IPv6 address"),
    ("hostname", "a.example.org", "a_b", "a host name"),
    ("email", "a@example.org", "a", "an email address"),
    ("date", "2024-02-29", "2023-02-29", "a date such as 2024-12-31"),
    ("time", "23:59:00Z", "24:00:00Z", "a time such as 23:59:00Z"),
    ("date-time", "2024-12-31T23:59:00+01:00", "2024-12-31", "a date and time such as 2024-12-31T23:59:00Z"),
    ("uri", "https://example.org/a", "/a", "a URI with a scheme"),
    ("uri-reference", "/a", "%zz", "a URI"),
    ("duration", "PT30S", "30s", "a duration such as P1DT12H"),
    ("json-pointer", "/a~1b", "a", "a JSON pointer such as /a/0"),
    ("uuid", "123e4567-e89b-12d3-a456-426614174000", "123", "a UUID"),
]

# Each is on line 2 of its schema.
BAD_SCHEMAS = [
    ("type: int", "the schema names an unknown type"),
    ("type: [string, null]", 'write "null" in quotes'),
    ("required: true", "list the key in the `required` of the mapping that holds it"),
    ("properties: [a]", "the schema's `properties` must be a mapping"),
    ("properties: {a: string}", "name a type as in `{type: string}`"),
    ("minItems: -1", "the schema's `minItems` must be a whole number, 0 or more"),
    ("minimum: '1'", "the schema's `minimum` must be a number"),
    ("multipleOf: 0", "the schema's `multipleOf` must be a number above 0"),
    ("uniqueItems: 1", "the schema's `uniqueItems` must be true or false"),
    ("enum: a", "the schema's `enum` must be a list of values"),
    ("anyOf: []", "the schema's `anyOf` must be a list of one or more schemas"),
    ("pattern: '('", "this regular expression is not valid"),
    ("$ref: #/a", "quote a value that starts with `#`"),
    ("$ref: '#/titel'", "this reference leads nowhere: there is no `titel`"),
    ("$ref: '#a'", "there is no anchor `a`"),
    ("$ref: '#'", "the schema's references form a cycle"),
    ("$ref: absent.json", "absent.json"),
    ("$ref: 'https://example.org/s.json'", "leads to the network, which lamina never reads"),
    ("minimum: !ref title", "a schema cannot hold `!ref`"),
]


@pytest.fixture
def check(write, run):
    """The violations of one file."""

    def check_file(schema, data, status=None):
        write({"schema.yaml": schema, "data.yaml": data})
        done = run("check", "data.yaml", "--schema", "schema.yaml", "-o", "json", status=status)
        return json.loads(done.stdout) if done.stdout and done.returncode < 2 else done.stderr

    return check_file


@pytest.mark.parametrize(("schema", "good", "bad", "keyword", "message"), KEYWORDS)
def test_keyword(check, schema, good, bad, keyword, message):
    schema = f"properties: {{k: {{{schema}}}}}"
    assert check(schema, f"k: {good}", status=0) == []
    [found] = check(schema, f"# first\nk: {bad}", status=1)
    assert (found["keyword"], found["message"]) == (keyword, message)
    assert (found["file"], found["line"], found["hosts"]) == ("data.yaml", 2, [])


@pytest.mark.parametrize(("name", "good", "bad", "words"), FORMATS)
def test_format_is_checked_up_to_draft_7(check, name, good, bad, words):
    [found] = check(f"{{{DRAFT7}, items: {{format: {name}}}}}", json.dumps([good, bad]))
    assert found["message"] == f"`[1]` must be {words}"
    assert check(f"items: {{format: {name}}}", json.dumps([bad])) == []


@pytest.mark.parametrize(
    ("schema", "data", "is_valid"),
    [
        (f"{{{DRAFT4}, type: integer}}", "1.0", False),
        (f"{{{DRAFT4}, const: 1}}", "2", True),
        (f"{{{DRAFT7}, $ref: '#/definitions/a', minimum: 5, definitions: {{a: true}}}}", "1", True),
        (f"{{{DRAFT2019}, $ref: '#/$defs/a', minimum: 5, $defs: {{a: true}}}}", "1", False),
        (
            f"{{{DRAFT2019}, $recursiveAnchor: true, type: array, items: {{$recursiveRef: '#'}}}}",
            "[1]",
            False,
        ),
        ("{$schema: 'https://json-schema.org/draft-04/schema', type: integer}", "1.0", False),
        ("{$schema: 'http://json-schema.org/schema#', prefixItems: [false]}", "[1]", False),
        ("false", "1", False),
    ],
)
def test_drafts_differ(check, schema, data, is_valid):
    check(schema, data, status=0 if is_valid else 1)


@pytest.mark.parametrize(("line", "complaint"), BAD_SCHEMAS)
def test_a_bad_schema_is_an_error_at_its_line(check, line, complaint):
    errors = check(f"title: x\n{line}\n", "a: 1", status=2)
    assert complaint in errors
    assert "schema.yaml:2:" in errors


def test_the_nearest_of_many_branches(check):
    branches = [{"properties": {"kind": {"const": n}, "size": {"maximum": n}}} for n in range(3000)]
    [found] = check(json.dumps({"oneOf": branches}), "{kind: 2500, size: 2600}")
    assert found["message"] == "`size` must be at most 2500"


def test_a_dynamic_cycle_is_stopped(check):
    assert "nest too deeply" in check("{$dynamicAnchor: n, $dynamicRef: '#n'}", "1", status=2)


def test_a_runaway_pattern_is_no_mismatch(check):
    errors = check("not: {pattern: '^(a+)+$'}", "a" * 60 + "b", status=2)
    assert "cannot be matched" in errors
    assert "schema.yaml:1:" in errors
    assert "data.yaml:1:" in errors


def test_a_pattern_takes_a_long_text(check):
    assert check(r"pattern: '^([A-Za-z0-9+/=]|\n)*$'", "A" * 200_000) == []


def test_a_long_text_is_searched_within_a_limit(check):
    assert check("pattern: 'x$|[0-9]'", "a " * 100_000 + "1 b") == []
    assert len(check("pattern: '^b|[0-9]'", "a " * 100_000 + "b")) == 1
    assert "cannot be matched" in check("pattern: '[a-z]*[0-9]'", "a" * 200_000, status=2)


def test_references_that_multiply_are_stopped(check):
    steps = {str(n): {"allOf": [{"$ref": f"#/$defs/{n + 1}"}] * 2} for n in range(60)}
    schema = {"$ref": "#/$defs/0", "$defs": steps | {"60": {"minimum": 0}}}
    assert "the schema takes too many steps" in check(json.dumps(schema), "1", status=2)


def test_a_long_chain_of_references_is_refused(check):
    steps = {str(n): {"$ref": f"#/$defs/{n + 1}"} for n in range(5000)}
    schema = {"$ref": "#/$defs/0", "$defs": steps | {"5000": True}}
    assert "longer than the limit of 200" in check(json.dumps(schema), "1", status=2)


def test_violations_have_a_limit(write, run):
    write({"schema.yaml": "items: {type: string}", "data.json": json.dumps([1] * 5000)})
    done = run("check", "data.json", "--schema", "schema.yaml", status=1)
    assert "the check stopped here, after 1,000 violations" in done.stdout


@pytest.mark.parametrize(
    ("schema", "is_valid"),
    [
        ("properties: {a: {type: integer}}", True),
        ("properties: {a: {not: {type: string}}}", True),
        ("properties: {a: {not: {pattern: ENC}}}", True),
        ("properties: {a: {oneOf: [{minLength: 1}, {maxLength: 99}]}}", True),
        ("{if: {properties: {a: {const: x}}}, then: {required: [b]}}", True),
        ("{if: {properties: {a: {const: x}}}, then: {required: [b]}, else: {required: [c]}}", False),
        ("additionalProperties: false", False),
    ],
)
def test_an_encrypted_value_breaks_only_what_any_value_would(check, schema, is_valid):
    check(schema, "a: ENC[PKCS7,MIIB]", status=0 if is_valid else 1)
