"""Merge tags across includes and layers, against an independent model, on seeded random trees."""

import functools
import json
import random
from dataclasses import dataclass, replace

import pytest

TREES = 400


class Clash(Exception):
    """Values of different kinds met under include rules."""


@dataclass(frozen=True)
class Node:
    value: object  # A dict or list of nodes, or a scalar.
    tag: str = ""  # Unspent.
    omits: tuple = ()  # Unspent.
    afresh: bool = False  # Set above a !delete.
    # What counts toward lower layers, spent or not.
    cuts: bool = False
    list_tag: str = ""
    all_omits: tuple = ()


def kind(node):
    return type(node.value) if isinstance(node.value, dict | list) else str


def plain(node):
    if kind(node) is dict:
        return {k: plain(v) for k, v in node.value.items() if v.tag != "delete"}
    return [plain(item) for item in node.value] if kind(node) is list else node.value


def omitted(item, omits):
    value = plain(item)
    return any(
        isinstance(value, dict) and all(k in value and value[k] == v for k, v in omit.items())
        if isinstance(omit, dict)
        else omit == value
        for omit in omits
    )


def join(low, high, tag, omits, merge, add):
    items = [item for item in low if not omitted(item, omits)]
    if tag == "prepend":
        return high + items
    if tag != "merge:id":
        return items + high
    added = []
    for item in high:
        name = plain(item)["id"]
        places = [i for i, old in enumerate(items) if kind(old) is dict and plain(old).get("id") == name]
        for i in places:
            items[i] = merge(items[i], item)
        if not places:
            added.append(add(item))
    return items + added


def include(low, high):
    if low is None or high.tag == "delete" or high.afresh:
        return high
    if low.tag == "delete":
        return replace(high, afresh=True, cuts=True)
    same = kind(low) is kind(high)
    if high.tag == "retain" or (same and kind(high) is str):
        value = high.value
    elif not same:
        raise Clash
    elif kind(high) is dict:
        value = dict(low.value)
        for key, item in high.value.items():
            below = value.get(key)
            if below and (below.tag == "delete" or item.afresh):
                del value[key]
            value[key] = include(below, item)
    else:
        value = join(low.value, high.value, high.tag, high.omits, include, lambda item: item)
    return Node(
        value,
        tag=low.tag if same else "",
        omits=low.omits if same else (),
        afresh=low.afresh,
        cuts=low.cuts or high.cuts,
        list_tag=high.list_tag or low.list_tag,
        all_omits=low.all_omits + high.all_omits,
    )


def patch(low, high, append):
    if low is None or high.cuts or kind(low) is not kind(high):
        low = Node({} if kind(high) is dict else [])
    if kind(high) is dict:
        result = {k: v for k, v in low.value.items() if v.tag != "delete"}
        for key, value in high.value.items():
            if value.value is None:
                result.pop(key, None)
            else:
                below = result.pop(key, None) if value.afresh else result.get(key)
                result[key] = patch(below, value, append)
        return Node(result)
    if kind(high) is list and (high.list_tag or high.all_omits or append):
        merge = lambda old, new: patch(old, new, append)  # noqa: E731
        add = lambda item: patch(None, item, append)  # noqa: E731
        return Node(join(low.value, high.value, high.list_tag, high.all_omits, merge, add))
    return Node(high.value)


class Generator:
    """Makes YAML text together with the node that the model composes from it."""

    def __init__(self, seed, folder, clashes=0.02):
        self.random = random.Random(seed)
        self.folder = folder
        self.clashes = clashes
        self.files = 0
        self.clashed = False

    def chance(self, share):
        return self.random.random() < share

    def file(self, depth, level):
        self.files += 1
        name = f"f{self.files}.yaml"
        text, node = self.mapping(depth, level)
        (self.folder / name).write_text(text + "\n")
        return name, node

    def mapping(self, depth, level):
        keys = self.random.sample("lkms" if depth < 2 else "lks", self.random.randint(0, 3))
        own = {key: self.value(key, depth, level) for key in keys}
        lines = [f"{key}: {text}" for key, (text, _) in own.items()]
        node = Node({key: value for key, (_, value) in own.items()})
        if level < 2 and self.chance(0.6 if depth == 0 else 0.15):
            files = [self.file(depth, level + 1) for _ in range(self.random.randint(1, 3))]
            names = ", ".join(name for name, _ in files)
            lines.insert(self.random.randint(0, len(lines)), f"<<: !include [{names}]")
            below = None
            try:
                for part in [*(part for _, part in files), node]:
                    below = include(below, part)
                node = below
            except Clash:
                self.clashed = True
        return "{" + ", ".join(lines) + "}", node

    def value(self, key, depth, level):
        if self.chance(0.1):
            return "!delete ", Node(None, tag="delete", cuts=True)
        if self.chance(self.clashes):
            key = "l" if key == "s" else "s"
        if key == "s":
            value = self.random.choice([1, 2, 3, None])
            return json.dumps(value), Node(value)
        if key == "m":
            text, node = self.mapping(depth + 1, level)
            if self.chance(0.2):
                return f"!retain {text}", replace(node, tag="retain", cuts=True)
            return text, node
        return self.sequence(key == "k" and depth < 2, depth)

    def item(self, name, keyed, depth):
        if not keyed:
            return str(name), Node(name)
        key = self.random.choice("ls")
        text, node = self.value(key, depth + 2, 2)
        return f"{{id: {name}, {key}: {text}}}", Node({"id": Node(name), key: node})

    def sequence(self, keyed, depth):
        tag = self.random.choice(["", "", "", "retain", "append", "prepend"] + ["merge:id"] * 5 * keyed)
        items = [self.item(n, keyed, depth) for n in self.random.sample(range(5), self.random.randint(0, 3))]
        names = self.random.sample(range(5), self.random.choice([0, 0, 1, 2]))
        omits = tuple({"id": name} if keyed else name for name in names)
        texts = [text for text, _ in items] + [f"!omit {json.dumps(omit)}" for omit in omits]
        node = Node(
            [item for _, item in items],
            tag=tag,
            omits=omits,
            cuts=tag == "retain",
            list_tag="" if tag == "retain" else tag,
            all_omits=omits,
        )
        return f"{'!' + tag if tag else ''} [{', '.join(texts)}]", node


def long_list(generator, length):
    """One list, long enough to keep its index from one operand to the next, and many small changes to it."""
    pick = generator.random

    def change(tag, count, omitted):
        items = [generator.item(pick.randrange(length), True, 0) for _ in range(count)]
        omits = tuple(
            pick.choice([{"id": pick.randrange(length)}, {"id": pick.randrange(length), "s": 1}])
            for _ in range(omitted)
        )
        texts = [text for text, _ in items] + [f"!omit {json.dumps(omit)}" for omit in omits]
        node = Node([item for _, item in items], tag=tag, omits=omits, list_tag=tag, all_omits=omits)
        return f"k: !{tag} [{', '.join(texts)}]", Node({"k": node})

    tags = ["append", "prepend", "merge:id", "merge:id"]
    return [change("append", length, 0)] + [
        change(pick.choice(tags), pick.randrange(6), pick.randrange(4)) for _ in range(60)
    ]


def expected_result(layers, append):
    result = layers[0]
    for layer in layers[1:]:
        result = patch(result, layer, append)
    return plain(result)


@pytest.mark.parametrize("seed", range(TREES))
def test_tags_agree_with_the_model(run, tmp_path, seed):
    generator = Generator(seed, tmp_path)
    names, layers = zip(*(generator.file(0, 0) for _ in range(3)), strict=True)
    append = seed % 4 == 0
    lists = "append" if append else "replace"
    done = run("render", *names, "--lists", lists, "-o", "json", status=2 if generator.clashed else 0)
    if generator.clashed:
        assert "cannot merge" in done.stderr
    else:
        # As text, so that the order of keys counts.
        assert json.dumps(json.loads(done.stdout)) == json.dumps(expected_result(layers, append))


@pytest.mark.parametrize("seed", range(30))
def test_many_changes_to_a_long_list_agree_with_the_model(run, write, tmp_path, seed):
    texts, nodes = zip(*long_list(Generator(seed, tmp_path, clashes=0), 40 + 3 * seed), strict=True)
    files = {f"part{at:02}.yaml": text for at, text in enumerate(texts)}
    write(files | {"all.yaml": "<<: !include part*.yaml"})
    assert json.loads(run("render", *files, "-o", "json").stdout) == expected_result(nodes, False)

    included = functools.reduce(include, nodes)
    stack = ["render", "part00.yaml", "all.yaml", "-o", "json"]
    assert json.loads(run(*stack).stdout) == expected_result([nodes[0], included], False)
