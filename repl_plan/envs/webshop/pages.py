"""The shop's pages, in the bracket format of the ReAct paper. Each knows where its buttons lead."""

from __future__ import annotations

from dataclasses import dataclass, field, replace

from repl_plan.envs.webshop.products import Product


@dataclass(frozen=True)
class HomePage:
    instruction: str

    def text(self) -> str:
        return f"WebShop\nInstruction:\n{self.instruction}\n[Search]"

    def links(self) -> dict[str, Page]:
        return {}


@dataclass(frozen=True)
class ResultsPage:
    home: HomePage
    hits: list[Product]
    page_size: int
    paging: bool
    number: int = 1

    def text(self) -> str:
        lines = ["[Back to Search]", f"Page {self.number} (Total results: {len(self.hits)})"]
        lines += [f"[{label}]" for label in self._turns()]
        return "\n".join([*lines, *(f"[{each.asin}]\n{each.name}\n{each.price_tag}" for each in self._shown())])

    def links(self) -> dict[str, Page]:
        return {
            "Back to Search": self.home,
            **self._turns(),
            **{each.asin: ItemPage(self, each) for each in self._shown()},
        }

    def _shown(self) -> list[Product]:
        return self.hits[(self.number - 1) * self.page_size : self.number * self.page_size]

    def _turns(self) -> dict[str, Page]:
        numbers = {"< Prev": self.number - 1, "Next >": self.number + 1} if self.paging else {}
        return {label: replace(self, number=number) for label, number in numbers.items() if number}


@dataclass(frozen=True)
class ItemPage:
    results: ResultsPage
    product: Product
    chosen: dict[str, str] = field(default_factory=dict)

    def text(self) -> str:
        product = self.product
        options = [
            f"{name} " + "".join(f"[[{value}]]" if self.chosen.get(name) == value else f"[{value}]" for value in values)
            for name, values in product.options.items()
        ]
        facts = [product.name, f"Price: {product.price_tag}", "Rating: N.A."]
        buttons = ["[Description]", "[Features]", "[Reviews]", "[Buy Now]"]
        return "\n".join(["[Back to Search]", "[< Prev]", *options, *facts, *buttons])

    def links(self) -> dict[str, Page]:
        choices = {
            value: replace(self, chosen=self.chosen | {name: value})
            for name, values in self.product.options.items()
            for value in values
        }
        return {
            **choices,
            "Back to Search": self.results.home,
            "< Prev": self.results,
            "Description": DetailsPage(self, self.product.description),
            "Features": DetailsPage(self, "\n".join(self.product.bullets)),
            "Reviews": DetailsPage(self, ""),
            "Buy Now": ReceiptPage(self),
        }


@dataclass(frozen=True)
class DetailsPage:
    item: ItemPage
    body: str

    def text(self) -> str:
        return f"[Back to Search]\n[< Prev]\n{self.body}".rstrip()

    def links(self) -> dict[str, Page]:
        return {"Back to Search": self.item.results.home, "< Prev": self.item}


@dataclass(frozen=True)
class ReceiptPage:
    item: ItemPage


Page = HomePage | ResultsPage | ItemPage | DetailsPage | ReceiptPage
