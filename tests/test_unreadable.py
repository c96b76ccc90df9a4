"""A folder that cannot be read must not pass for an empty one."""

import os
import subprocess

import pytest

# Root reads anything, unless it gives that up.
AS_USER = ["setpriv", "--bounding-set=-dac_override,-dac_read_search"] if os.geteuid() == 0 else []


@pytest.mark.parametrize("mode", [0o000, 0o400, 0o100])
@pytest.mark.parametrize(
    "layer",
    [
        "{file: 'data/${fact:role}.yaml', optional: true}",
        "{file: 'data/${fact:role}/a.yaml', optional: true}",
        "{file: 'data/*/*.yaml', optional: true}",
        "{file: 'data/*/a.yaml', optional: true}",
        "includes.yaml",
    ],
)
def test_an_unreadable_folder_is_an_error(binary, write, layer, mode):
    folder = write(
        {
            "lamina.yaml": f"layers: [{layer}]\n",
            "includes.yaml": "<<: !include data/*/*.yaml\n",
            "data/web/a.yaml": "size: 1\n",
        }
    )
    (folder / "data").chmod(mode)
    done = subprocess.run(
        [*AS_USER, binary, "render", "--fact", "role=db"], cwd=folder, capture_output=True, text=True
    )
    (folder / "data").chmod(0o700)
    assert done.returncode == 2 and "Permission denied" in done.stderr


@pytest.mark.parametrize("mode", [0o000, 0o400])
@pytest.mark.parametrize(
    "level",
    [
        "path: sub/web/a.yaml",
        "glob: 'sub/*/*.yaml'",
        "glob: 'sub/web/*.yaml'",
        "glob: '**/a.yaml'",
        "datadir: data/sub/web, path: a.yaml",
        "datadir: data/sub/web, glob: '*.yaml'",
        "path: link.yaml",
    ],
)
def test_in_hiera_too(binary, write, level, mode):
    folder = write(
        {
            "hiera.yaml": f"version: 5\nhierarchy: [{{name: a, {level}}}, {{name: b, path: b.yaml}}]\n",
            "data/sub/web/a.yaml": "size: 1\n",
            "data/b.yaml": "size: 2\n",
        }
    )
    (folder / "data/link.yaml").symlink_to("sub/web/a.yaml")
    (folder / "data/sub").chmod(mode)
    done = subprocess.run([*AS_USER, binary, "get", "size"], cwd=folder, capture_output=True, text=True)
    (folder / "data/sub").chmod(0o700)
    assert done.returncode == 2 and "Permission denied" in done.stderr
