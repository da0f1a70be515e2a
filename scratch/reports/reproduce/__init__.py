"""Both papers' figures, set beside ours: the page, its figures, the JSON and the models."""

from itertools import zip_longest
from pathlib import Path
from textwrap import wrap

from scratch import __version__
from scratch.data import model_bytes
from scratch.reports.output import OutputFolder, json_bytes
from scratch.reports.page import Report
from scratch.reports.reproduce.claims import CALIBRATED, NOT_TESTABLE, VERDICTS, Claim, judge
from scratch.reports.reproduce.heave import heave_report
from scratch.reports.reproduce.strength import strength_report
from scratch.studies.heave import HeavePaper
from scratch.studies.strength import StrengthPaper

COLUMNS = {"Claim": 37, "Paper": 16, "Ours": 28, "Verdict": 13}  # their widths on the console
GLOSS = {CALIBRATED: " (so an input)", NOT_TESTABLE: " without the authors' data"}


def write_papers_report(strength: StrengthPaper, heave: HeavePaper, folder: str | Path) -> Path:
    """Write into `folder` what `scratch reproduce` would, and return the path of the page."""
    return OutputFolder(folder, "reproduce").write(papers_files(strength, heave))


def papers_summary(strength: StrengthPaper, heave: HeavePaper) -> list[str]:
    """Return the lines that the command prints: the tally, and the table of claims."""
    claims, widths = judge(strength, heave), COLUMNS.values()
    lines = [tally(claims), grounds(strength), ""]
    rows = [[each.claim, each.paper, each.ours, each.verdict] for each in claims]
    for row in [list(COLUMNS), ["-" * width for width in widths], *rows]:
        for parts in zip_longest(*map(wrap, row, widths), fillvalue=""):
            lines.append("  ".join(map(str.ljust, parts, widths)).rstrip())
    return lines


def tally(claims: list[Claim]) -> str:
    verdicts = [claim.verdict for claim in claims]
    counts = (f"{verdicts.count(v)} {v}{GLOSS.get(v, '')}" for v in VERDICTS if v in verdicts)
    return f"Of {len(claims)} claims: {', '.join(counts)}."


def grounds(strength: StrengthPaper) -> str:
    table = "a synthetic table" if strength.dataset.synthetic else "your copy of the paper's tests"
    return f"Heave: our solver and an assumed soil. Strength: {table}. Unconfirmed is not refuted."


def papers_files(strength: StrengthPaper, heave: HeavePaper) -> dict[str, bytes]:
    """Return the contents of each file, by name."""
    claims, seed = judge(strength, heave), strength.random_state
    report = Report("Two frozen-soil papers, reproduced")
    report.answer(tally(claims))
    rows = [[each.claim, each.paper, each.ours, each.verdict, each.evidence] for each in claims]
    report.table([*COLUMNS, "Evidence"], rows, grounds(strength))
    report.heading("How each verdict is reached")
    criteria = [[claim.claim, claim.criterion] for claim in claims]
    caption = f"Version {__version__}, seed {seed}. Figure and table numbers are the papers'."
    report.table(["Claim", "What confirms it"], criteria, caption)
    report.include(heave_report(heave))
    report.include(strength_report(strength))
    files = report.files()
    results: dict[str, object] = {"claims": claims, "version": __version__, "seed": seed}
    for name, paper in ("strength", strength), ("heave", heave):
        results[name] = {key: value for key, value in vars(paper).items() if key != "predictor"}
        files[f"{name}-model.npz"] = model_bytes(paper.predictor)
    return files | {"results.json": json_bytes(results)}


__all__ = ["papers_files", "papers_summary", "write_papers_report"]
