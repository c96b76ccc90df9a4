"""read.py ruamel|salt: reads a JSON list of YAML documents on standard input, and prints their values.

A date becomes "<not text>", and a document that the reader refuses becomes "<refused>".
"""

import json
import sys


def loader(name):
    if name == "salt":
        from salt.utils.yamlloader import safe_load

        return safe_load
    from ruamel.yaml import YAML

    return lambda text: YAML(typ="safe").load(text)


def read(load, text):
    try:
        return load(text)
    except Exception:
        return "<refused>"


if __name__ == "__main__":
    load = loader(sys.argv[1])
    json.dump([read(load, text) for text in json.load(sys.stdin)], sys.stdout, default=lambda _: "<not text>")
