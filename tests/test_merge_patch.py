"""Without tags, layers are JSON Merge Patch (RFC 7396), and includes are a deep merge that appends."""

import json
import random

import pytest
import yaml

HOSTS = 400


def merge_patch(target, patch):
    if not isinstance(patch, dict):
        return patch
    result = dict(target) if isinstance(target, dict) else {}
    for key, value in patch.items():
        if value is None:
            result.pop(key, None)
        else:
            result[key] = merge_patch(result.get(key), value)
    return result


def deep_merge(lower, higher):
    if isinstance(lower, dict):
        return lower | {
            key: deep_merge(lower[key], value) if key in lower else value for key, value in higher.items()
        }
    return lower + higher if isinstance(lower, list) else higher


def any_value(rng, depth):
    kind = rng.random()
    if depth and kind < 0.45:
        return any_mapping(rng, depth - 1)
    if depth and kind < 0.6:
        return [any_value(rng, depth - 1) for _ in range(rng.randrange(3))]
    return rng.choice([None, None, True, 0, 7, 1.5, "", "x", "null"])


def any_mapping(rng, depth):
    # Some are wide enough to be indexed.
    width = rng.choice([4, 4, 4, 40])
    keys = rng.sample(range(width), rng.randrange(width))
    return {f"k{key}": any_value(rng, depth if key < 4 else 0) for key in keys}


def well_kinded(rng, depth):
    """A key's name fixes its kind, since includes may not disagree about it."""
    makers = {
        "s": lambda: rng.choice([None, 1, "x"]),
        "l": lambda: [rng.randrange(9) for _ in range(rng.randrange(3))],
    }
    if depth:
        makers["m"] = lambda: well_kinded(rng, depth - 1)
    kinds = rng.choices(list(makers), k=rng.randrange(7))
    return {f"{kind}{rng.randrange(3)}": makers[kind]() for kind in kinds}


def ordered(value):
    return json.dumps(value)


@pytest.mark.parametrize("seed", range(60))
def test_a_stack_of_files_is_merge_patch(run, write, seed):
    rng = random.Random(seed)
    layers = [any_mapping(rng, 3) for _ in range(rng.randrange(2, 7))]
    files = {
        f"{at}.{form}": json.dumps(layer) if form == "json" else yaml.safe_dump(layer, sort_keys=False)
        for at, layer in enumerate(layers)
        for form in [rng.choice(["json", "yaml"])]
    }
    write(files)
    expected = layers[0]
    for patch in layers[1:]:
        expected = merge_patch(expected, patch)
    assert ordered(json.loads(run("render", *files, "-o", "json").stdout)) == ordered(expected)


def test_hosts_that_share_layers_are_each_merge_patch(run, write):
    rng = random.Random(1)
    layers = {f"l{at}": any_mapping(rng, 3) for at in range(6)}
    hosts = {f"h{at:03}": {"layers": rng.choices(list(layers), k=rng.randrange(6))} for at in range(HOSTS)}
    write({f"{name}.json": json.dumps(layer) for name, layer in layers.items()})
    write(
        {"hosts.json": json.dumps(hosts), "lamina.yaml": "hosts: hosts.json\nlayers: ['${fact:layers}.json']"}
    )
    results = json.loads(run("render", "--all", "-o", "json").stdout)
    for host, facts in hosts.items():
        expected = {}
        for name in facts["layers"]:
            expected = merge_patch(expected, layers[name])
        assert ordered(results[host]) == ordered(expected)


@pytest.mark.parametrize("seed", range(30))
def test_a_tree_of_includes_is_a_deep_merge(run, write, seed):
    rng = random.Random(seed)
    composed = []
    for at in range(7):
        own = well_kinded(rng, 2)
        included = rng.choices(range(at), k=rng.randrange(1, 4)) if at else []
        line = f"<<: !include {[f'{number}.yaml' for number in included]}\n" if included else ""
        write({f"{at}.yaml": (yaml.safe_dump(own, sort_keys=False) if own else "") + line})
        value = {}
        for part in [*(composed[number] for number in included), own]:
            value = deep_merge(value, part)
        composed.append(value)
    assert ordered(json.loads(run("render", "6.yaml", "-o", "json").stdout)) == ordered(composed[-1])
