"""What the `characters` commands print."""

from typing import TYPE_CHECKING

from retrieval.cli.output import Record, print_line, print_table
from retrieval.errors import PhotoError

if TYPE_CHECKING:
    from retrieval.characters import AccuracyReport, Prediction

_CONFUSIONS_SHOWN = 10


def character_record(outcome: "Prediction | PhotoError") -> Record:
    if isinstance(outcome, PhotoError):
        raise outcome
    return {
        "label": outcome.label,
        "is_far": outcome.is_far,
        "votes": {label: round(share, 4) for label, share in outcome.votes.items()},
        "neighbours": [
            {"label": each.label, "distance": round(each.distance, 4), "sample": each.sample}
            for each in outcome.neighbours
        ],
    }


def evaluation_record(result: "AccuracyReport") -> Record:
    return {
        "accuracy": result.accuracy,
        "k": result.k,
        "trained": result.trained,
        "tested": result.tested,
        "by_class": {label: {"right": right, "tested": n} for label, (right, n) in result.by_class.items()},
        "by_k": result.by_k,
        "confusions": [{"true": true, "read": read, "count": n} for true, read, n in result.confusions],
    }


def _vote_cells(record: Record) -> tuple[str, str, str]:
    neighbours = ", ".join(f"{each['label']} {each['distance']:.2f}" for each in record["neighbours"])
    if record["is_far"]:
        neighbours += "; far from every sample"
    return record["label"], f"{record['votes'][record['label']]:.0%}", neighbours


def show_character(record: Record) -> None:
    label, share, neighbours = _vote_cells(record)
    print_line(f"{record['query']}: {label}  ({share} of the vote; nearest: {neighbours})")


def show_plate(record: Record) -> None:
    print_line(f"{record['query']}: {record['label']}")
    print_table("", ["Character", "Vote", "Nearest"], map(_vote_cells, record["characters"]))


def show_evaluation(result: "AccuracyReport") -> None:
    classes = [(label, right, tested, right / tested) for label, (right, tested) in result.by_class.items()]
    print_table("By class", ["Class", "Right", "Tested", "Accuracy"], classes)
    print_table("By k", ["k", "Accuracy"], result.by_k.items())
    if result.confusions:
        print_table(
            "Commonest confusions", ["True", "Read as", "Times"], result.confusions[:_CONFUSIONS_SHOWN]
        )
    print_line(
        f"Accuracy {result.accuracy:.4f} at k = {result.k}: {result.tested} tested, {result.trained} learnt."
    )
