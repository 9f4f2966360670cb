"""Times `verify` on drafts, long tables and long files, without loading. Use an idle machine.

    python scripts/bench_documents.py DATA_FOLDER

The draft joins the first five drafts of `sources/drafts.jsonl`, up to 1,000 words. Its five
sources are theirs, and dev's articles bring them up to fifty. The other inputs are made here.
"""

import argparse
import io
import json
import time
import zipfile
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from itertools import islice, product
from pathlib import Path
from string import ascii_lowercase

from fpdf import FPDF

import numhg
from numhg.records.articles import article_in

WORDS, SOURCES = 1000, 5
SENTENCE = "The county spent ${}.2 million on roads last year, and 14 bridges were mended. "
WORD_DOCUMENT = (
    Path(__file__).parent.parent / "tests/numhg/records/documents/report-libreoffice.docx"
)


def draft_and_sources(data: Path) -> tuple[str, list[str]]:
    """Return a draft of about 1,000 words, which has some wrong figures, and its five sources."""
    rows = map(json.loads, (data / "sources/drafts.jsonl").read_bytes().splitlines())
    stories = list(islice((row for row in rows if row["wrong"]), SOURCES))
    words = "\n\n".join(row["draft"] for row in stories).split(" ")
    return " ".join(words[:WORDS]), ["\n\n".join(row["sources"].values()) for row in stories]


def long_table(rows: int) -> str:
    names = ("".join(letters).title() + "by" for letters in product(ascii_lowercase, repeat=4))
    lines = (f"{name},{1000 + at},{9000 + at}" for at, name in enumerate(islice(names, rows)))
    return "\n".join(["Town,Births 2023,Births 2024", *lines, "Zennor,4000,4600"])


def long_pdf(pages: int) -> bytes:
    pdf = FPDF()
    pdf.set_font("helvetica", size=11)
    for page in range(pages):
        pdf.add_page()
        pdf.multi_cell(0, 6, "".join(SENTENCE.format(page + at) for at in range(36)))
    return bytes(pdf.output())


def oversized_word_file() -> bytes:
    """Return a small Word file that holds 4.5 MB of XML."""
    paragraph = f"<w:p><w:r><w:t>{SENTENCE}</w:t></w:r></w:p>".encode()
    file = io.BytesIO()
    with zipfile.ZipFile(WORD_DOCUMENT) as old, zipfile.ZipFile(file, "w") as new:
        for name in old.namelist():
            body = b"<w:body>" + paragraph * (4_500_000 // len(paragraph))
            new.writestr(name, old.read(name).replace(b"<w:body>", body), zipfile.ZIP_DEFLATED)
    return file.getvalue()


def report(name: str, work: Callable[[], object], count: int = 1) -> None:
    started = time.perf_counter()
    with suppress(numhg.InputError):
        work()
    print(f"| {name} | {(time.perf_counter() - started) / count:.2f} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("data", type=Path)
    data, store = parser.parse_args().data, numhg.ModelStore()
    dev = json.loads((data / "numhg/Dev_Headline_Generation.json").read_bytes())[:50]
    draft, sources = draft_and_sources(data)
    others = [row["news"] for row in dev[SOURCES:]]
    verifier = partial(numhg.Verifier, store=store)  # A new one remembers no earlier reading.
    verifier().verify_draft(SENTENCE.format(4), SENTENCE.format(4))
    one = verifier()
    print("| Work | Seconds |\n|---|---|")
    report("One headline", lambda: [one.verify(r["news"], r["headline"]) for r in dev], len(dev))
    for given in (sources, sources + others):
        report(f"A draft, {len(given)} sources", partial(verifier().verify_draft, given, draft))
    for rows in (500, 5000):
        check = partial(verifier().verify, long_table(rows), "Births in Zennor rose 15%")
        report(f"A claim, and a table of {rows:,} rows", check)
    report("Reading a PDF of 200 pages", partial(article_in, long_pdf(200), ".pdf"))
    report("Refusing an oversized Word file", partial(article_in, oversized_word_file(), ".docx"))


if __name__ == "__main__":
    main()
