"""Products, as the official files give them."""

import re
from dataclasses import dataclass
from random import Random
from typing import Any, Self

_PRICE_IF_NONE = 100.0


@dataclass(frozen=True, kw_only=True)
class Product:
    asin: str
    name: str
    description: str
    bullets: list[str]
    prices: list[float]
    """One, or the two ends of a range."""
    options: dict[str, list[str]]
    query: str
    category_path: str
    attributes: list[str]
    """For the reward. No page shows them."""

    @classmethod
    def from_row(cls, row: dict[str, Any], attributes: list[str]) -> Self:
        bullets = row["small_description"]
        prices = [float(re.sub(r"[^\d.]", "", part)) for part in (row.get("pricing") or "").split("$")[1:]]
        return cls(
            asin=row["asin"],
            name=row["name"],
            description=row["full_description"] or "",
            bullets=bullets if isinstance(bullets, list) else [bullets or ""],
            prices=prices[:2] or [_PRICE_IF_NONE],
            options={
                name.lower(): [choice["value"].strip().replace("/", " | ").lower() for choice in choices]
                for name, choices in (row["customization_options"] or {}).items()
                if choices is not None
            },
            query=row["query"].lower().strip(),
            category_path=row["product_category"],
            attributes=attributes,
        )

    @property
    def price(self) -> float:
        """What it costs at the till. Within a range, upstream draws it afresh at each start."""
        return Random(self.asin).uniform(self.prices[0], self.prices[-1])

    @property
    def price_tag(self) -> str:
        return " to ".join(f"${price}" for price in self.prices)

    @property
    def searchable(self) -> str:
        options = ", and ".join(f"{name}: {', '.join(values)}" for name, values in self.options.items())
        return " ".join([self.name, self.description, *self.bullets[:1], options])
