"""What the commands print: tables and progress for people, JSON lines for programs."""

import json
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import chain
from typing import Any

import typer
from rich import box
from rich.cells import cell_len
from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, TaskID, TimeRemainingColumn
from rich.progress import Progress as Bars
from rich.table import Table

from retrieval.errors import PlateSearchError
from retrieval.progress import Progress

Record = Mapping[str, Any]

_people = Console(markup=False, highlight=False, emoji=False)
_messages = Console(markup=False, highlight=False, emoji=False, stderr=True)


def print_json(*records: Record) -> None:
    print(*(f"{json.dumps(record)}\n" for record in records), sep="", end="", flush=True)


def print_line(text: str) -> None:
    _people.print(_printable(text), soft_wrap=True)


def print_problem(text: str) -> None:
    _messages.print(_printable(text), soft_wrap=True)


def print_table(title: str, headers: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    table = Table(title=_printable(title), title_justify="left", box=box.SIMPLE_HEAD)
    for header in headers:
        table.add_column(header, overflow="fold")
    for row in rows:
        table.add_row(*(f"{cell:.3f}" if isinstance(cell, float) else _printable(str(cell)) for cell in row))
    _people.print(table)


def print_columns(headers: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """A plain table without its empty columns. It is quick for any number of rows, and never folds a cell."""
    columns = zip(headers, *([_printable(str(cell)) for cell in row] for row in rows), strict=True)
    shown = [(column, max(map(cell_len, set(column)))) for column in columns if any(column[1:])]
    padded = ([cell + " " * (width - cell_len(cell)) for cell in column] for column, width in shown)
    print(*("  ".join(line).rstrip() + "\n" for line in zip(*padded, strict=True)), sep="", end="")


@contextmanager
def progress_bar() -> Iterator[Progress]:
    """Show a bar on stderr for each step that reports."""
    columns = ("{task.description}", BarColumn(), MofNCompleteColumn(), TimeRemainingColumn())
    steps: dict[str, TaskID] = {}
    with Bars(*columns, console=_messages, transient=True, disable=not _messages.is_terminal) as bars:

        def report(step: str, done: int, total: int) -> None:
            if step not in steps:
                steps[step] = bars.add_task(step)
            bars.update(steps[step], completed=done, total=total)

        yield report


def spoken_time(time: str | None) -> str:
    return (time or "").replace("T", " ")


def answer_each(
    queries: Iterable[str], answer: Callable[[str], Record], show: Callable[[Record], None], as_json: bool
) -> None:
    """`answer_all`, where each query has one answer."""
    answer_all(queries, lambda query: [answer(query)], show, as_json)


def answer_all(
    queries: Iterable[str],
    answers: Callable[[str], Iterable[Record]],
    show: Callable[[Record], None],
    as_json: bool,
    at_once: bool = False,
) -> None:
    """Print `{"query": ..., **answer}` for each answer. A query that fails does not stop the others.

    With `at_once`, each core works on a query of its own. The order stays the same.
    """
    from retrieval.workers import in_parallel

    def records(query: str) -> Iterator[Record]:
        try:
            yield from ({"query": query, **answer} for answer in answers(query))
        except PlateSearchError as error:
            yield {"query": query, "error": str(error)}

    failed, each = False, map(records, queries)
    for record in chain.from_iterable(in_parallel(list, each) if at_once else each):
        failed |= "error" in record
        if as_json:
            print_json(record)
        elif "error" in record:
            print_problem(record["error"])
        else:
            show(record)
    if failed:
        raise typer.Exit(1)


def _printable(text: str) -> str:
    """Spell out control characters, with which a file name could otherwise drive the terminal."""
    if text.isprintable():
        return text
    return "".join(character if character.isprintable() else ascii(character)[1:-1] for character in text)
