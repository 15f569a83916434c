"""Scoring models on benchmarks, side by side."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from contextlib import ExitStack
from copy import copy
from pathlib import Path

from eval.benchmarks import find_benchmarks, methods_of, require_methods
from eval.outcome import DEFAULT, Benchmark, Outcome
from eval.pretrained import Pretrained, open_pretrained
from eval.provenance import benchmark_record, evaluation_work, model_record
from eval.results import REPORT, RESULTS, Key, Record, Results
from eval.scoring.summary import over_seeds, summarise
from funcsem.errors import FuncsemError
from funcsem.loading import PRETRAINED, load
from funcsem.model import Model
from funcsem.runtime import progress
from funcsem.storage import Folder, output_folder, versions

ModelSource = str | Path | Model
BenchmarkSource = str | Path | Benchmark


def _distinct(names: Sequence[str]) -> list[str]:
    """The names, with a number after each repeat."""
    taken: list[str] = []
    for name in names:
        candidates = (f"{name} ({n})" if n > 1 else name for n in range(1, len(names) + 2))
        taken.append(next(candidate for candidate in candidates if candidate not in taken))
    return taken


def _name_models(sources: Sequence[ModelSource]) -> dict[str, ModelSource]:
    """Each under its own name. Paths that end alike also get the folder in which they differ."""
    places = [s if isinstance(s, Model) else str(s).removeprefix(PRETRAINED) for s in sources]
    names = [s.name if isinstance(s, Model) else Path(s).absolute().name for s in places]
    paths = {i: Path(s).absolute() for i, s in enumerate(places) if not isinstance(s, Model)}
    repeats = Counter(path.name for path in set(paths.values()))
    for i, path in paths.items():
        if repeats[path.name] > 1:
            twins = [twin for twin in paths.values() if twin.name == path.name]
            common = {part for part in path.parts if all(part in twin.parts for twin in twins)}
            names[i] = "/".join([*[p for p in path.parts if p not in common][-1:], path.name])
    return dict(zip(_distinct(names), sources, strict=True))


def _open(name: str, source: ModelSource) -> Model:
    if isinstance(source, Model):
        model = copy(source)
    else:
        model = open_pretrained(source) if str(source).startswith(PRETRAINED) else load(source)
    model.name = name
    return model


def _records(models: Sequence[Model], sources: Iterable[ModelSource]) -> dict[str, Record]:
    return {
        model.name: model.record()
        if isinstance(model, Pretrained)
        else model_record(model, None if isinstance(source, Model) else Path(source))
        for model, source in zip(models, sources, strict=True)
    }


def _score(
    models: Sequence[Model], benchmarks: Mapping[str, Benchmark], methods: Mapping[str, list[str]]
) -> dict[Key, Outcome]:
    outcomes: dict[Key, Outcome] = {}
    with progress.progress("Scoring", len(models) * len(benchmarks)) as advance:
        for name, benchmark in benchmarks.items():
            for model in models:
                if not (scored := benchmark.score(model, methods[name], models)):
                    progress.notice(f"{model.name} has no way to score {name}.")
                outcomes |= {Key(model.name, name, o.method, o.metric): o for o in scored}
                advance(1)
    return outcomes


def evaluate(
    models: ModelSource | Sequence[ModelSource] | Mapping[str, ModelSource],
    on: BenchmarkSource | Sequence[BenchmarkSource],
    out: str | Path | Folder | None = None,
    *,
    methods: str | Sequence[str] = (DEFAULT,),
    words: Sequence[str] = (),
    title: str = "Models side by side",
    notice: str | None = None,
    replace: bool = False,
) -> Results:
    """Score each model on each benchmark, side by side.

    Args:
        models: One or more of `Model`, model folder, word2vec or GloVe file, and `hf:NAME` for a
            pretrained transformer. A mapping names them.
        on: One or more of `Benchmark`, benchmark's name, and file of pairs or norms.
        out: A folder for `results.json`, the report, its tables and its plots.
        methods: The ways to score, or "all". Each benchmark takes those that it has.
        words: To draw on FoLDS's complex plane in the report.
        title: The report's title.
        notice: Text to stand at the top of the report.
        replace: Also replace a report in `out` that has other scores, which are then lost.
    """
    if not isinstance(models, Mapping):
        models = _name_models([models] if isinstance(models, ModelSource) else list(models))
    wanted = on if isinstance(on, Sequence) and not isinstance(on, str) else [on]
    methods = [methods] if isinstance(methods, str) else list(methods)
    if not (models and wanted):
        raise FuncsemError("Give at least one model and one benchmark.")
    found = find_benchmarks(wanted)
    require_methods(found, methods)
    benchmarks = dict(zip(_distinct([b.name for b in found]), found, strict=True))
    asked = {name: methods_of(each, methods) or [DEFAULT] for name, each in benchmarks.items()}
    opened = [_open(name, source) for name, source in models.items()]
    records = _records(opened, models.values())
    described = {name: benchmark_record(benchmark) for name, benchmark in benchmarks.items()}
    work = evaluation_work(records, described, asked)

    with ExitStack() as stack:
        if folder := out is not None and stack.enter_context(output_folder(out, work, replace)):
            folder.check([RESULTS, REPORT])
        outcomes = _score(opened, benchmarks, asked)
        rows, comparisons = summarise(outcomes)
        pretrained = [model for model in opened if isinstance(model, Pretrained)]
        records |= {model.name: model.record() for model in pretrained}  # with their readouts
        seeds = over_seeds(rows, records)
        results = Results(rows, comparisons, seeds, records, described, versions(), outcomes)
        if folder:
            from eval.report import report_files  # loads Matplotlib

            scores = {RESULTS: results.to_json()}
            folder.write_report(scores)  # safe, should the drawing fail
            with progress.progress("Writing the report"):
                # The examples rank a model's whole vocabulary, which these do not have.
                listed = [model for model in opened if model not in pretrained]
                folder.write_report(
                    {**scores, **report_files(results, listed, words, title, notice)}
                )
    return results
