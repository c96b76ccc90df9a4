"""Random charts and releases. Few names are used, so that the files collide often."""

import io
import json
import random
import tarfile

KEYS = ["a", "b", "c"]
SCALARS = [1, 2, "x", "", True, False, 1.5, [], [1, None], [{"a": None}]]
RANGES = ["1.2.3", "~1.2", "^1.0.0", "1.x", "*", ">=1.0.0 <2.0.0", "1.0 - 1.2"]
WORDS = ["1", "0", "007", "-3", "+4", "1.10", "TRUE", "False", "null", "", "x", r"a\,b", "a=b", "{x,2}", "{}"]


def packed(files, folder="chart"):
    archive = io.BytesIO()
    with tarfile.open(fileobj=archive, mode="w:gz") as tar:
        for name, content in files.items():
            data = content.encode() if isinstance(content, str) else content
            member = tarfile.TarInfo(f"{folder}/{name}")
            member.size = len(data)
            tar.addfile(member, io.BytesIO(data))
    return archive.getvalue()


class Generator:
    def __init__(self, seed):
        self.chance = random.Random(seed)

    def often(self, share):
        return self.chance.random() < share

    def table(self, depth):
        return {key: self.value(depth) for key in KEYS if self.often(0.6)}

    def value(self, depth):
        if depth > 0 and self.often(0.65):
            return self.table(depth - 1)
        return None if self.often(0.25) else self.chance.choice(SCALARS)

    def values(self, subcharts):
        """`subcharts` maps each one's key to its own."""
        values = self.table(2)
        if self.often(0.6):
            values["global"] = self.table(3) if self.often(0.95) else self.value(0)
        if self.often(0.3):
            values["tags"] = {tag: self.often(0.6) for tag in ("front", "back") if self.often(0.6)}
        if self.often(0.25):
            values["enabled"] = self.chance.choice([True, True, False, "no", None])
        if self.often(0.3):
            values["exports"] = {"data": self.table(2)}
        for key, inner in subcharts.items():
            if self.often(0.6):
                values[key] = self.values(inner) if self.often(0.98) else None
        return values

    def documents(self, subcharts):
        count = 2 if self.often(0.15) else 1
        return "---\n".join(json.dumps(self.values(subcharts), indent=1) + "\n" for _ in range(count))

    def dependency(self, name, key):
        dependency = {"name": name, "version": self.chance.choice(RANGES) if self.often(0.95) else "2.x"}
        if key != name:
            dependency["alias"] = key
        if self.often(0.5):
            dependency["condition"] = self.chance.choice([f"{key}.enabled", f"a.b,{key}.enabled", "global.a"])
        if self.often(0.4):
            dependency["tags"] = self.chance.sample(["front", "back"], self.chance.randint(1, 2))
        if self.often(0.4):
            # What Helm makes of one child that is imported twice depends on the order of Go's maps.
            parents = [".", "b", "c.a"]
            imports = ["data", *({"child": c, "parent": self.chance.choice(parents)} for c in ("a", "b.c"))]
            dependency["import-values"] = self.chance.sample(imports, self.chance.randint(1, 2))
        return dependency

    def chart(self, name, depth):
        """Its files, and the keys of its subcharts."""
        files, subcharts, dependencies = {}, {}, []
        for number in range(self.chance.randint(depth // 2, 2) if depth else 0):
            inner = f"{name}{number}"
            inner_files, inner_keys = self.chart(inner, depth - 1)
            if self.often(0.4):
                files[f"charts/{inner}-1.2.3.tgz"] = packed(inner_files, inner)
            else:
                files |= {f"charts/{inner}/{path}": text for path, text in inner_files.items()}
            # Helm takes subcharts that are not listed, or out of range, in a random order. So only one is.
            keys = self.chance.choice([[inner], [inner], [f"{inner}-x"], [inner, f"{inner}-y"]])
            listed = [self.dependency(inner, key) for key in keys]
            if number > 0:
                listed = [dependency | {"version": "1.2.3"} for dependency in listed]
            if number > 0 or self.often(0.9):
                dependencies += listed
            subcharts |= dict.fromkeys(keys, inner_keys)
        metadata = {"apiVersion": "v2", "name": name, "version": "1.2.3"}
        files["Chart.yaml"] = json.dumps(metadata | ({"dependencies": dependencies} if dependencies else {}))
        if self.often(0.95):
            files["values.yaml"] = self.documents(subcharts)
        return files, subcharts

    def pair(self, subcharts):
        steps = [self.chance.choice(["a", "d", "e", "e", "global", r"x\.y", *subcharts])]
        steps += self.chance.choices([".a", ".d", ".e"], k=steps[0] not in ("d", r"x\.y"))
        steps += self.chance.choices([".d", "[0]", "[2]"], k=self.chance.randint(0, 2))
        return f"{''.join(steps)}={self.chance.choice(WORDS)}"

    def release(self):
        """The files, the names of the values files, and the options."""
        chart, subcharts = self.chart("c", 2)
        layers = {f"{number}.yaml": self.documents(subcharts) for number in range(self.chance.randint(0, 3))}
        options = []
        for _ in range(self.chance.choice([0, 0, 1, 2])):
            pairs = ",".join(self.pair(subcharts) for _ in range(self.chance.randint(1, 2)))
            options += [self.chance.choice(["--set", "--set", "--set-string"]), pairs]
        return {f"c/{path}": text for path, text in chart.items()} | layers, list(layers), options
