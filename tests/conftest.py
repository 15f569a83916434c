import os
import subprocess
import sysconfig
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("quick", derandomize=True, deadline=None, max_examples=50, database=None)
settings.load_profile("quick")

_DATA = Path(os.environ.get("FUNCSEM_DATA", Path(__file__).parents[2] / "shared" / "data"))


@pytest.fixture(scope="session")
def real_data():
    """The folder of real corpora and benchmarks. Tests that need it are skipped without it."""
    if not (_DATA / "benchmarks").is_dir():
        pytest.skip("set FUNCSEM_DATA to test on real data")
    return _DATA.resolve()


@pytest.fixture(scope="session")
def executable():
    return str(Path(sysconfig.get_path("scripts")) / "funcsem")


@pytest.fixture(scope="session")
def cli(executable):
    """Run the installed command as a user would. No mistake may end in a traceback."""

    def run(*arguments, ok=True, **options):
        command = [executable, *map(str, arguments)]
        result = subprocess.run(command, capture_output=True, text=True, **options)
        assert "Traceback" not in result.stderr, result.stderr
        assert (result.returncode == 0) == ok, result.stderr
        return result

    return run
