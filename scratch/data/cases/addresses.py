"""Find and change one value of a case file. Variants, calibration and sweeps all do it this way.

An address is a key (`beta`), with its place in front if several have it (`silt.beta`,
`layer 2.beta`, `top.temperature_C`), and with a part behind for a wave (`temperature_C.mean`).
"""

from copy import deepcopy
from dataclasses import dataclass
from typing import Any

from scratch.data.cases.format import BASE, GENERAL, MEASURED, TOP, layer_keys
from scratch.data.cases.keys import Known, bounded, spellings, unknown
from scratch.data.cases.series import WAVE
from scratch.numerics.checks import InputError

Entries = dict[str, Any]  # as `tomllib` gives them, with "layer" a list and the others tables


@dataclass(frozen=True, eq=False)
class Slot:
    """Where an address points: a `key` that a `table` may hold, and perhaps a `part` of a wave."""

    place: str
    table: Entries
    known: Known
    key: str
    part: str

    @property
    def written(self) -> str | None:
        """The key that gives this value now, which may be in another unit, or None."""
        names = spellings(self.known) | {"porosity": "void_ratio"}
        return next((key for key in self.table if names.get(key) == names[self.key]), None)

    def number(self) -> float:
        """Return the value that is there, in the unit of `key`."""
        if not (written := self.written):
            raise InputError(f"{self.key} is not in the case. Add it, with a value to start from.")
        value = self.table[written]
        if self.part and isinstance(value, dict):
            return bounded(f"{written}.{self.part}", value.get(self.part))
        number = bounded(written, value)
        if {written, self.key} == {"porosity", "void_ratio"}:
            return number / (1 - number) if written == "porosity" else number / (1 + number)
        name = spellings(self.known)[self.key]
        worth, wanted = (self.known[name][key.removeprefix(name)] for key in (written, self.key))
        return number * (worth / wanted)

    def put(self, value: object) -> None:
        if not self.part:
            self.table.pop(self.written or self.key, None)
            self.table[self.key] = value
        elif isinstance(wave := self.table.get(self.key), dict) and self.part in wave:
            wave[self.part] = value
        else:
            raise InputError(f"{self.key} has no part {self.part!r} to change.")


def places(entries: Entries) -> list[tuple[list[str], Entries, Known]]:
    """Return each table that an address can reach, after its names. The first names it alone."""
    found: list[tuple[list[str], Entries, Known]] = [([""], entries, GENERAL)]
    found += [(["top"], entries["top"], TOP), (["base"], entries["base"], BASE)]
    for number, layer in enumerate(entries["layer"], 1):
        names = [f"layer {number}", *([str(layer["name"])] if "name" in layer else [])]
        found.append((names, layer, layer_keys(layer)))
    return [*found, (["calibration"], entries.get("calibration", {}), MEASURED)]


def locate(entries: Entries, address: str) -> Slot:
    """Return the one place that `address` can mean. A value that is there wins over a default."""
    slots = []
    choices: dict[str, dict[str, str]] = {}
    for names, table, known in places(entries):
        prefixes = [f"{name}." for name in names if name] + ([] if known is MEASURED else [""])
        for prefix in (prefix for prefix in prefixes if address.startswith(prefix)):
            key, _, part = address.removeprefix(prefix).partition(".")
            if key in spellings(known):
                slots.append(Slot(names[0], table, known, key, part))
            choices[prefix] = choices.get(prefix, {}) | spellings(known)
    slots = [slot for slot in slots if slot.written] or slots
    if len(slots) > 1:
        # Offer only what would be taken: a part of a wave, where there is such a wave.
        waves = [slot for slot in slots if slot.part and isinstance(slot.table.get(slot.key), dict)]
        names = [".".join(filter(None, [s.place, s.key, s.part])) for s in (waves or slots)[:5]]
        options = " or ".join(f'"{name}"' for name in names)
        raise InputError(f"{address} could mean several values. Write {options}.")
    if not slots:
        prefix = max(choices, key=len)
        if "." in address and not prefix:
            names = [name for names, _, _ in places(entries) for name in names if name]
            raise InputError(unknown("place", address.rpartition(".")[0], names))
        raise InputError(unknown("key", address.removeprefix(prefix), list(choices[prefix])))
    return slots[0]


def changed(entries: Entries, values: dict[str, Any]) -> Entries:
    """Return a copy of `entries` with the value at each address replaced or added."""
    entries = deepcopy(entries)
    for address, value in values.items():
        locate(entries, address).put(value)
    return entries


def are_parts(series: Entries) -> bool:
    """Whether a table changes or sweeps some parts of a wave, rather than give a whole series."""
    is_whole = len(series) == len(WAVE) and not isinstance(series.get("mean"), list)
    return len(series) == 1 or (series.keys() <= spellings(WAVE).keys() and not is_whole)


def flattened(entries: Entries, values: Entries) -> dict[str, Any]:
    """TOML reads `silt.beta = 1` as {"silt": {"beta": 1}}. Return it as {"silt.beta": 1}."""
    flat: dict[str, Any] = {}
    for key, value in values.items():
        is_series = any(key.rpartition(".")[2] in spellings(known) for *_, known in places(entries))
        if isinstance(value, dict) and (not is_series or are_parts(value)):
            flat |= flattened(entries, {f"{key}.{inner}": item for inner, item in value.items()})
        else:
            flat[key] = value
    return flat
