"""The CPU time of `funcsem read` as whole processes, imports included.

    python benchmarks/reading_processes.py pydelphin [PROFILE...]
    python benchmarks/reading_processes.py parent [INPUT...]

`pydelphin` compares one core's read of profiles (by default, Redwoods' ws2*) with a program that
only loads their MRSs with PyDelphin and converts them to DMRS. `parent` gives the share of a read
(by default, of simplewiki) that falls on the one process that hands out the work.
"""

import os
import resource
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

PYDELPHIN = """
import sys, warnings
from delphin import dmrs, tsdb
from delphin.codecs import simplemrs
warnings.simplefilter("ignore")
for folder in sys.argv[1:]:
    for (text,) in tsdb.Database(folder).select_from("result", ["mrs"]):
        try:
            dmrs.from_mrs(simplemrs.decode(text))
        except Exception:
            pass
"""
PARENT = """
import sys, time, funcsem
funcsem.read(sys.argv[2:], sys.argv[1], workers=2)
print(time.process_time())
"""


def run(*command: object) -> tuple[float, str]:
    """The CPU seconds of a command and all that it starts, and what it prints."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    printed = subprocess.check_output(list(map(str, command)), text=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime, printed


def against_pydelphin(profiles: list[Path], out: Path) -> None:
    os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
    run(shutil.which("funcsem"), "read", profiles[0], "--out", out.parent / "warm-up")
    run(sys.executable, "-c", PYDELPHIN)
    ours, _ = run(shutil.which("funcsem"), "read", *profiles, "--out", out)
    theirs, _ = run(sys.executable, "-c", PYDELPHIN, *profiles)
    print(f"funcsem {ours:.2f} s, PyDelphin {theirs:.2f} s: {theirs / ours:.1f} times as fast")


def parents_share(inputs: list[Path], out: Path) -> None:
    whole, printed = run(sys.executable, "-c", PARENT, out, *inputs)
    parent = float(printed)
    print(f"the parent took {parent:.1f} of {whole:.1f} CPU seconds: {parent / whole:.1%}")


if __name__ == "__main__":
    measure, pattern = {
        "pydelphin": (against_pydelphin, "redwoods/ws2*"),
        "parent": (parents_share, "simplewiki-parsed"),
    }[sys.argv[1]]
    paths = list(map(Path, sys.argv[2:])) or sorted(Path(os.environ["FUNCSEM_DATA"]).glob(pattern))
    with tempfile.TemporaryDirectory() as temporary:
        measure(paths, Path(temporary, "corpus"))
