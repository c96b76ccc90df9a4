"""The deepest legal input, from a thread whose stack is far too small for it."""

import subprocess
import sys

SCRIPT = """
import threading, lamina

def depth(value):
    count = 1
    while value:
        value, count = value[0], count + 1
    return count

def work():
    loaded = lamina.load("deep.yaml")
    project = lamina.Project(".")
    results = [loaded, lamina.load("deep.yaml", loaded), project.render("a"), project.render_all()["b"]]
    print(*(depth(result["k"]) for result in results), lamina.load("0.yaml"))

threading.stack_size(256 * 1024)
threading.Thread(target=work).start()
"""


def test_a_thread_with_a_small_stack(write):
    chain = {f"{at}.yaml": f"<<: !include {at + 1}.yaml" for at in range(200)} | {"200.yaml": "ok: 1"}
    project = {"lamina.yaml": "hosts: hosts.yaml\nlayers: [deep.yaml]", "hosts.yaml": "a: {}\nb: {}"}
    folder = write(chain | project | {"deep.yaml": "k: " + "[" * 499 + "]" * 499})
    done = subprocess.run([sys.executable, "-c", SCRIPT], cwd=folder, capture_output=True, text=True)
    assert (done.stderr, done.returncode, done.stdout) == ("", 0, "499 499 499 499 {'ok': 1}\n")
