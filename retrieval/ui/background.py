"""Start jobs from a page, and show their progress on every page."""

from collections.abc import Callable, Hashable
from typing import TypeVar

import streamlit as st

from retrieval.progress import Progress
from retrieval.ui import locks
from retrieval.ui.blocks import block
from retrieval.ui.jobs import Job
from retrieval.ui.visitor import Visitor

Key = TypeVar("Key", bound=Hashable)
Value = TypeVar("Value")

_MOST_RESULTS = 6  # in one store
_QUICK_SECONDS = 1  # a job that ends as soon as this is never shown
_POLL_SECONDS = 0.5


def computed(
    visitor: Visitor, title: str, store: dict[Key, Value], key: Key, work: Callable[[Progress], Value]
) -> Value | None:
    """`store[key]`, or None while a job computes it. The page runs again when that job ends."""

    def fill(progress: Progress) -> None:
        with locks.long_job(progress):
            if key not in store:  # or else the visitor before has just done it
                store[key] = work(progress)
            for oldest in list(store)[:-_MOST_RESULTS]:
                del store[oldest]

    job, identity = visitor.jobs.get(title), (id(store), key)
    if key not in store and (not job or job.key != identity or (job.has_ended and not job.problem)):
        if job:
            job.cancel()
        job = visitor.jobs[title] = Job(title, fill, visitor.view, identity)
        job.wait(_QUICK_SECONDS)
    value = store.get(key)
    if job and job.key == identity:
        job.is_awaited = True
        if value is not None:
            del visitor.jobs[title]
    return value


def show_jobs(visitor: Visitor) -> None:
    """Call it after the page, which may start a job or take its result. Messages stand beside the jobs."""
    for number, (line, is_problem) in enumerate(visitor.messages):
        block("notice", f"message-{number}", lines=[line], is_problem=is_problem)
    visitor.messages.clear()
    if running := [job for job in visitor.jobs.values() if not job.has_ended]:
        _progress(running)
    for job in [job for job in visitor.jobs.values() if job.has_ended]:
        if job.was_reported and not job.is_awaited:  # the visitor has read why it failed, and has moved on
            del visitor.jobs[job.title]
        else:
            _outcome(visitor, job)


@st.fragment(run_every=_POLL_SECONDS)
def _progress(jobs: list[Job]) -> None:
    for job in jobs:
        if not job.poll():
            st.rerun()
        with st.container(horizontal=True, wrap=False, vertical_alignment="center"):
            block("job", f"job-{job.title}", job=job)
            st.button("Cancel", key=f"cancel-{job.title}", on_click=job.cancel)


def _outcome(visitor: Visitor, job: Job) -> None:
    def forget() -> None:
        visitor.jobs.pop(job.title, None)

    def show() -> None:
        forget()
        visitor.go_to(job.view)

    with st.container(horizontal=True, vertical_alignment="center"):
        lines = [job.problem or f"{job.title} has finished."]
        block("notice", f"outcome-{job.title}", lines=lines, is_problem=bool(job.problem))
        if not job.problem:
            st.button("Show it", key=f"show-{job.title}", type="primary", on_click=show)
        st.button("Try again" if job.is_awaited else "Dismiss", key=f"forget-{job.title}", on_click=forget)
