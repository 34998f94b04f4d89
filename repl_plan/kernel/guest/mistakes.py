"""Telling a forgotten import or a typo from the name of a new child."""

from collections.abc import Mapping
from types import ModuleType
from typing import Any


def _modules_by_name(libraries: dict[str, str]) -> dict[str, str]:
    return {name: module for module, names in libraries.items() for name in names.split()}


# Plain verbs make good subtasks: keep them out.
_UNDER_RULES_1 = _modules_by_name(
    {
        "collections": "Counter OrderedDict defaultdict deque namedtuple",
        "copy": "deepcopy",
        "dataclasses": "dataclass",
        "datetime": "datetime timedelta",
        "decimal": "Decimal",
        "fractions": "Fraction",
        "functools": "lru_cache partial reduce",
        "io": "BytesIO StringIO",
        "itertools": "combinations groupby islice permutations",
        "math": "ceil cos floor gcd isqrt log10 log2 sin sqrt",
        "operator": "itemgetter",
        "pathlib": "Path",
        "pprint": "pprint",
        "random": "randint",
        "statistics": "mean median stdev",
    }
)
_MODULE_OF = _UNDER_RULES_1 | _modules_by_name(
    {
        "bs4": "BeautifulSoup",
        "concurrent.futures": "ProcessPoolExecutor ThreadPoolExecutor as_completed",
        "csv": "DictReader DictWriter",
        "dataclasses": "asdict",
        "difflib": "SequenceMatcher get_close_matches",
        "docx": "Document",
        "glob": "glob",
        "heapq": "heappop heappush nlargest nsmallest",
        "itertools": "zip_longest",
        "json": "dumps loads",
        "numpy": "arange linspace",
        "openpyxl": "Workbook load_workbook",
        "os": "getcwd listdir makedirs",
        "pandas": "DataFrame Series Timestamp read_csv read_excel read_parquet read_sql to_datetime to_numeric",
        "pydantic": "Field",
        "pypdf": "PdfReader PdfWriter",
        "re": "findall finditer",
        "tabulate": "tabulate",
        "textwrap": "dedent",
        "tqdm": "tqdm",
        "typing": "NamedTuple TypedDict",
        "urllib.parse": "urljoin urlparse",
        "urllib.request": "urlopen",
        "zipfile": "ZipFile",
    }
)
_SHORTEST_TYPO = 5


def mistake_in(name: str, variables: Mapping[str, Any], caller: str, rules: int) -> str | None:
    """What to write in its place. `caller` is the function in which the name stands."""
    if module := (_MODULE_OF if rules > 1 else _UNDER_RULES_1).get(name):
        return f"import it: from {module} import {name}"
    for known, value in list(variables.items()) if rules > 1 else ():
        if isinstance(value, ModuleType):
            if ("_" in name or name[0].isupper()) and callable(vars(value).get(name)):
                return f"did you mean {known}.{name}?"
        elif callable(value) and known != caller and _is_a_typo(name, known):  # `load_rows` may well call `load_row`.
            return f"did you mean {known}? A new child needs a name that is less like it"
    return None


def _is_a_typo(name: str, known: str) -> bool:
    """One letter more, fewer or other, or two swapped. `step1` is none of `step2`, nor `plan_a` of `plan_b`."""
    if min(len(name), len(known)) < _SHORTEST_TYPO or abs(len(name) - len(known)) > 1:
        return False
    same = next((index for index, (a, b) in enumerate(zip(name, known, strict=False)) if a != b), None)
    start = min(len(name), len(known)) if same is None else same
    a, b = name[start:], known[start:]
    if (a[:1] + b[:1]).strip("0123456789") != a[:1] + b[:1] or (name[start - 1] == "_" and len(a) == len(b) == 1):
        return False
    return a[1:] in (b, b[1:]) or a == b[1:] or (a[:2] == b[1::-1] and a[2:] == b[2:])
