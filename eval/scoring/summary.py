"""From outcomes item by item to rows with intervals, paired tests and spread over seeds."""

from collections.abc import Mapping
from itertools import combinations

from eval.outcome import DEFAULT, Outcome
from eval.results import Key, Line, Record, json_ready, shown_value
from eval.scoring.statistics import (
    MIN_ITEMS,
    Resampled,
    difference,
    holm,
    interval,
    is_correlation,
    resample,
    shared_items,
    spread,
)
from funcsem.storage import fingerprint


def _too_few(metric: str, items: int) -> Record:
    return {"too_few": True} if 0 < items < MIN_ITEMS and is_correlation(metric) else {}


def _estimate(sample: Resampled, metric: str) -> Record:
    return interval(sample, metric)._asdict() | _too_few(metric, sample.items)


def _row(key: Key, outcome: Outcome, own: Resampled, shared: Resampled) -> Record:
    return {
        **key._asdict(),
        **_estimate(own, key.metric),
        "covered": own.items,
        "total": len(outcome.items),
        "shared": _estimate(shared, key.metric) | {"items": shared.items},
        "missing": list(outcome.missing),
        **outcome.notes,
    }


def _comparisons(samples: Mapping[Key, Resampled]) -> list[Record]:
    """Each model against each other, and each of a model's methods against its default."""
    tested = [
        (first, second, difference([samples[first]], [samples[second]]))
        for first, second in combinations(samples, 2)
        if first.method == second.method
        or (first.model == second.model and DEFAULT in (first.method, second.method))
    ]
    adjusted = holm([test.p for _, _, test in tested])
    return [
        first._asdict()
        | {"other_model": second.model, "other_method": second.method}
        | test._asdict()
        | _too_few(first.metric, samples[first].items)
        | {"p_holm": p_holm, "items": samples[first].items}
        for (first, second, test), p_holm in zip(tested, adjusted, strict=True)
    ]


def summarise(outcomes: Mapping[Key, Outcome]) -> tuple[list[Record], list[Record]]:
    """The rows, in the order of `outcomes`, and the comparisons."""
    comparable: dict[tuple[str, str, tuple[str, ...]], list[Key]] = {}
    for key, outcome in outcomes.items():
        comparable.setdefault((key.benchmark, key.metric, tuple(outcome.items)), []).append(key)
    rows, comparisons = {}, []
    for keys in comparable.values():
        # A model that covers nothing would leave the others nothing to be compared on.
        scored = [key for key in keys if outcomes[key].covered.any()]
        mask = shared_items([outcomes[key] for key in scored or keys])
        samples = {}
        for key in keys:
            own = resample(outcomes[key])
            samples[key] = own if own.items <= mask.sum() else resample(outcomes[key], mask)
            rows[key] = _row(key, outcomes[key], own, samples[key])
        comparisons += _comparisons({key: samples[key] for key in scored})
    return json_ready([rows[key] for key in outcomes]), json_ready(comparisons)


def over_seeds(rows: list[Record], models: Mapping[str, Record]) -> list[Record]:
    """The spread of each score in `rows` over the `models` that differ only in their seed."""
    runs: dict[tuple[str, Line], dict[int, Record]] = {}
    for row in rows:
        model = models[row["model"]]
        settings = dict(model.get("settings", {}))
        if "seed" in settings and shown_value(row) is not None:
            seed = settings.pop("seed")
            recipe = fingerprint([model["preset"], model["corpus"], settings])
            line = Line(row["benchmark"], row["method"], row["metric"])
            runs.setdefault((recipe, line), {})[seed] = row
    return [
        {"models": [row["model"] for row in by_seed.values()], **line._asdict()}
        | spread([row["value"] for row in by_seed.values()])
        for (_, line), by_seed in runs.items()
        if len(by_seed) > 1
    ]
