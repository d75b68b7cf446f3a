"""The kinds of random program, and which one a seed gets."""
import random
from collections.abc import Callable
from typing import NamedTuple

import alias_types
import arithmetic
import arrays
import borders
import carried_distances
import constants
import containers
import control
import float_exceptions
import fused_pairs
import inner_loops
import leftovers
import outer_rounds
import overwrites
import products
import records
import rounding_modes
import rows
import spellings
import storage
import struct_copies
import tensors
import words


class Kind(NamedTuple):
    generate: Callable[[random.Random, str, str], list[str]]
    needs: tuple[str, ...] = ()  # Flags for every build, the reference too.
    forbids: tuple[str, ...] = ()  # Flags that would void the comparison.
    c_only: bool = False
    seldom_scheduled: bool = False  # Clauses turn off most of what it is for.
    like_plain_gcc: bool = False  # The reference is the same build without the plugin, and not one at -O0.


BROAD = {"arithmetic": Kind(arithmetic.generate), "arrays": Kind(arrays.generate), "control": Kind(control.generate),
         "spellings": Kind(spellings.generate, seldom_scheduled=True), "tensors": Kind(tensors.generate, seldom_scheduled=True),
         "borders": Kind(borders.generate, seldom_scheduled=True), "storage": Kind(storage.generate, seldom_scheduled=True),
         "inner_loops": Kind(inner_loops.generate, needs=("-ffp-contract=off",), seldom_scheduled=True)}
NARROW = {
    "struct_copies": Kind(struct_copies.generate),
    "alias_types": Kind(alias_types.generate, c_only=True),
    "carried_distances": Kind(carried_distances.generate, needs=("-fopenmp-simd",)),
    "fused_pairs": Kind(fused_pairs.generate, needs=("-ffp-contract=off",)),
    "float_exceptions": Kind(float_exceptions.generate, forbids=("-fno-trapping-math",)),
    "rounding_modes": Kind(rounding_modes.generate, needs=("-frounding-math",)),
    "containers": Kind(containers.generate, seldom_scheduled=True),
    "outer_rounds": Kind(outer_rounds.generate),
    "overwrites": Kind(overwrites.generate, seldom_scheduled=True),
    "rows": Kind(rows.generate, needs=("-fopenmp-simd",), seldom_scheduled=True),
    "records": Kind(records.generate, seldom_scheduled=True),
    "words": Kind(words.generate, seldom_scheduled=True),
    "leftovers": Kind(leftovers.generate, seldom_scheduled=True),
    "constants": Kind(constants.generate, seldom_scheduled=True),
    "products": Kind(products.generate, needs=("-ffp-contract=fast",), seldom_scheduled=True, like_plain_gcc=True),
}
KINDS = BROAD | NARROW


def kind_of(seed: int, rng: random.Random) -> str:
    """Two seeds in five go to the narrow kinds in turn, so that even a short run has them all."""
    broad = rng.choice(list(BROAD))
    turn, phase = divmod(2 * seed, 5)
    return list(NARROW)[turn % len(NARROW)] if phase < 2 else broad
