"""How an input differs from the profile in a recipe's header."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

Profile = Mapping[str, Any]

_GROUPS = {"columns": "column", "sheets": "sheet", "tables": "table", "fields": "field", "newest": "newest file"}
_TEXTS = ("kind", "type", "form")
_FIGURES = ("repeated", "empty", "negative", "size", "others")
_LISTS = ("values", "suffixes", "variants")


@dataclass(frozen=True)
class Difference:
    text: str
    is_structural: bool


def differences(name: str, expected: Profile, found: Profile) -> list[Difference]:
    if expected.get("kind", found.get("kind")) != found.get("kind"):
        return [Difference(f"{name} was of the kind {expected['kind']}, and is now {found.get('kind')}", False)]
    result = [Difference(f"{name} {change}", False) for change in _changes(expected, found)]
    for key, noun in _GROUPS.items():
        if key in expected:
            result += _in_group(name, noun, expected[key], found.get(key, {}))
    return result


def to_keep(found: Profile) -> dict[str, Any]:
    kept = {key: value for key, value in found.items() if key != "variants" or value}
    for key in _GROUPS.keys() & kept.keys():
        kept[key] = {name: to_keep(part) for name, part in kept[key].items()}
    return kept


def names_in(profile: Profile) -> set[str]:
    names: set[str] = set()
    for key in _GROUPS:
        for name, part in profile.get(key, {}).items():
            names |= names_in(part) if key == "newest" else {name, *names_in(part)}
    return names


def problem_in(expected: object, place: str = "profile") -> str | None:
    if not isinstance(expected, Mapping):
        return f"{place} must be a table of keys"
    for key, value in expected.items():
        if problem := _problem_in_key(key, value, f"{place}.{key}"):
            return problem
    return None


def _problem_in_key(key: str, value: Any, place: str) -> str | None:
    if key in _TEXTS:
        return None if isinstance(value, str) else f"{place} must be text"
    if key in _FIGURES:
        return None if type(value) in (int, float) and 0 <= value <= 1e300 else f"{place} must be a number, 0 or more"
    if key in _LISTS:
        is_texts = isinstance(value, list) and all(isinstance(item, str) for item in value)
        return None if is_texts else f"{place} must be a list of texts"
    if key not in _GROUPS:
        return f"{place} is not a known key"
    if not isinstance(value, Mapping):
        return f"{place} must be a table of keys"
    return next(filter(None, (problem_in(part, f"{place}.{name}") for name, part in value.items())), None)


def _in_group(owner: str, noun: str, expected: Profile, found: Profile) -> Iterator[Difference]:
    missing = [name for name in expected if name not in found]
    added = [name for name in found if name not in expected]
    renamed = dict(zip(missing, added, strict=True)) if len(missing) == len(added) else {}
    is_structural = noun != "newest file"
    for name, part in expected.items():
        place = f"the {noun} {name} of {owner}"
        if name in renamed:
            yield Difference(f"{place} seems to be {renamed[name]} now", is_structural)
        if (new_name := renamed.get(name, name)) in found:
            yield from differences(place, part, found[new_name])
        else:
            yield Difference(f"{place} is missing", is_structural)
    if not renamed:
        yield from (Difference(f"{owner} has the new {noun} {name}", is_structural) for name in added)
    before = [name for name in expected if name in found]
    now = [name for name in found if name in expected]
    if noun == "column" and before != now:
        old, new = next(pair for pair in zip(before, now, strict=True) if pair[0] != pair[1])
        yield Difference(f"{owner} has the column {new} where {old} was", True)


def _changes(old: Profile, new: Profile) -> Iterator[str]:
    shared = old.keys() & new.keys()
    for key in ("type", "form"):
        if key in shared and old[key] != new[key]:
            yield f"had the {key} {old[key]}, and now has {new[key]}"
    for key, limit in (("empty", 0.4), ("negative", 0.6), ("repeated", 0.25)):
        if key in shared and abs(new[key] - old[key]) > limit:
            yield f"was {old[key]:.0%} {key}, and is now {new[key]:.0%}"
    if old.get("size") and new.get("size"):
        ratio = max(old["size"], new["size"]) / min(old["size"], new["size"])
        if ratio > 20:
            word = "large" if new["size"] > old["size"] else "small"
            yield f"has values about {float(f'{ratio:.1g}'):g} times as {word} as before"
    if "suffixes" in shared and (added := set(new["suffixes"]) - set(old["suffixes"])):
        yield f"has a new kind of file: {', '.join(sorted(added))}"
    if old.get("values") and new.get("type") == "text":
        yield from _changed_values(old, new)


def _changed_values(old: Profile, new: Profile) -> Iterator[str]:
    lost = [value for value in old["values"] if value not in new.get("values", [])]
    if variants := [value for value in new.get("variants", []) if value not in old.get("variants", [])]:
        yield f"has {variants[0]!r} in a new spelling"
    elif old.get("others") == 0 and new.get("others", 1):
        yield f"held only {', '.join(old['values'])}, and now has another value"
    elif lost and "others" in old and new.get("others", old["others"] + 1) > old["others"]:
        yield f"no longer has the value {lost[0]!r}"
