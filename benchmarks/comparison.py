"""Speed and accuracy beside RapidOCR and the classic method."""

from pathlib import Path

from benchmarks.peer import Readings
from benchmarks.workbench import Split, median_ms, photos_in, run, seconds
from retrieval import CLASSIC, DEFAULT, Gallery, Stage
from retrieval.cli.output import print_table


def compare_speed(split: Split, indexing: float, more: list[Path]) -> tuple[Readings, Readings]:
    """`indexing` is in seconds. Returns what RapidOCR read in the gallery and in the queries."""

    def row(name: str, ours: float, theirs: float) -> tuple[str, ...]:
        return name, f"{ours:.1f}", f"{theirs:.1f}", f"{theirs / ours:.1f}×"

    def search_ms(folder: Path) -> float:
        fresh = Gallery.open(split.index)  # so that nothing of the last folder's searches is remembered
        return median_ms(lambda photo: fresh.search(photo).results, photos_in(folder))

    def command_ms() -> float:
        took = seconds(lambda: run("search", split.queries, "--index", split.index, "--top", 1000, "--json"))
        return 1000 * took / len(photos_in(split.queries))

    # Each of our times is taken right beside RapidOCR's, since a shared machine's speed drifts.
    known, search, asked = Readings.of(split.gallery), search_ms(split.queries), Readings.of(split.queries)
    rows = [
        row("Indexing, in seconds", indexing, sum(known.times)),
        row("One search, in ms", search, asked.median_ms),
        row("A photo's share of one `search` process, in ms", command_ms(), asked.median_ms),
        *(row(f"One search of {each.name}", search_ms(each), Readings.of(each).median_ms) for each in more),
    ]
    title = f"{len(asked.texts)} queries and {len(known.texts)} gallery photos"
    print_table(title, ("", "Plate Search", "RapidOCR, reading alone", "Faster"), rows)
    return known, asked


def compare_accuracy(split: Split, known: Readings, asked: Readings) -> None:
    queries = Gallery.open(split.index).query_set(split.queries, sample=len(asked.texts))
    scores = {
        "Plate Search": queries.evaluate(DEFAULT).stages[Stage.EXPANSION],
        "Preset classic": queries.evaluate(CLASSIC).stages[Stage.EXPANSION],
        "RapidOCR + edit distance": known.search(asked),
    }
    rows = [(name, each.means()["mAP"], each.means()["top1"]) for name, each in scores.items()]
    print_table("Accuracy", ("", "mAP", "Top-1"), rows)
