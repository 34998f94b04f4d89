"""Telling a forgotten import or a typo from the name of a new child."""

from collections.abc import Mapping
from itertools import takewhile
from operator import eq
from types import ModuleType
from typing import Any


def _modules_by_name(libraries: dict[str, str]) -> dict[str, str]:
    return {name: module for module, names in libraries.items() for name in names.split()}


# Plain verbs make good subtasks: keep them out.
_MODULE_OF = _modules_by_name(
    {
        "bs4": "BeautifulSoup",
        "collections": "Counter OrderedDict defaultdict deque namedtuple",
        "concurrent.futures": "ProcessPoolExecutor ThreadPoolExecutor as_completed",
        "copy": "deepcopy",
        "csv": "DictReader DictWriter",
        "dataclasses": "asdict dataclass",
        "datetime": "datetime timedelta",
        "decimal": "Decimal",
        "difflib": "SequenceMatcher get_close_matches",
        "docx": "Document",
        "fractions": "Fraction",
        "functools": "lru_cache partial reduce",
        "glob": "glob",
        "heapq": "heappop heappush nlargest nsmallest",
        "io": "BytesIO StringIO",
        "itertools": "combinations groupby islice permutations zip_longest",
        "json": "dumps loads",
        "math": "ceil cos floor gcd isqrt log10 log2 sin sqrt",
        "numpy": "arange linspace",
        "openpyxl": "Workbook load_workbook",
        "operator": "itemgetter",
        "os": "getcwd listdir makedirs",
        "pandas": "DataFrame Series Timestamp read_csv read_excel read_parquet read_sql to_datetime to_numeric",
        "pathlib": "Path",
        "pprint": "pprint",
        "pydantic": "Field",
        "pypdf": "PdfReader PdfWriter",
        "random": "randint",
        "re": "findall finditer",
        "statistics": "mean median stdev",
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


def mistake_in(name: str, variables: Mapping[str, Any], caller: str) -> str | None:
    """What to write in its place. `caller` is the function in which the name stands."""
    if module := _MODULE_OF.get(name):
        return f"import it: from {module} import {name}"
    for known, value in list(variables.items()):
        if isinstance(value, ModuleType):
            if ("_" in name or name[0].isupper()) and callable(vars(value).get(name)):
                return f"did you mean {known}.{name}?"
        elif callable(value) and known != caller and _is_a_typo(name, known):  # `load_rows` may well call `load_row`.
            return f"did you mean {known}? A new child needs a name that is less like it"
    return None


def _is_a_typo(name: str, known: str) -> bool:
    """One letter more or fewer, or two swapped. One other letter is more often another word, as in `get_date`."""
    if min(len(name), len(known)) < _SHORTEST_TYPO:
        return False
    same = len(list(takewhile(bool, map(eq, name, known))))
    a, b = name[same:], known[same:]
    is_swapped = len(a) > 1 and a[:2] == b[1::-1] and a[2:] == b[2:]
    return not any(map(str.isdigit, a[:1] + b[:1])) and (a[1:] == b or a == b[1:] or is_swapped)
