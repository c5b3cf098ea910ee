"""The Tune page: how the settings score on labelled queries, and where better ones lie."""

from weakref import ref

import streamlit as st

from retrieval.choices import Stage
from retrieval.evaluation.metrics import RECALL_LEVELS
from retrieval.evaluation.report import Scores
from retrieval.evaluation.tuning import auto_tune
from retrieval.settings import Settings
from retrieval.ui import controls, locks
from retrieval.ui.blocks import block, problems_shown, progress_shown
from retrieval.ui.charts import Chart, Line
from retrieval.ui.pages.search import open_search
from retrieval.ui.study import Study, steps
from retrieval.ui.subjects import Subject
from retrieval.ui.visitor import Visitor, current_visitor

_COUNTS = [name for name, field in Settings.model_fields.items() if field.annotation is int]
_NUMBERS = [name for name, field in Settings.model_fields.items() if field.annotation in (int, float)]
_AXES = [name for name in _NUMBERS if name != "results"]  # mAP is over the whole ranking, whatever is shown


def show_tune() -> None:
    visitor = current_visitor()
    if not visitor.library.is_labelled:
        st.info(
            "Tuning needs labels, to tell right from wrong, and this gallery has none. Put each plate's "
            "photos in a folder of that name, or start their names with it, as in `AB123CD_1.jpg`.",
            icon=":material/label_off:",
        )
        return
    query_set = _toolbar(visitor)
    with progress_shown() as progress:
        study = visitor.library.study(query_set, progress)
    now, baseline = study.evaluate(visitor.settings), study.evaluate(visitor.baseline)
    with st.container(key="stages"):
        for stage in controls.stage_panels(visitor):
            _stage_scores(stage, now.stages[stage], baseline.stages[stage])
    st.caption(f"Means over {len(now.queries)} queries, with the change from the baseline. {now.note}")

    views = {"Heat map": _heat_map, "Each k": _k_curves, "Queries": _queries, "Auto-tune": _auto_tune}
    for tab, (title, view) in zip(
        st.tabs(list(views), key="view", on_change="rerun"), views.items(), strict=True
    ):
        if tab.open:
            with tab, problems_shown(title):
                view(visitor, study)


def _toolbar(visitor: Visitor) -> str:
    """Returns the title of the queries to score."""

    def pin() -> None:
        visitor.baseline = visitor.settings

    titles = list(visitor.library.query_sets)
    with st.container(horizontal=True, vertical_alignment="center", key="query-bar"):
        query_set = st.pills(
            "Queries",
            titles,
            default=titles[0],
            required=True,
            key=f"queries-{len(titles)}",
            help="The labelled photos to search with. Hard ones show best what a setting does.",
            persist_state="session",
            wrap=True,
        )
        actions = st.container(
            horizontal=True, vertical_alignment="center", width="content", key="tune-actions"
        )
    with actions:
        controls.show_presets(visitor)
        st.button(
            "Pin as baseline",
            icon=":material/push_pin:",
            help="Compare from now on with the settings as they are.",
            on_click=pin,
            disabled=visitor.baseline == visitor.settings,
        )
        controls.show_share(visitor)
    return query_set


def _stage_scores(stage: Stage, now: Scores, baseline: Scores) -> None:
    lines = [
        Line("Precision", now.curve.mean(axis=0).tolist()),
        Line("Baseline", baseline.curve.mean(axis=0).tolist(), "second"),
    ]
    chart = Chart("Recall", RECALL_LEVELS.tolist(), lines, floor=0)
    block("scores", f"scores-{stage}", k=now.k, now=now.means(), baseline=baseline.means(), chart=chart)


def _heat_map(visitor: Visitor, study: Study) -> None:
    choices, picture = st.columns([1, 3], gap="medium")
    with choices:
        across = _axis("Across", _AXES, "hog_weight")
        down = _axis("Down", [name for name in _AXES if name != across], "lbp_weight")
        stage = st.selectbox(
            "Stage",
            list(Stage)[::-1],
            format_func=lambda stage: stage.heading,
            help="Whose ranking to score. Query expansion gives the final one.",
        )
        st.caption("Each cell is the mAP with that pair of values. Click one to set the sliders to it.")
        with progress_shown() as progress:
            rows = study.heat_map(visitor.settings, across, down, stage, progress)
    axes = [
        {"name": name, "title": controls.title_of(name), "steps": steps(name), "now": _nearest(visitor, name)}
        for name in (across, down)
    ]
    with picture:
        clicked = block("heat_map", rows=rows, across=axes[0], down=axes[1])
    if isinstance(clicked, dict):
        visitor.adopt(visitor.settings.replace(**clicked))
        st.rerun()


def _axis(label: str, names: list[str], first: str) -> str:
    index = names.index(first) if first in names else 0
    return st.selectbox(label, names, index, controls.title_of, help="A setting to try at eleven values.")


def _nearest(visitor: Visitor, name: str) -> float:
    value: float = getattr(visitor.settings, name)
    return min(steps(name), key=lambda step: abs(step - value))


def _k_curves(visitor: Visitor, study: Study) -> None:
    charts = []
    with progress_shown() as progress:
        for name in _COUNTS:
            means = study.curve(visitor.settings, name, progress)
            lines = [Line("mAP", [each["mAP"] for each in means])]
            if name not in _AXES:
                lines = [
                    Line("Recall", [each["recall"] for each in means]),
                    Line("Precision", [each["precision"] for each in means], "second"),
                ]
            charts.append(Chart(controls.title_of(name), steps(name), lines, getattr(visitor.settings, name)))
    block("curves", charts=charts)


def _queries(visitor: Visitor, study: Study) -> None:
    clicked = block("changes", lists=study.changes(visitor.baseline, visitor.settings))
    if isinstance(clicked, Subject):
        open_search(clicked)


def _auto_tune(visitor: Visitor, study: Study) -> None:
    st.caption(
        "Auto-tune starts from the sliders and improves one setting at a time on half of the plates. "
        "It then measures the gain on the other half, which it has not seen."
    )
    if st.button(
        "Find better settings", icon=":material/auto_fix_high:", help="It changes nothing until you say so."
    ):
        with progress_shown() as progress, locks.long_job(progress):
            tuned = auto_tune(study.query_set, visitor.settings, progress)
        # A weak reference, which keeps no expired gallery alive.
        st.session_state["tuned"] = ref(study), visitor.settings, tuned
    source, start, tuned = st.session_state.get("tuned", (None, None, None))
    if source != ref(study):
        return
    changes = [
        (controls.title_of(name), getattr(start, name), value)
        for name, value in tuned.settings
        if value != getattr(start, name)
    ]
    block("tuned", tuned=tuned, changes=changes)
    st.button(
        "Use these settings",
        type="primary" if tuned.is_real else "secondary",
        help="Set the sliders to the tuned values.",
        on_click=visitor.adopt,
        args=(tuned.settings,),
        disabled=tuned.settings == visitor.settings,
    )
