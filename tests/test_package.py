"""The wheel gives a working ``puzzlehub`` command outside the checkout."""

import re
import subprocess
import sys
import sysconfig
import tomllib
import venv

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from tests.support.editor import build_editor
from tests.support.hub import ROOT, Hub


def test_requirements_pin_what_pyproject_declares():
    listed = (ROOT / "requirements.txt").read_text()
    pins = dict(re.findall(r"(?m)^([\w.-]+)==(\S+)", listed))
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    for wanted in map(Requirement, project["dependencies"]):
        assert pins[canonicalize_name(wanted.name)] in wanted.specifier, wanted


@pytest.mark.long
def test_an_installed_wheel_serves_its_pages_and_its_editor(tmp_path):
    build_editor()
    build = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path]
    subprocess.run(build, cwd=ROOT, check=True)
    home = tmp_path / "venv"
    venv.create(home, symlinks=True)
    # The dependencies are borrowed, so that the test needs no network.
    next(home.glob("lib/*/site-packages")).joinpath("tests.pth").write_text(
        sysconfig.get_path("purelib")
    )
    install = ["--python", home / "bin/python", "install", "--no-deps", "--no-index", "--quiet"]
    subprocess.run([sys.executable, "-m", "pip", *install, *tmp_path.glob("*.whl")], check=True)

    with Hub(tmp_path / "elsewhere", program=[home / "bin/puzzlehub"]) as hub:
        hub.start()
        published = hub.run("import_typewriter", ROOT / "tests/samples/door", "--publish")
        assert "Published release 1." in published.stdout
        assert "Cellar door" in hub.get("/").text
        assets = next(home.glob("lib/*/site-packages/panel/static"))
        scripts = [path.relative_to(assets) for path in assets.glob("editor/**/*.js")]
        assert scripts
        for asset in (*scripts, "css/tokens.css"):
            assert hub.get(f"/static/{asset}").status_code == 200
        assert hub.stop() == 0
