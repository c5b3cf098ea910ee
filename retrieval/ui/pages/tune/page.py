"""The Tune page: how the settings score on labelled queries, and where better ones lie."""

from functools import partial

import streamlit as st

from retrieval.errors import SettingsError
from retrieval.evaluation.report import Evaluation
from retrieval.ui import controls
from retrieval.ui.background import computed
from retrieval.ui.blocks import block, problems_shown
from retrieval.ui.dialogs import show_figure
from retrieval.ui.evaluator import MADE_SETS, MOST_QUERIES, Evaluator, sample_size
from retrieval.ui.pages.tune.auto_tune import show_auto_tune
from retrieval.ui.pages.tune.curves import stage_curves
from retrieval.ui.pages.tune.each_k import show_k_curves
from retrieval.ui.pages.tune.heat_map import show_heat_map
from retrieval.ui.pages.tune.methods import show_methods
from retrieval.ui.pages.tune.strengths import show_strengths
from retrieval.ui.view import Figure, Tab
from retrieval.ui.visitor import Visitor
from retrieval.ui.widgets import bound

_TABS = {
    "Heat map": Tab.HEAT_MAP,
    "Each k": Tab.EACH_K,
    "Queries": Tab.QUERIES,
    "Compare methods": Tab.METHODS,
    "Strength": Tab.STRENGTHS,
    "Auto-tune": Tab.AUTO_TUNE,
}


def show_tune(visitor: Visitor) -> None:
    title = visitor.view.queries or next(iter(visitor.library.query_sets))
    _toolbar(visitor, title)
    with st.container(key="stages"):  # the browser draws the sliders while the queries are prepared
        places = {stage: st.container() for stage in controls.stage_panels(visitor)}
    if evaluator := _evaluator(visitor, title):
        baseline, now = _evaluations(visitor, evaluator)
        for stage, place in places.items():
            with place:
                block("scores", f"scores-{stage}", now=now.stages[stage], baseline=baseline.stages[stage])
        _sample_note(visitor, evaluator, now)
        _tabs(visitor, evaluator, baseline, now)
        if visitor.view.dialog is Figure.CURVES:
            show_figure(stage_curves(baseline, now))
    if not visitor.library.is_labelled:
        block("unlabelled", is_private=bool(visitor.view.gallery))


def _evaluator(visitor: Visitor, title: str) -> Evaluator | None:
    """None while a job prepares the queries."""
    library = visitor.library
    if title not in library.query_sets:
        raise SettingsError(f"{title}: this gallery has no such queries. Choose others above.")
    prepare = partial(
        Evaluator,
        library.gallery,
        library.queries.path if library.queries else None,
        library.query_sets[title],
        harder=MADE_SETS.get(title),
        photos=library.photos,
    )
    return computed(visitor, "Preparing the queries", library.evaluators, title, prepare)


def _toolbar(visitor: Visitor, title: str) -> None:
    with st.container(horizontal=True, vertical_alignment="center", key="toolbar"):
        block("intro", title="", description="Move a slider, and see how each stage scores on many queries.")
        with st.container(horizontal=True, vertical_alignment="center", width="content"):
            controls.show_presets(visitor)
            controls.show_reset(visitor)
            st.button(
                "Pin as baseline",
                icon=":material/push_pin:",
                help="Compare from now on with the settings as they are.",
                on_click=lambda: visitor.change(baseline=visitor.settings),
                disabled=(visitor.view.baseline or visitor.default) == visitor.settings,
            )
            controls.show_share(visitor)
    titles = list(visitor.library.query_sets)
    with st.container(key="query-sets"):
        st.pills(
            "Queries",
            titles,
            required=True,
            help="Hard queries show best what a setting does. Made ones are altered gallery photos.",
            wrap=True,
            **bound("queries", title if title in titles else None, "default"),
        )


def _evaluations(visitor: Visitor, evaluator: Evaluator) -> tuple[Evaluation, Evaluation]:
    """Of the baseline and the settings, at one k. They are the sample's until all queries are scored."""
    settings = visitor.settings
    baseline = (visitor.view.baseline or visitor.default).replace(results=settings.results)
    if visitor.view.score_all:
        work = partial(evaluator.score_all, baseline, settings)
        if complete := computed(
            visitor, "Scoring all queries", evaluator.complete, (baseline, settings), work
        ):
            return complete
    return evaluator.evaluate(baseline), evaluator.evaluate(settings)


def _sample_note(visitor: Visitor, evaluator: Evaluator, now: Evaluation) -> None:
    sample = evaluator.query_set
    block(
        "sample",
        evaluation=now,
        sampled=len(sample.queries),
        unsampled=sample.unsampled,
        is_reduced=sample_size(len(visitor.library.gallery)) < MOST_QUERIES,
        score_all=visitor.view.score_all,
    )


def _tabs(visitor: Visitor, evaluator: Evaluator, baseline: Evaluation, now: Evaluation) -> None:
    current = next(title for title, tab in _TABS.items() if tab is visitor.view.tab)
    tabs = st.tabs(list(_TABS), **bound("tab", current, "default", lambda title: {"tab": _TABS[title]}))
    with tabs[list(_TABS).index(current)], problems_shown("tab"):
        match visitor.view.tab:
            case Tab.HEAT_MAP:
                show_heat_map(visitor, evaluator)
            case Tab.EACH_K:
                show_k_curves(visitor, evaluator)
            case Tab.QUERIES:
                block("changes", lists=evaluator.changes(baseline, now), harder=evaluator.harder)
            case Tab.METHODS:
                show_methods(visitor, evaluator)
            case Tab.STRENGTHS:
                show_strengths(visitor)
            case Tab.AUTO_TUNE:
                show_auto_tune(visitor, evaluator)
