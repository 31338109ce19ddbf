"""The wheels that the in-browser edition serves, packed from what is installed here."""

import base64
import hashlib
import zipfile
from collections.abc import Iterable
from importlib.metadata import distribution, version
from importlib.util import find_spec
from pathlib import Path

from lectures_lib._extras import DISTRIBUTION

FROM_PYODIDE = ("ipython", "joblib", "matplotlib", "numpy", "pandas", "scipy")
"""What the library needs of Pyodide's own packages. Only the command needs typer."""

SERVED = ("comm", "ipywidgets", "tqdm")
"""What it needs from the site."""

# `_book` is the book's source, with its solutions, model answers and hidden checks.
_LEFT_OUT = {"_book", "__pycache__", "tests"}
_WHEEL = "Wheel-Version: 1.0\nGenerator: lectures\nRoot-Is-Purelib: true\nTag: py3-none-any\n"


def write(folder: Path) -> None:
    """Write the library's wheel and those that it needs. The same files give the same bytes."""
    folder.mkdir(parents=True, exist_ok=True)
    for name in SERVED:
        # Their requirements are the kernel's own packages, or JavaScript that the site has.
        _pack(name, (), folder)
    _pack(DISTRIBUTION, [*FROM_PYODIDE, *(f"{name}=={version(name)}" for name in SERVED)], folder)


def _pack(name: str, requirements: Iterable[str], folder: Path) -> None:
    installed, package = distribution(name), name.replace("-", "_")
    stem = f"{package}-{installed.version}"
    info, files = f"{stem}.dist-info", _files(package)
    for file in installed.files or ():
        if file.parts[0].endswith(".dist-info") and file.name.upper().startswith("LICEN"):
            files[f"{info}/{file.name}"] = file.read_binary()
    metadata = ["Metadata-Version: 2.1", f"Name: {name}", f"Version: {installed.version}"]
    metadata += [f"Requires-Dist: {requirement}" for requirement in requirements]
    files[f"{info}/METADATA"] = "\n".join([*metadata, ""]).encode()
    files[f"{info}/WHEEL"] = _WHEEL.encode()
    record = [f"{path},sha256={_digest(data)},{len(data)}" for path, data in files.items()]
    files[f"{info}/RECORD"] = "\n".join([*record, f"{info}/RECORD,,", ""]).encode()
    with zipfile.ZipFile(folder / f"{stem}-py3-none-any.whl", "w") as wheel:
        for path, data in files.items():
            wheel.writestr(zipfile.ZipInfo(path), data, zipfile.ZIP_DEFLATED)


def _files(package: str) -> dict[str, bytes]:
    """The files that Python imports here, which an editable install does not list."""
    spec = find_spec(package)
    assert spec and spec.origin, f"{package} is not installed"
    root = Path(spec.origin).parent
    paths = {path.relative_to(root.parent): path for path in sorted(root.rglob("*"))}
    return {
        name.as_posix(): path.read_bytes()
        for name, path in paths.items()
        if path.is_file() and not any(part in _LEFT_OUT or part[0] == "." for part in name.parts)
    }


def _digest(data: bytes) -> str:
    return base64.urlsafe_b64encode(hashlib.sha256(data).digest()).rstrip(b"=").decode()
