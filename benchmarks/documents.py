"""How well and how fast documents are read: `python benchmarks/documents.py DATA`.

Each document under the folder is printed by LibreOffice and read back by pdftotext, and the printed words that our text
lacks are listed. Then long PDFs are timed, in CPU seconds of all processes, so that a busy machine matters less.
"""

import json
import os
import random
import re
import subprocess
import sys
import tempfile
import unicodedata
from pathlib import Path

from pypdf import PdfWriter

from repl_plan import UsageError
from repl_plan.kernel.guest.readers import read
from repl_plan.kernel.input_files import InputFile

sys.path.append(str(Path(__file__).parent.parent))

from tests.inputs.making import pdf

PRINTABLE = (".pdf", ".docx", ".pptx", ".html")
SUFFIXES = (*PRINTABLE, ".epub", ".msg")
PAGES = 500
ROUNDS = 3
WORDS = ["rent", "tenant", "shall", "pay", "the", "notice", "within", "days", "of", "premises", "agreement", "term"]
# The first cell runs right after the first prompt, so its counters hold all that came before.
FIRST_CELL = """```python
import psutil, resource
own, host = resource.getrusage(resource.RUSAGE_SELF), psutil.Process().parent().cpu_times()
peak = int(open('/proc/self/status').read().split('VmHWM:')[1].split()[0])
answer([own.ru_utime + own.ru_stime + host.user + host.system, peak / 1024])
```"""


def words_in(text: str) -> set[str]:
    """A raised digit is a word of its own on one side only, so letters and digits are taken apart."""
    return set(re.findall(r"[^\W\d_]+|\d+", unicodedata.normalize("NFKC", text).casefold()))


def printed_text(path: Path) -> str:
    if path.suffix == ".html":  # LibreOffice would fetch what these tags refer to.
        Path(path.name).write_bytes(re.sub(rb"(?i)<(img|link|iframe)\b[^>]*>", b"", path.read_bytes()))
        path = Path(path.name)
    if path.suffix != ".pdf":
        subprocess.run(["soffice", "--headless", "--convert-to", "pdf", path], capture_output=True, check=True)
        path = Path(f"{path.stem}.pdf")
    return subprocess.run(["pdftotext", path, "-"], capture_output=True, check=True, text=True).stdout


def compare(path: Path) -> None:
    try:
        reading = read(InputFile(path.name, path.read_bytes()))
    except UsageError as error:
        print(f"REFUSED {error}")
        return
    printed = words_in(printed_text(path)) if path.suffix in PRINTABLE else set()
    missing = sorted(printed - words_in(reading.value))
    print(f"{path.name}: lacks {len(missing)} of {len(printed)} printed words {missing}", *reading.warnings, sep="\n  ")


def write_repeated(path: Path, sources: list[Path]) -> None:
    """Real pages, over and over. Scans are left out, since an extra may read them."""
    writer = PdfWriter()
    with_text = [each for each in sources if printed_text(each).strip()]
    while len(writer.pages) < PAGES:
        for each in with_text:
            writer.append(each)
    del writer.pages[PAGES:]
    writer.write(path)


def write_generated(path: Path, pages: int) -> None:
    chance = random.Random(0)
    texts = ("\n".join(" ".join(chance.choices(WORDS, k=12)) for _ in range(45)) for _ in range(pages))
    path.write_bytes(pdf(*texts))


def first_prompt(*flags: str) -> tuple[float, float]:
    """Seconds, and the kernel's peak memory in MB."""
    command = [sys.executable, "-m", "repl_plan", "solve", "Look.", "--model", "script:script.json", "--no-learn"]
    done = subprocess.run([*command, *flags], stdin=subprocess.DEVNULL, capture_output=True, check=True)
    seconds, megabytes = json.loads(done.stdout)
    return seconds, megabytes


def time_pdfs(sources: list[Path]) -> None:
    Path("script.json").write_text(json.dumps({"main": FIRST_CELL}))
    write_generated(Path("generated.pdf"), PAGES)
    write_generated(Path("ten-times.pdf"), PAGES * 10)
    write_repeated(Path("real.pdf"), sources)
    for name, rounds in (("", ROUNDS), ("generated.pdf", ROUNDS), ("real.pdf", ROUNDS), ("ten-times.pdf", 1)):
        runs = [first_prompt(*(["--input", f"x={name}"] if name else [])) for _ in range(rounds)]
        print(name or "no input", *(f"{s:.2f} s, {mb:.0f} MB;" for s, mb in sorted(runs)), flush=True)


if __name__ == "__main__":
    paths = sorted(each for each in Path(sys.argv[1]).resolve().rglob("*") if each.suffix in SUFFIXES)
    with tempfile.TemporaryDirectory() as folder:
        (work := Path(folder, "work")).mkdir()
        os.chdir(work)
        os.environ["REPL_PLAN_HOME"] = str(Path(folder, "home"))
        for path in paths:
            compare(path)
        time_pdfs([each for each in paths if each.suffix == ".pdf"])
