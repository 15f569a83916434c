"""Give the command input past each stated limit, under a 2 GB cap, and time its refusal.

python benchmarks/limits.py
"""

import gzip
import io
import resource
import subprocess
import sys
import tarfile
import tempfile
import zipfile
from pathlib import Path

from measuring import FUNCSEM, Watched

from eval.output.writers import Grid, to_markdown

CAP, SECONDS = 2 * 10**9, 5
READ = ["read", "input", "--out", "out", "--workers=1"]
SCORE = ["eval", "vectors.txt", "--on", "./input"]
LOAD = ["similar", "input", "dog"]


def zipped(content, name):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr(name, content)
    return stream.getvalue()


def nested(levels):
    content, stream = nested(levels - 1) if levels else mrs(1).encode(), io.BytesIO()
    member = tarfile.TarInfo("inner")
    member.size = len(content)
    with tarfile.open(fileobj=stream, mode="w") as archive:
        archive.addfile(member, io.BytesIO(content))
    return stream.getvalue()


def mrs(predicates):
    relations = (f"[ _dog_n_1 LBL: h{2 * i + 2} ARG0: x{2 * i + 3} ]" for i in range(predicates))
    return f"[ TOP: h0 RELS: < {' '.join(relations)} > HCONS: < h0 qeq h2 > ]\n"


def conllu(heads):
    line = "{}\tdog\tdog\tNOUN\tNN\t_\t{}\t{}\t_\t_\n"
    return "".join(line.format(i, h, "appos" if h else "ROOT") for i, h in enumerate(heads, 1))


def norms(concepts, features):
    lines = (f"c{i % concepts}\tf{i % features}\t1\n" for i in range(max(concepts, features)))
    return "concept\tfeature\tvalue\n" + "".join(lines)


def grid(keys):
    return 'corpus = "sample"\ndesign = "grid"\n[vary]\n' + "".join(
        f"fds.{key} = {list(range(1, 101))}\n" for key in keys
    )


# Each limit, a command, what makes the input, and words that the refusal must have.
CASES = [
    ("record size", READ, lambda: gzip.compress(b"[ TOP: h0 " + b"x " * 10**8, 1), "4,000,000"),
    ("graph size", READ, lambda: mrs(50_000), "too large"),
    ("sentence length", READ, lambda: conllu([0] + [1] * 50_000), "no usable sentence"),
    ("tree depth", READ, lambda: conllu(range(1500)), "no usable sentence"),
    ("formula depth", [*READ, "--format=fol"], lambda: "-(" * 10**5 + "p(a)" + ")" * 10**5, "100"),
    ("archive depth", READ, lambda: nested(20), "archives"),
    ("table size", SCORE, lambda: f"{'a' * 200}\tb\t1\n" * 300_000, "limit for a table"),
    ("table lines", SCORE, lambda: "a\tb\t1\n" * 8_000_000, "limit for a table"),
    ("table cells", SCORE, lambda: ("a," * 200 + "1\n") * 100_000, "limit for a table"),
    ("workbook size", SCORE, lambda: zipped(b" " * 10**8, "xl/workbook.xml"), "limit for a table"),
    ("concepts of norms", SCORE, lambda: norms(400_000, 10), "5,000"),
    ("features of norms", SCORE, lambda: norms(4000, 400_000), "60,000,000"),
    ("vector length, by header", LOAD, lambda: "1 1000000000\ndog 1\n", "limit"),
    ("vector length", LOAD, lambda: "dog" + " 0.5" * 10**7 + "\n", "limit"),
    ("grid cells", ["ablate", "input.toml", "--out=out"], lambda: grid("abcdef"), "2,000"),
    ("seeds", ["run", "sample", "--seeds=1000000000", "--out=out"], str, "100"),
    ("a setting", ["run", "sample", "--set=fds.dimensions=1000000", "--out=out"], str, "8192"),
]


def capped():
    resource.setrlimit(resource.RLIMIT_DATA, (CAP, CAP))


def main():
    rows = []
    for name, arguments, make, words in CASES:
        with tempfile.TemporaryDirectory() as folder:
            content = make()
            content = content if isinstance(content, bytes) else content.encode()
            Path(folder, "input.toml" if "input.toml" in arguments else "input").write_bytes(
                content
            )
            Path(folder, "vectors.txt").write_text("a 1 0\nb 0 1\n")
            options = {"cwd": folder, "stderr": subprocess.PIPE, "preexec_fn": capped}
            watched = Watched([FUNCSEM, *arguments], **options)
            message = watched.process.communicate()[1]
        cost = watched.lap()
        refused = watched.process.returncode == 1 and "Traceback" not in message
        verdict = "yes" if refused and words in message else f"NO: {message[-200:]}"
        rows.append([name, verdict, cost.seconds, cost.cpu_seconds, cost.megabytes])
    print(to_markdown(Grid(["limit", "refused", "seconds", "CPU seconds", "peak MB"], rows)))
    return any(verdict != "yes" or seconds > SECONDS for _, verdict, seconds, *_ in rows)


if __name__ == "__main__":
    sys.exit(main())
