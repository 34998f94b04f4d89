"""Tools for tools.sh. Every public function becomes one."""

_PRICES = {"kettle": 24.0, "mug": 4.5, "teapot": 18.0}


def price_of(item: str) -> float:
    """The price of one item, in euros. Items are named in the singular."""
    return _PRICES[item]


async def shipping_to(country: str) -> float:
    """The cost of shipping one order, in euros."""
    return 3.0 if country == "France" else 9.0
