"""A fresh environment with the project's wheel, and the lowest versions that it allows."""

import ast
import os
import shutil
import subprocess
import sys
import tomllib
import venv
from functools import cache
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name
from packaging.version import Version

ROOT = Path(__file__).parents[2]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
EXTRAS = PROJECT["optional-dependencies"]

# uv does not read pip's settings. Each has a variable, and a separator for its list.
_UV_VARIABLES = {
    "index-url": ("UV_INDEX_URL", " "),
    "extra-index-url": ("UV_EXTRA_INDEX_URL", " "),
    "find-links": ("UV_FIND_LINKS", ","),
    "trusted-host": ("UV_INSECURE_HOST", " "),
    "cert": ("SSL_CERT_FILE", " "),
}


def output_of(*command, **options):
    done = subprocess.run(command, capture_output=True, encoding="utf-8", **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def requirements(extras):
    """What the project asks for with these extras, by name."""
    found = {}
    for wanted in map(
        Requirement, PROJECT["dependencies"] + [r for e in extras for r in EXTRAS[e]]
    ):
        name = canonicalize_name(wanted.name)
        found |= requirements(wanted.extras) if name == PROJECT["name"] else {name: wanted}
    return found


@cache
def _indexes_of_pip():
    listed = output_of(sys.executable, "-m", "pip", "config", "list")
    settings = dict(line.split("=", 1) for line in listed.splitlines())
    variables = {"UV_INDEX_STRATEGY": "unsafe-best-match"}  # like pip, look in every index
    for section in ("global", "install", ":env:"):
        for key, (variable, separator) in _UV_VARIABLES.items():
            if value := settings.get(f"{section}.{key}"):
                variables[variable] = separator.join(ast.literal_eval(value).split())
    return variables


class Environment:
    """Its commands see neither the checkout nor the user's Jupyter settings."""

    def __init__(self, folder, extras):
        self.folder, self.extras = folder, extras
        self._venv = folder / "venv"
        venv.create(self._venv, symlinks=os.name != "nt")
        output_of(sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", folder, cwd=ROOT)
        (wheel,) = folder.glob("*.whl")
        # uv counts a dependency of a wheel as direct only if it is named too.
        direct = map(str, requirements(extras).values())
        self._install("--resolution=lowest-direct", f"{wheel}[{','.join(extras)}]", *direct)
        self._scripts = self._venv / ("Scripts" if os.name == "nt" else "bin")
        inherited = {k: v for k, v in os.environ.items() if not k.startswith(("PYTHON", "JUPYTER"))}
        self.variables = inherited | {
            "PATH": f"{self._scripts}{os.pathsep}{os.environ['PATH']}",
            "JUPYTER_CONFIG_DIR": str(folder / "jupyter/config"),
            "JUPYTER_DATA_DIR": str(folder / "jupyter/data"),
            "IPYTHONDIR": str(folder / "ipython"),
            "OPENBLAS_NUM_THREADS": "1",
        }

    def _uv_pip(self, *arguments):
        # Without --python, uv would change the environment in which these tests run.
        command = [sys.executable, "-m", "uv", "pip", *arguments, "--python", self._venv]
        return output_of(*command, cwd=self.folder, env=os.environ | _indexes_of_pip())

    def _install(self, *arguments):
        # On a newer Python, this takes the lowest version that needs no compiler.
        self._uv_pip("install", "--only-binary=:all:", *arguments)

    def add(self, packages):
        """Install more packages, and change none of those that are there."""
        pins = self.folder / "pins.txt"
        pins.write_text(self._uv_pip("list", "--format=freeze"), encoding="utf-8")
        self._install("--constraints", pins, *packages)

    def program(self, name):
        path = shutil.which(name, path=self._scripts)
        assert path, f"{name} is not installed"
        return path

    def run(self, name, *arguments):
        return output_of(self.program(name), *arguments, cwd=self.folder, env=self.variables)

    def versions(self):
        pins = (line.split("==") for line in self._uv_pip("list", "--format=freeze").split())
        return {canonicalize_name(name): Version(version) for name, version in pins}

    def untested_bounds(self):
        """The requirements whose lower bound is not the version installed, with that version."""
        versions, untested = self.versions(), {}
        for name, wanted in requirements(self.extras).items():
            bounds = [Version(s.version) for s in wanted.specifier if s.operator in (">=", "==")]
            if versions[name] not in bounds:
                untested[str(wanted)] = str(versions[name])
        return untested
