"""A million rows stay in the kernel. The model sees a short preview."""

import pandas as pd

import repl_plan

readings = pd.DataFrame({"second": range(1_000_000)}).assign(volts=lambda table: table.second % 240)

result = repl_plan.solve("How many readings are above 229 volts?", inputs={"readings": readings})
print(result.error or result.answer)
print(f"The prompts took {result.prompt_tokens} tokens.")
