"""What the shopper wants."""

from dataclasses import dataclass
from random import Random
from typing import Any

from repl_plan.envs.webshop.products import Product

_NO_PRICE_LIMIT = 1_000_000.0


@dataclass(frozen=True, kw_only=True)
class Goal:
    """What the shopper is asked to buy."""

    text: str
    product: Product
    attributes: list[str]
    options: list[str] | dict[str, str]
    """A person's goal lists values; a synthetic one names their groups too."""
    price_limit: float


def human_goal(product: Product, row: dict[str, Any]) -> Goal:
    text = row["instruction"].strip(".")
    return _with_price_limit(text, product, row["instruction_attributes"], row["instruction_options"], Random(text))


def synthetic_goal(product: Product, row: dict[str, Any], random: Random) -> Goal:
    """Upstream has one for each combination of options, so that a few products make up most of them. We draw one."""
    options = {name: random.choice(values) for name, values in sorted(product.options.items()) if values}
    wanted = ", and ".join(f"{name}: {value}" for name, value in options.items())
    text = row["instruction"] + (f" with {wanted}" if wanted else "")
    return _with_price_limit(text, product, row["instruction_attributes"], options, random)


def _with_price_limit(
    text: str, product: Product, attributes: list[str], options: list[str] | dict[str, str], random: Random
) -> Goal:
    above = [float(limit) for limit in range(10, 1000, 10) if limit > product.price][:4]
    limit = max(random.sample(above, 2)) if len(above) >= 2 else _NO_PRICE_LIMIT
    text += f", and price lower than {limit:.2f} dollars" if limit != _NO_PRICE_LIMIT else ""
    return Goal(text=text, product=product, attributes=attributes, options=options, price_limit=limit)
