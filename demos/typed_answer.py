"""An answer of a given type that must pass a check. A rejected answer goes back to the model with the reason."""

from pydantic import BaseModel

import repl_plan


class Coins(BaseModel):
    twos: int
    fives: int


def makes_23(coins: Coins) -> bool | str:
    total = 2 * coins.twos + 5 * coins.fives
    return total == 23 or f"those coins make {total}, not 23"


result = repl_plan.solve("Pay exactly 23 with coins of 2 and 5.", output_type=Coins, check=makes_23)
print(result.error or repr(result.answer))
