"""The keys for roads, permafrost and thaw; and those that are not known."""

import csv
import re

import numpy as np
import pytest

from scratch.data.cases import example_cases, fit_alpha, fit_freezing_curve, read_case
from scratch.numerics.checks import InputError
from scratch.soil import Air, Head, Inert, Soil

TOP = "temperature_C = -6"
KONRAD = "segregation_potential_mm2_per_s_K = 0.002\npressure_sensitivity_per_MPa = 8"
INDICES = "compression_index = 0.3\nswelling_index = 0.05"
GRAVEL = """[[layer]]
kind = "Inert"
thickness_m = 0.5
thawed_conductivity_W_per_m_K = 1.8
frozen_conductivity_W_per_m_K = 2.2
thawed_capacity_MJ_per_m3_K = 2
frozen_capacity_MJ_per_m3_K = 1.5
water_content = 0.125
[[layer]]"""


def test_each_soil_key_reaches_its_argument_in_si(read):
    more = "\npreconsolidation_kPa = 80\npermeability_index = 0.4\nexcess_ice = 0.2"
    more += "\nfreezing_scale_K = 0.05"
    case = read("beta = -20", KONRAD, "modulus_MPa = 3", f"{INDICES}{more}\nspecific_gravity = 2.7")
    expected = Soil(
        *(1e-9, 2, 0.6, -5),
        segregation_potential=2e-9,
        pressure_sensitivity=8e-6,
        compression_index=0.3,
        swelling_index=0.05,
        preconsolidation=80e3,
        permeability_index=0.4,
        excess_ice=0.2,
        freezing_scale=0.05,
        specific_gravity=2.7,
    )
    assert vars(case.columns[0].layers[0].soil) == pytest.approx(vars(expected), abs=0)


def test_an_inert_layer_and_a_water_table(read):
    (column,) = read("[[layer]]", f"water_table_depth_mm = 520\n{GRAVEL}").columns
    assert column.layers[0].soil == Inert(1.8, 2.2, 2e6, 1.5e6, 0.125)
    assert column.water_conditions[1] == Head(pytest.approx(0.06))


@pytest.mark.parametrize(
    ("keys", "air"),
    [
        ("", Air(-6)),
        ("n_freezing = 0.7\nn_thawing = 1.5", Air(-6, n_freezing=0.7, n_thawing=1.5)),
        ("heat_transfer_W_per_m2_K = 12", Air(-6, heat_transfer=12)),
        (
            "snow_depth_mm = 250\nsnow_conductivity_W_per_m_K = 0.2",
            Air(-6, snow_depth=0.25, snow_conductivity=0.2),
        ),
    ],
)
def test_the_air_over_the_ground(read, keys, air):
    assert read(TOP, f"air_{TOP}\n{keys}").columns[0].top_temperature == air


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("beta = -20", f"beta = -20\n{KONRAD}", "beta and segregation_potential_mm2_per_s_K clash"),
        ("beta = -20", KONRAD.splitlines()[0], "needs pressure_sensitivity_per_MPa"),
        ("beta = -20", KONRAD.replace("8", "0"), "pressure_sensitivity_per_MPa = 0 is impossible"),
        ("beta = -20", KONRAD.replace("0.002", "2"), "mm2_per_s_K = 2 is impossible"),
        ("MPa = 3", f"MPa = 3\n{INDICES}", "modulus_MPa and compression_index clash"),
        ("MPa = 3", "MPa = 3\npreconsolidation_kPa = 9", "needs compression_index"),
        ("modulus_MPa = 3", INDICES.replace("0.05", "0.5"), "swelling_index = 0.5 is impossible"),
        ("alpha", "excess_ice = 30\nalpha", "excess_ice = 30 is impossible"),
        ("alpha", "water_content = 0.3\nalpha", 'It belongs in a [[layer]] with kind = "inert"'),
        ("alpha", 'kind = "gravel"\nalpha', "unknown value of kind 'gravel'"),
        ("[[layer]]", GRAVEL.replace("Inert", "innert"), "Did you mean inert?"),
        ("[[layer]]", GRAVEL.replace("0.125", "12"), "layer 1: water_content = 12 is impossible"),
        ("[[layer]]", GRAVEL.replace("water_content", "beta"), "belongs in a [[layer]] of soil"),
        (TOP, f"{TOP}\nair_{TOP}", "temperature_C and air_temperature_C clash"),
        (TOP, f"{TOP}\nsnow_depth_m = 1", "snow_depth_m needs air_temperature_C"),
        (TOP, f"air_{TOP}\nn_freezing = 1", "n_freezing needs n_thawing"),
        (TOP, f"air_{TOP}\nn_freezing = 1\nn_thawing = 1\nsnow_depth_m = 1", "count them twice"),
        ("temperature_C = 2", "air_temperature_C = 2", "It belongs under [top]"),
    ],
)
def test_keys_that_do_not_go_together_are_named(read, old, new, message):
    with pytest.raises(InputError, match=re.escape(message)):
        read(old, new)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (TOP, "ground_temperature_C = -6"),
        (TOP, "wind_temperature_C = -6"),
        ("solid_conductivity", "thermal_conductivity"),
        ("solid_conductivity", "soil_conductivity"),
        ("modulus_MPa", "youngs_modulus_MPa"),
        ("hydraulic_conductivity", "frozen_hydraulic_conductivity"),
        ("porosity", "permeability"),
        ("beta", "compressibility_index"),
        ("beta", "recompression_index"),
        ("surcharge_kPa", "pressure_kPa"),
        ('water = "sealed"', 'water = "undrained"'),
        ('water = "sealed"', 'water = "unsealed"'),
    ],
)
def test_another_quantity_is_never_offered_for_an_unknown_one(read, old, new):
    with pytest.raises(InputError, match="unknown") as refusal:
        read(old, new)
    assert "Did you mean" not in str(refusal.value)


@pytest.mark.parametrize(
    ("old", "new", "advice"),
    [
        (TOP, "air_temperture_C = -6", "Did you mean air_temperature_C?"),
        (TOP, "temperature_F = 21", "temperature_C? The unit is not the same"),
        ("_m_per_s", "_cm_per_s", "hydraulic_conductivity_m_per_s? The unit is not the same"),
        ("modulus_MPa", "modulus_kPa", "modulus_MPa? The unit is not the same"),
    ],
)
def test_a_slip_is_mended_and_another_unit_is_pointed_out(read, old, new, advice):
    with pytest.raises(InputError, match=re.escape(advice)):
        read(old, new)


@pytest.mark.parametrize("alpha", [-0.3, -2.0, -40.0])
def test_alpha_is_recovered_from_its_curve_in_any_unit(alpha):
    T = np.array([1, 0, -0.05, -0.2, -1, -3, -10])
    share = (1 - np.minimum(T, 0)) ** alpha
    for thawed in 0.31, 31:
        assert fit_alpha(T, thawed * share, thawed) == pytest.approx((alpha, 0), 3e-3, 1e-3)


def test_a_layer_takes_its_alpha_from_a_curve_and_says_so(read):
    curve = "{ temperature_C = [-1, -3, -7], values = [16, 8, 4], thawed = 32 }"
    case = read("alpha = -5", f"unfrozen_water = {curve}")
    assert case.columns[0].layers[0].soil.alpha == pytest.approx(-1, rel=3e-3)
    assert "alpha = -1 and freezing_scale_K = 1," in case.remarks[0]


@pytest.mark.parametrize(("a", "b"), [(0.07, -0.19), (0.001, -0.9), (0.018, -0.109)])
def test_a_power_law_gives_both_values(a, b):
    T = np.array([-0.5, -1, -3, -10])
    alpha, scale, rmse = fit_freezing_curve(T, a * (-T) ** b, 0.39)
    assert alpha == pytest.approx(b, rel=0.02) and rmse < 1e-4
    assert 0.39 * scale**-alpha == pytest.approx(a, rel=0.02)


@pytest.mark.parametrize(
    ("points", "given", "scale"),
    [(3, "", 0.1), (2, "", 1), (3, "freezing_scale_K = 0.5", 0.5)],
    ids=["three points fit it", "two do not", "a given one is kept"],
)
def test_when_a_layers_freezing_scale_is_fitted(read, points, given, scale):
    T, water = [-0.3, -1.5, -6.3][:points], [16, 8, 4][:points]
    curve = f"unfrozen_water = {{ temperature_C = {T}, values = {water}, thawed = 32 }}\n{given}"
    soil = read("alpha = -5", curve).columns[0].layers[0].soil
    assert soil.freezing_scale == pytest.approx(scale, rel=0.01)


def test_the_key_that_an_ambiguous_part_of_a_wave_suggests_is_taken(read):
    wave = "temperature_C = { mean = -6, amplitude = 2, period_h = 5, peak_h = 0 }"
    sweep = '[sweep]\nvary = {{ "{}" = [-7, -5] }}\n[top]'.format
    with pytest.raises(InputError, match="Write") as refusal:
        read(TOP, wave, "[top]", sweep("temperature_C.mean"))
    (hint,) = re.findall('"(.*?)"', str(refusal.value))
    assert list(read(TOP, wave, "[top]", sweep(hint)).sweep.ranges) == ["top.temperature_C.mean"]


@pytest.mark.parametrize(
    ("T", "unfrozen", "message"),
    [
        ([1, 3, 7], [0.2, 0.1, 0.05], "below 0 °C"),
        ([-1, -3], [0.0, 0.0], "does not fix alpha"),
        ([-1, -3], [0.3, 0.3], "does not fix alpha"),
        ([-1, -3], [16, 8], "in one unit"),
    ],
)
def test_a_curve_that_cannot_give_alpha_is_refused(T, unfrozen, message):
    with pytest.raises(InputError, match=message):
        fit_alpha(T, unfrozen, 0.3)


def test_the_bundled_site_holds_the_published_record(data_folder):
    path = data_folder / "permafrost_site" / "two_years.csv"
    with path.open(encoding="utf-8") as file:
        day, air, snow, *sensors = np.array(list(csv.reader(file))[1:], float).T
    (setup,) = read_case(example_cases()["permafrost-site"]).setups
    top = setup.column.top_temperature
    np.testing.assert_array_equal(top.temperature.points, 86400 * day)
    np.testing.assert_allclose([top.temperature.values, top.snow_depth.values], [air, snow])
    np.testing.assert_array_equal([curve.values for curve in setup.curves], sensors)
    water, a, b = np.loadtxt(path.with_name("layers.csv"), delimiter=",", skiprows=1).T[:3]
    curves = [(layer.soil.alpha, layer.soil.freezing_scale) for layer in setup.column.layers]
    np.testing.assert_allclose(np.transpose(curves), [b, (water / a) ** (1 / b)], rtol=1e-3)
