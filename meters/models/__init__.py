from meters.models.health import Checkup, Health
from meters.models.meter import CancelledLink, Erasure, Invitation, Meter, Occupancy, WrongCode
from meters.models.readings import Bill, CircuitDay, Import, MeterDay, Repeat
from meters.models.uploads import SavedMapping, TypedEntry, Upload

__all__ = [
    "Bill",
    "CancelledLink",
    "Checkup",
    "CircuitDay",
    "Erasure",
    "Health",
    "Import",
    "Invitation",
    "Meter",
    "MeterDay",
    "Occupancy",
    "Repeat",
    "SavedMapping",
    "TypedEntry",
    "Upload",
    "WrongCode",
]
