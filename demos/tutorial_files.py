"""Writes the made-up files of docs/tutorial.md into the working folder: `python tutorial_files.py [TICKETS]`."""

import random
import sys

import pandas as pd

COMPLAINTS = [
    "I was charged twice for the {}.",
    "Where is the refund for my {}?",
    "My {} has not arrived.",
    "The courier left the {} in the rain.",
    "Does the {} come in green?",
    "How do I clean the {}?",
]
PRODUCTS = ["kettle", "lamp", "mug", "rug", "toaster"]

chance = random.Random(0)
count = int(sys.argv[1]) if sys.argv[1:] else 1_000
orders = [
    (f"2025-{chance.randint(1, 12):02}", chance.choice(["Graz", "Lyon", "Porto"]), chance.randint(5, 90))
    for _ in range(200)
]
pd.DataFrame(orders, columns=["month", "city", "total"]).to_excel("orders.xlsx", index=False)

# A third of the first week's tickets are still open in the second.
tickets = [
    f"Order {number}: {chance.choice(COMPLAINTS).format(chance.choice(PRODUCTS))}" for number in range(2 * count)
]
tickets[count - 1] = "Can I pay when it arrives?"
for name, column, start in (
    ("week1", "ticket", 0),
    ("week2", "ticket", count * 2 // 3),
    ("week3", "message", count - 1),
):
    week = {"number": range(1_000 + start, 1_000 + start + count), column: tickets[start : start + count]}
    pd.DataFrame(week).to_csv(f"{name}.csv", index=False)
