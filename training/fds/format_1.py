"""Migrating the settings and the checkpoints of format 1, in which FDS had one design."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from funcsem.fds.model import format_1_shape
from funcsem.graphs.corpus import Corpus
from funcsem.storage import fingerprint

# Format 1's drafts hold a digest of their settings, and not the settings. These were the presets'.
_FDS: dict[str, Any] = {
    **{"centre": True, "csls": 10, "seed": 0, "graphs": "whole", "min_count": 5, "labels": 24},
    **{"negation": True, "subsample": 1e-4, "dimensions": 512, "cardinality": 64, "hidden": 0},
    **{"constraint": "block", "non_negative": False, "sharpness": 2.0, "initial_scale": 0.25},
    **{"initialisation": "counts", "initial_bias": 7.0, "initial_links": 14.0, "candidates": 96},
    **{"estimator": "hidden-word", "entity_samples": 8, "entity_steps": 10, "negatives": 5},
    **{"graphs_per_negative": 8, "optimiser": "adagrad", "learning_rate": 0.05, "epochs": 1.0},
    **{"link_learning_rate": 0.005, "batch_size": 6144, "checkpoint_steps": 1000},
}
_PRESETS = {
    "fds": _FDS,
    "fds-large": _FDS | {"dimensions": 1024, "cardinality": 128, "labels": 48, "epochs": 4.0},
    "fds-paper": {
        **_FDS,
        **{"graphs": "svo", "negation": False, "subsample": 0.0, "dimensions": 400, "csls": 0},
        **{"cardinality": 20, "constraint": "global", "non_negative": True, "sharpness": 1.0},
        **{"initial_scale": 1.0, "estimator": "four-term", "initial_bias": 6.0, "candidates": 24},
        **{"initial_links": 0.0, "learning_rate": 0.02, "link_learning_rate": 0.02},
        **{"batch_size": 1536, "centre": False},
    },
}
# In a draft's scratch folder, once a format 1 run has been taken over: its recipe.
_ADOPTED = "format-1-recipe"


def migrated_settings(settings: Mapping[str, Any]) -> dict[str, Any]:
    """The settings that train as the format 1 `settings` did."""
    kept = {name: value for name, value in settings.items() if name != "initial_links"}
    added = {"link_optimiser": settings["optimiser"], "given_share": 0, "rounds": 1}
    return format_1_shape(kept) | added | {"decay": 0, "anchor": 0}


def adopt_draft(
    draft: Path, preset: str, changes: Mapping[str, Any], corpus: Corpus
) -> dict[str, Any] | None:
    """The settings to finish `draft` with, if format 1 began it with this very command."""
    defaults = _PRESETS.get(preset, {})
    if not (defaults and (draft / "scratch").is_dir() and changes.keys() <= defaults.keys()):
        return None
    as_stored = {
        name: float(value) if isinstance(defaults[name], float) and value != "auto" else value
        for name, value in changes.items()
    }
    settings, checksum = defaults | as_stored, corpus.stored.checksum
    recipe = fingerprint(
        {"preset": preset, "settings": settings, "corpus": checksum, "funcsem": "0.1.0"}
    )
    adopted = draft / "scratch" / _ADOPTED
    if not any(f.is_file() and f.read_text() == recipe for f in (draft / ".recipe", adopted)):
        return None
    adopted.write_text(recipe)
    return migrated_settings(settings)
