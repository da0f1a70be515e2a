"""Report sections on what each input does: curves, a contour, removal, Shapley, an equation."""

from scratch.data.tables.variables import column_owners
from scratch.numerics.digits import amount, r2_text
from scratch.plots.labels import wrapped
from scratch.plots.responses import plot_contour, plot_response
from scratch.reports.page import Report
from scratch.reports.study.inputs import add_sensitivity
from scratch.reports.study.wording import change_text, decoded
from scratch.studies.strength import Study
from scratch.studies.strength.answers import bare_name

MOST_CURVES = 12


def add_responses(report: Report, study: Study) -> None:
    if not study.inputs:
        return
    dataset = study.dataset
    responses = {name: study.responses[name] for name in study.inputs.ranking[:MOST_CURVES]}
    held = (
        f"{variable.label} = {value if variable.levels else f'{value:g}'}"
        for variable, (value,) in decoded(dataset, study.base[None]).items()
    )
    report.heading(f"How {dataset.target.name} varies with each input")
    caption = (
        f"One input varies, and the rest stay as in a typical test: {', '.join(held)}. Curves are "
        "drawn only where the tests support them. Each dot is a test, moved by what the model puts "
        "down to its other inputs. The model has seen these tests, so new ones will scatter more."
    )
    if len(study.responses) < len(dataset.inputs):
        caption += " Inputs that are derived from the one on the axis, or move with it, follow it."
    if len(responses) < len(study.responses):
        caption += f" These are the {MOST_CURVES} inputs that matter most."
    with report.figure("responses", caption, len(responses)) as panels:
        for axes, (name, response) in zip(panels, responses.items(), strict=True):
            axes.sharey(panels[0])
            plot_response(axes, response, dataset.target.label)
            if name != response.variable.name:
                axes.set_xlabel(wrapped(f"{response.variable.label}, in {name}", 40))
    changes = {
        name: change_text(response, dataset.target.unit) for name, response in responses.items()
    }
    rows = [[name, *change] for name, change in changes.items() if change]
    report.table(["Input", "From … to", "Prediction"], rows)


def add_contour(report: Report, study: Study) -> None:
    if study.contour:
        caption = (
            "The two numbers that matter most, with the rest as in the typical test. Where it is "
            "blank, nothing like that was tested."
        )
        with report.figure("contour", caption) as (axes,):
            plot_contour(axes, study.contour, study.dataset.target.label)


def add_inputs(report: Report, study: Study) -> None:
    if study.inputs and len(study.inputs.names) > 1:
        report.heading(f"Which inputs matter to {study.model_name}")
        add_sensitivity(report, "inputs", study.inputs, study.dataset.target, study.shapley)


def add_equation(report: Report, study: Study) -> None:
    dataset, equation = study.dataset, study.equation
    scores, unit = equation.scores, dataset.target.unit
    report.heading("A short equation")
    if scores.r2 <= 0:
        report.paragraph("None was found that beats the mean on unseen rows.")
        return
    report.paragraph(
        f"On the same unseen rows its RMSE is {amount(scores.rmse, unit)} (R² "
        f"{r2_text(scores.r2)}), against {amount(study.accuracy.scores.rmse, unit)} for "
        f"{study.model_name}. For that score its terms were chosen afresh in each fold. It gives "
        f"{dataset.target.label}, and holds only within the ranges below."
    )
    report.code(repr(equation))
    # A level gets a cell of 1 or 0, since a spreadsheet would turn a typed "1:3" into a time.
    cells = {column: f"B{row}" for row, column in enumerate(equation.model.columns_, start=1)}
    tested, rows = study.predictor.tested_ranges(), []
    for column, cell in cells.items():
        variable = column_owners(dataset.inputs)[column]
        what = bare_name(variable, dataset.inputs)
        if variable.levels:
            what = f"1 if {dataset.column_names[column]}, otherwise 0"
        rows.append([cell, what, variable.unit, tested[variable]])
    caption = (
        "For a spreadsheet, fill these cells and paste the formula below. It is written with "
        "decimal points and English function names."
    )
    report.table(["Cell", "Holds", "Unit", "Tested"], rows, caption)
    report.code("=" + equation.model.text([cells.get(k, "") for k in range(dataset.X.shape[1])]))
