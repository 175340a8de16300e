"""The example package, really installed, adds its host and its method."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

EXAMPLE = Path(__file__).parents[2] / "examples" / "plugin"


def test_the_example_package_passes_its_own_tests_beside_a_broken_one(tmp_path):
    source, site = shutil.copytree(EXAMPLE, tmp_path / "source"), tmp_path / "site"
    offline = ["--no-deps", "--no-index", "--no-build-isolation"]
    pip = [sys.executable, "-m", "pip", "install", "--quiet", *offline]
    subprocess.run([*pip, "--target", site, source], check=True)
    (site / "broken-1.dist-info").mkdir()
    (site / "broken-1.dist-info/METADATA").write_text("Name: broken\nVersion: 1\n")
    (site / "broken-1.dist-info/entry_points.txt").write_text(
        "[topiclabel.adapters]\nbroken = no_such_module:ADAPTER\n"
    )
    shutil.copy(EXAMPLE / "test_contracts.py", tmp_path)
    paths = os.pathsep.join([str(site), os.environ.get("PYTHONPATH", "")])

    def python(*arguments):
        command, env = [sys.executable, *arguments], {**os.environ, "PYTHONPATH": paths}
        return subprocess.run(command, cwd=tmp_path, env=env, capture_output=True, text=True)

    done = python("-m", "pytest", "test_contracts.py")
    assert done.returncode == 0 and "3 passed" in done.stdout, done.stdout
    done = python("-c", "import topiclabel_plugins as tl; tl.read_labels(1)")
    assert "The adapter 'broken' could not be loaded" in done.stderr
