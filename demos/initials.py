def initials(name: str) -> str:
    """Return the first letter of each word of a name, in upper case, each followed by a dot."""


assert initials("ada king") == "A.K."
assert initials("") == ""
