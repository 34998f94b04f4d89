"""What a class needs to survive being pickled by value."""

import copyreg
import dataclasses


def keep_sentinels() -> None:
    """Or a dataclass comes back with a copy of `MISSING`, and seems to have a default for every field."""
    copyreg.pickle(type(dataclasses.MISSING), lambda _: (getattr, (dataclasses, "MISSING")))
