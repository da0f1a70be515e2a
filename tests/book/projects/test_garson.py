import numpy as np

from scratch.studies.heave.published import GARSON_SHARES, INPUT_WEIGHTS, OUTPUT_WEIGHTS
from tests.book.checks import expect

MISTAKES = [
    ("np.abs(input_weights)", "input_weights"),
    ("np.abs(output_weights)", "output_weights"),
    ("sizes / np.where(incoming > 0, incoming, 1)", "sizes"),
    ("np.where(incoming > 0, incoming, 1)", "incoming"),
    ("earned / earned.sum()", "earned"),
    ("input_weights @ output_weights", "np.abs(input_weights) @ output_weights"),
    ("sizes.sum(axis=0)", "sizes.sum()"),
    ("sizes.sum(axis=0)", "input_weights.sum(axis=0)"),
    ("sizes.sum(axis=0)", "sizes.sum(axis=1, keepdims=True)"),
]


def weights(first, second):
    return {"input_weights": np.array(first, float), "output_weights": np.array(second, float)}


def test_garson(project):
    """garson, by hand"""
    hint = "A unit is a column (sum axis 0). The inputs get 0.5 and 1.5 of its 2, over the total."
    expect(project.garson, weights([[1], [3]], [2]), np.array([0.25, 0.75]), hint=hint)
    hint = "Share out each unit's output weight separately: 1 and 3, and then 1 and 1."
    expect(project.garson, weights([[1, 5], [3, 5]], [4, 2]), np.array([1, 2]) / 3, hint=hint)
    hint = "Take the absolute value of every weight, in both layers, before you add any up."
    expect(project.garson, weights([[-1, 5], [3, -5]], [4, -2]), np.array([1, 2]) / 3, hint=hint)


def test_dead_unit(project):
    """garson, with a unit that no input feeds"""
    hint = "Such a unit gives nothing to any input. Divide its zeros by 1, not by their sum."
    with np.errstate(all="ignore"):
        expect(project.garson, weights([[1, 0], [3, 0]], [2, 9]), np.array([0.25, 0.75]), hint=hint)


def test_table_6(project):
    """garson gives the heave paper's Table 6"""
    inputs = weights(INPUT_WEIGHTS, OUTPUT_WEIGHTS)
    hint = "Rows are inputs and columns are hidden units, so a unit's total runs down axis 0."
    expect(project.garson, inputs, np.array(GARSON_SHARES), hint=hint, atol=5e-5)


def test_olden(project):
    """olden"""
    inputs = weights([[1, 1, 0], [-2, 0, 1]], [5, -5, 1])
    hint = "Multiply the two weights of each path, keep the signs, and add. Do not divide."
    expect(project.olden, inputs, np.array([0.0, -9]), hint=hint)
