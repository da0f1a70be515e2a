"""The finite-volume grid and its initial condition. It is Lagrangian: fixed to the grains."""

from dataclasses import dataclass

import numpy as np

from scratch.numerics.arrays import Array, Mask
from scratch.numerics.checks import InputError
from scratch.soil.batch import Batch
from scratch.soil.boundaries import WaterFlux
from scratch.soil.column import Column
from scratch.soil.materials import GRAVITY, Laws
from scratch.soil.meshing import place_faces
from scratch.soil.schedules import value_at
from scratch.soil.skeleton import Skeleton, YieldingSkeleton, decades_of

RIGID = 1e10  # Pa, the modulus of an inert layer
SEALED = 1e-25  # m/s, a conductivity that stands for zero


@dataclass(eq=False)
class KonradCells(Batch):
    """The cells whose frozen conductivity follows `konrad_resistivity`, and its values there."""

    marked: Mask
    fringe: Array  # m/s
    steepness: Array  # 1/K


@dataclass(eq=False)
class InertCells(Batch):
    """The bulk properties of the cells that are not soil. Pairs are (thawed, frozen)."""

    conductivity: Array  # (2, n_cells, n_columns), W/m/K
    capacity: Array  # (2, n_cells, n_columns), J/K for each m³ of solids
    latent_heat: Array  # J for each m³ of solids

    def heat(self, temperature: Array, saturation: Array) -> Array:
        """Return the heat (J) for each m³ of solids, when a share `saturation` is frozen."""
        thawed, frozen = self.capacity
        capacity = thawed + saturation * (frozen - thawed)
        return np.asarray(capacity * temperature - self.latent_heat * saturation)

    def thermal_conductivity(self, saturation: Array) -> Array:
        """Return the geometric mean of the thawed and the frozen value."""
        thawed, frozen = self.conductivity
        return np.asarray(thawed * np.exp(saturation * np.log(frozen / thawed)))


@dataclass(eq=False)
class Grid(Batch):
    """What the cells are like. Arrays are (n_cells, n_columns), top cell first, unless stated.

    A law that no layer uses is None, and costs nothing.
    """

    laws: Laws
    face_depth: Array  # (n_cells + 1, n_columns), m, at the start
    water_level: Array  # (n_columns,), m above the base, at the start
    solids: Array  # m of grains in each cell: its thickness is solids (1 + e)
    initial: Array  # (2, n_cells, n_columns): temperature and void ratio
    overburden: Array  # Pa of effective stress at rest, without the surcharge
    skeleton: Skeleton
    hydraulic_conductivity: Array  # at `drained_void_ratio`
    drained_void_ratio: Array
    solid_conductivity: Array
    alpha: Array
    beta: Array
    is_soil: Mask
    too_coarse: Mask  # to freeze under the paper's law
    expels_water: Mask  # as it freezes, which the model cannot follow
    freezing_scale: Array | None
    permeability_index: Array | None
    konrad: KonradCells | None
    inert: InertCells | None


class _Cells:
    """Looks up the values of each cell's layer."""

    def __init__(self, column: Column, depth: Array) -> None:
        self.soils = [layer.soil for layer in column.layers]
        self.layer = column.interfaces[1:].searchsorted(depth)

    def __call__(self, name: str, otherwise: Array | float = np.nan) -> Array:
        """Return each cell's value, (n_cells, 1): its layer's, or `otherwise` if it has none."""
        values = np.array([getattr(soil, name, None) for soil in self.soils], float)[self.layer]
        return np.where(np.isnan(values), otherwise, values)

    def have(self, name: str) -> Mask:
        return ~np.isnan(self(name))

    def refuse(self, wrong: Mask, message: str) -> None:
        if wrong.any():
            raise InputError(f"Layer {self.layer[wrong][0] + 1} {message}.")


def build_grid(column: Column, duration: float, cells: int) -> Grid:
    """Return the grid of one column, at rest under its own weight and its first surcharge."""
    faces = place_faces(column, duration, cells)[:, None]
    depth = (faces[:-1] + faces[1:]) / 2
    given = _Cells(column, depth)
    temperature = np.array([[value_at(column.initial_temperature, z)] for z in depth.flat], float)
    water, excess_ice = given("water_content", 0), given("excess_ice", 0)
    e0 = given("void_ratio", water / (1 - water))
    given.refuse(
        (excess_ice > 0) & (temperature > 0),
        "has excess_ice, but starts above 0 °C. Make its frozen part a layer of its own",
    )

    # Where there are lenses, the soil between them carries no stress, and has swollen. How far
    # depends on the weight of the grains above, which depends on it in turn: so iterate.
    void_ratio = e0
    for _ in range(30 if excess_ice.any() else 1):
        solids = np.diff(faces, axis=0) / (1 + void_ratio)
        overburden = _overburden(column, given, solids, e0)
        skeleton = _skeleton(column, given, e0, value_at(column.surcharge, 0.0) + overburden)
        given.refuse((excess_ice > 0) & np.isinf(skeleton.opening), "has excess_ice. Allow lenses")
        void_ratio = np.where(excess_ice > 0, (1 + skeleton.opening) / (1 - excess_ice) - 1, e0)

    k0 = np.maximum(given("hydraulic_conductivity"), SEALED)
    has_index = given.have("permeability_index").any()
    scale = given("freezing_scale")
    has_outlet = not isinstance(column.water_conditions[1], WaterFlux)
    return Grid(
        laws=column.laws,
        face_depth=faces,
        water_level=np.array([column.water_level]),
        solids=np.diff(faces, axis=0) / (1 + void_ratio),
        initial=np.array([temperature, void_ratio]),
        overburden=overburden,
        skeleton=skeleton,
        hydraulic_conductivity=k0,
        drained_void_ratio=e0,
        solid_conductivity=given("solid_conductivity", 1),
        alpha=given("alpha"),
        freezing_scale=scale if (scale != 1).any() else None,
        beta=given("beta", 0),
        is_soil=given.have("void_ratio"),
        too_coarse=given.have("beta") & (k0 > 1e-6),
        expels_water=(given("segregation_potential") < 1e-10) & (k0 >= 1e-7) & has_outlet,
        permeability_index=given("permeability_index", np.inf) if has_index else None,
        konrad=_konrad(column.laws, given),
        inert=_inert(column.laws, given, e0),
    )


def _overburden(column: Column, given: _Cells, solids: Array, e0: Array) -> Array:
    """Return the buoyant weight above each centre, plus the suction at the surface (Pa)."""
    water, grains = column.laws.water_density, column.laws.solid_density
    buoyant = np.where(
        given.have("density"),
        (given("density") - water) * (1 + e0),
        given("specific_gravity", grains / water) * water - water,
    )
    weight = GRAVITY * solids * buoyant
    suction = GRAVITY * water * (column.height - column.water_level)
    return np.asarray(np.cumsum(weight, axis=0) - weight / 2 + suction)


def _skeleton(column: Column, given: _Cells, e0: Array, stress: Array) -> Skeleton:
    """Return the skeleton that has void ratio `e0` under the effective `stress` (Pa)."""
    given.refuse(
        given.have("void_ratio") & (stress < 0),
        "would float: what lies on it is lighter than water. Lower the water table, or add load",
    )
    stiffness = given("modulus", RIGID) / (1 + e0)
    large_change = np.minimum(1, 1e6 / stiffness)  # worth at most 1 MPa
    unloaded = e0 + stress / stiffness
    opening = np.where(given.have("modulus") & column.lenses, unloaded, np.inf)
    if not (yields := given.have("compression_index")).any():
        return Skeleton(stiffness, large_change, unloaded, opening)

    compression, swelling = given("compression_index", 1), given("swelling_index", 0.5)
    now = decades_of(np.abs(stress))
    greatest = np.maximum(now, decades_of(given("preconsolidation", 0)))
    swollen = e0 + swelling * now
    return YieldingSkeleton(
        stiffness=stiffness,
        large_change=np.where(yields, 10 * swelling, large_change),
        unloaded=np.where(yields, swollen + (compression - swelling) * greatest, unloaded),
        opening=np.where(yields, swollen, opening),
        yields=yields,
        compression_index=compression,
        swelling_index=swelling,
    )


def _konrad(laws: Laws, given: _Cells) -> KonradCells | None:
    """An inert layer counts as one with no segregation potential: once frozen, it is sealed."""
    head_per_kelvin = laws.ice_pressure / (laws.water_density * GRAVITY)
    cells = KonradCells(
        ~given.have("beta"),
        fringe=np.maximum(given("segregation_potential", 0) / head_per_kelvin, SEALED),
        steepness=given("pressure_sensitivity", 0) * laws.ice_pressure,
    )
    return cells if cells.marked.any() else None


def _inert(laws: Laws, given: _Cells, e0: Array) -> InertCells | None:
    cells = InertCells(
        conductivity=np.array([given("thawed_conductivity", 1), given("frozen_conductivity", 1)]),
        capacity=np.array([given("thawed_capacity", 1), given("frozen_capacity", 1)]) * (1 + e0),
        latent_heat=laws.latent_heat * laws.water_density * e0,
    )
    return cells if given.have("density").any() else None
