"""Whether an edge is new or excused. This decides which edge of a chain or cycle gets the blame."""

from enum import IntEnum


class EdgeStatus(IntEnum):
    """The status of an edge under one rule. Where several apply, the greatest counts."""

    OLD = 0  # The reference has it too, or there is no reference.
    NEW = 1  # The reference lacks it.
    BASELINED = 2  # The baseline accepts it. From here on, an edge is called excused.
    COMMENTED = 3  # An ignore comment covers each of its imports.


# Loops over every edge use these names, as looking up a member on an enum is several times slower.
OLD, NEW, BASELINED, COMMENTED = EdgeStatus
