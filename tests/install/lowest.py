"""Run the unit tests and every chapter with all the extras, at the lowest versions they allow.

python -m tests.install.lowest [ARGUMENTS]    # with arguments, pytest gets those instead
"""

import subprocess
import sys
import tempfile
from pathlib import Path

from tests.install.environment import EXTRAS, ROOT, Environment

# These need a built site, or make an environment of their own.
LEFT_OUT = [f"--ignore=tests/{folder}" for folder in ("site", "browser", "install")]


def main(arguments):
    with tempfile.TemporaryDirectory(prefix="lectures-") as folder:
        environment = Environment(Path(folder), [extra for extra in EXTRAS if extra != "dev"])
        environment.add(["pip", *EXTRAS["dev"]])
        for wanted, version in environment.untested_bounds().items():
            print(f"{wanted} is tested at {version}: another package or this Python needs that.")
        command = [environment.program("python"), "-m", "pytest", "-q"]
        command += arguments or ["-n", "auto", *LEFT_OUT]
        sys.stdout.flush()
        return subprocess.run(command, cwd=ROOT, env=environment.variables).returncode


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
