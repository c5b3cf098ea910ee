"""Write an index's next generation."""

from collections.abc import Sequence
from pathlib import Path

from retrieval.features.vocabulary import Vocabularies
from retrieval.index.catalogue import Catalogue
from retrieval.index.description import Description
from retrieval.index.drafts import Drafts
from retrieval.index.facts import Facts
from retrieval.index.manifest import FORMAT, Manifest
from retrieval.index.plan import Plan, Run, is_large
from retrieval.index.writer import Generation
from retrieval.progress import Progress
from retrieval.workers import in_parallel


def update(index: Path, plan: Plan, drafts: Drafts, facts: Facts, progress: Progress) -> bool:
    """Commit a new generation unless nothing has changed. Returns whether the vocabulary is new."""
    drafts.begin()
    if _is_unchanged(plan, drafts, facts):
        return False
    photos, kept = plan.found.photos, plan.old if plan.keeps_vocabulary() else None
    vocabularies = kept.vocabularies if kept else drafts.learn()
    unmoved = plan.unmoved(kept) if kept else []
    digests = sorted(photos.keys() - set(unmoved))
    with Generation(index, plan.tables) as generation:
        _fill(generation, plan.with_runs(kept, digests) if kept else digests, drafts, vocabularies, progress)
        drafts.require_photos()
        written = [digest for digest in digests if digest in photos]
        if is_large(len(written)):
            generation.store_lists(vocabularies)
        choices = facts.add_to(photos, plan.indexed, drafts.readings)
        manifest = Manifest(
            reader=plan.reader,
            **choices,
            vocabulary_photos=kept.manifest.vocabulary_photos if kept else len(written),
            added_since=plan.added_since() if kept else 0,
            outdated=sorted(plan.outdated & plan.found.out_of_reach),
            catalogue=generation.store_catalogue(Catalogue.of([photos[each] for each in unmoved + written])),
            vocabularies=generation.store_vocabularies(vocabularies),
            segments=(kept.manifest.segments[:1] if kept and unmoved else []) + generation.segments(),
        )
        generation.commit(generation.complete(manifest, progress))
    return kept is None


def _is_unchanged(plan: Plan, drafts: Drafts, facts: Facts) -> bool:
    if not plan.old or plan.is_renewal or len(plan.found.photos) != len(plan.old) or plan.to_read():
        return False
    manifest, choices = plan.old.manifest, facts.add_to(plan.found.photos, plan.indexed, drafts.readings)
    is_same = manifest == manifest.model_copy(update=choices | {"format": FORMAT})
    return is_same and plan.indexed == plan.found.photos


def _fill(
    generation: Generation,
    parts: Sequence[str | Run],
    drafts: Drafts,
    vocabularies: Vocabularies,
    progress: Progress,
) -> None:
    """Describe the photos that are given by their digests, and copy the runs."""

    def prepare(part: str | Run) -> Description | Run | None:
        return drafts.finish(part, vocabularies) if isinstance(part, str) else part

    for done, part in enumerate(in_parallel(prepare, parts), 1):
        if isinstance(part, Run):
            generation.copy(*part)
        elif part:
            generation.add(part)
        progress("Writing the index", done, len(parts))
