"""The report of a study: the page, its figures, the JSON, the CSV file and the model."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from scratch import __version__
from scratch.data import model_bytes
from scratch.reports.output import OutputFolder, csv_bytes, json_bytes
from scratch.reports.study.report import study_report
from scratch.reports.study.summary import study_summary
from scratch.reports.study.wording import decoded
from scratch.studies.strength import Study


def write_study_report(study: Study, folder: str | Path) -> Path:
    """Write into `folder` what `scratch study` would, and return the path of the page."""
    return OutputFolder(folder, "study").write(study_files(study))


def study_files(study: Study, command: Sequence[str] = ()) -> dict[str, bytes]:
    """Return the contents of each file, by name. `command` is recorded in them."""
    record = {"version": __version__, "command": command, "seed": study.random_state}
    return study_report(study, command).files() | {
        "results.json": json_bytes(record | results(study)),
        "held-out.csv": held_out_csv(study),
        "model.npz": model_bytes(study.predictor),
    }


def results(study: Study) -> dict[str, object]:
    """Return the report's figures, without the table's own rows."""
    dataset, choice = study.dataset, study.choice
    return {
        "table": dataset.name,
        "synthetic": dataset.synthetic,
        "rows": len(dataset.y),
        "target": dataset.target,
        "inputs": dataset.inputs,
        "group": dataset.group_name,
        "merged_label": study.merged_label,
        "remarks": dataset.remarks,
        "split": study.split,
        "model": study.model_name,
        "accuracy": study.accuracy,
        "accuracy_without_doubtful": study.accuracy_without_doubtful,
        "groups": study.n_groups,
        "equation": {"text": study.equation.text(), "scores": study.equation.scores},
        "typical_test": dict(zip(dataset.column_names, study.base, strict=True)),
        "responses": {
            name: {
                "values": each.levels or each.curve.values,
                "predicted": each.curve.predicted,
                "low": each.low,
                "high": each.high,
                "supported": each.curve.supported,
            }
            for name, each in study.responses.items()
        },
        "shapley": study.shapley,
        "winner": choice.winner,
        "models": {
            name: {
                "settings": choice.candidates[name].settings,
                "training": choice.trials[name].training,
                "validation": choice.trials[name].validation,
                "searches": choice.candidates[name].sweeps,
            }
            for name in choice.ranking
        },
        "explained_variance": study.explained_variance,
        "sensitivity": {"inputs": study.inputs, "components": study.components},
        "stability": study.stability,
        "effort": study.effort,
    }


def held_out_csv(study: Study) -> bytes:
    """Return each scored row's line in the table, its prediction, and its inputs."""
    dataset, held_out = study.dataset, study.held_out
    measured = dataset.y[held_out.rows]
    columns = [
        ("line", dataset.lines[held_out.rows]),
        ("fold", held_out.folds + 1),
        ("model", np.array(held_out.winners)[held_out.folds]),
        ("measured", measured),
        ("predicted", held_out.predicted),
        ("error", measured - held_out.predicted),
    ]
    inputs = decoded(dataset, dataset.X[held_out.rows])
    header, values = zip(*columns, *((v.label, cells) for v, cells in inputs.items()), strict=True)
    return csv_bytes(header, zip(*values, strict=True))


__all__ = ["study_files", "study_report", "study_summary", "write_study_report"]
