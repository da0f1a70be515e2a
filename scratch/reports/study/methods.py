"""The end of the report: a paragraph of methods, fit to go into a paper, and general caveats."""

from scratch import __version__
from scratch.reports.page import Report
from scratch.reports.study.wording import settings_text
from scratch.studies.strength import Study

KINDS = {
    "Linear": "least squares",
    "SVR": "support vector regression with an RBF kernel",
    "Forest": "a random forest",
    "ANN": "a neural network with one hidden layer",
    "PCA-ANN": "a neural network with one hidden layer, on principal components",
    "Committee": "a weighted average of Bayesian-regularised neural networks, Gaussian processes "
    "and a random forest",
}


def add_methods(report: Report, study: Study) -> None:
    report.heading("Methods")
    report.paragraph(methods_text(study))
    if study.dataset.credit:
        report.paragraph(f"The table: {study.dataset.credit}")


def add_caveats(report: Report, study: Study) -> None:
    report.heading("What holds for every study")
    report.paragraph(
        "Unless whole soils were held out with --group, the error is for new specimens of these "
        "same soils or mixes. For a new soil it may be far larger."
    )
    report.paragraph(
        "The model file holds the tested inputs, and can reveal their results: share it as you "
        "would the table."
    )


def methods_text(study: Study) -> str:
    dataset, effort, name = study.dataset, study.effort, study.model_name
    n_rows, settings = len(dataset.y), settings_text(study.choice.candidates[name].settings)
    model = f"{KINDS[name]} ({settings})" if settings else KINDS[name]
    fitted = f"a random {effort.fitting_rows:,} of" if n_rows > effort.fitting_rows else "all"
    said = [
        f"The target, {dataset.target.label}, was modelled from "
        f"{', '.join(variable.label for variable in dataset.inputs)} by {model}, fitted to "
        f"{fitted} {n_rows:,} {'synthetic rows' if dataset.synthetic else 'tests'}."
    ]
    if study.split == "paper":
        said.append(
            f"Six models were tuned and compared on {len(study.choice.measured):,} validation "
            f"rows, and the error was measured once, on {study.accuracy.n_rows:,} test rows, as in "
            "Sun et al. (2023)."
        )
    else:
        tuning = ", with the settings tuned inside each fold" if settings else ""
        said.append(
            f"The error was estimated by {len(study.held_out.winners)}-fold "
            f"cross-validation{tuning}."
        )
    together = "inputs closer to each other than a new specimen's would be to the table"
    if label := dataset.group_name or study.merged_label:
        together = f"the same {label}"
    if study.n_groups < n_rows:
        said.append(f"Rows with {together} were held out together ({study.n_groups:,} groups).")
    if count := dataset.doubtful.sum():
        said.append(f"Rows with a doubtful value ({count}) were kept.")
    said.append("The 90 % prediction intervals are conformal, from cross-validated errors.")
    if study.inputs and study.accuracy.scores.r2 > 0:
        said.append("Response curves vary one input from one central test.")
        if len(study.inputs.names) > 1:
            said.append("Inputs were ranked by total Sobol index, over their tested values.")
        said.append("Any equation was found by stepwise search, repeated inside each fold.")
    said.append(
        f"For comparison, the searches tried {effort.svr_draws} random SVR settings and a grid "
        f"round the best, forests of up to {max(effort.trees)} trees, and networks of "
        f"{min(effort.hidden_units)} to {max(effort.hidden_units)} units "
        f"({', '.join(effort.activations)}; {', '.join(effort.solvers)}), each fitted to at most "
        f"{effort.choosing_rows:,} rows. Differences between the models were tested on "
        f"{sum(study.stability.wins.values())} splits, with Nadeau and Bengio's (2003) correction."
    )
    said.append(f"Software: frozen-soil-from-scratch {__version__}, seed {study.random_state}.")
    return " ".join(said)
