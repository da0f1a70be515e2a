"""Frost heave in a column of saturated soil: heat, water and stress, fully coupled."""

from scratch.soil.boundaries import Air, Drain, Head, HeatFlux, WaterFlux
from scratch.soil.column import Column
from scratch.soil.design import konrad_design_heave
from scratch.soil.layers import Inert, Layer, Soil
from scratch.soil.materials import Laws
from scratch.soil.results import ColumnFailure, FinalLens, Lens, Run
from scratch.soil.schedules import Table
from scratch.soil.simulation import simulate, simulate_many

__all__ = [
    "Air",
    "Column",
    "ColumnFailure",
    "Drain",
    "FinalLens",
    "Head",
    "HeatFlux",
    "Inert",
    "Laws",
    "Layer",
    "Lens",
    "Run",
    "Soil",
    "Table",
    "WaterFlux",
    "konrad_design_heave",
    "simulate",
    "simulate_many",
]
