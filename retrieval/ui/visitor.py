"""What the server remembers: one library for everybody, and each visitor's own choices."""

from dataclasses import dataclass

import streamlit as st

from retrieval.gallery import Gallery
from retrieval.locations import DEMO_INDEX, DEMO_QUERIES
from retrieval.settings import Settings
from retrieval.ui import access, internals, links, private
from retrieval.ui.deployment import Deployment, read_deployment
from retrieval.ui.library import Library
from retrieval.ui.subjects import Described, Kind, Subject


@dataclass
class Visitor:
    deployment: Deployment
    library: Library
    default: Settings
    settings: Settings
    baseline: Settings  # what the Tune page compares with
    subject: Subject
    plate: int | None = None  # which of the query's plates to look for, if the visitor has picked one
    private_key: str | None = None  # of the gallery that the visitor has made
    revision: int = 0  # of the settings; see `adopt`
    _upload: Described | None = None

    def adopt(self, settings: Settings) -> None:
        """Change the settings from outside their controls, which a new revision makes start afresh."""
        self.settings = settings
        self.revision += 1

    def ask(self, subject: Subject) -> None:
        self.subject, self.plate, self._upload = subject, None, None

    def described(self) -> Described:
        """The subject, which must be a photo. An upload is remembered here alone, out of others' reach."""
        if self.subject.kind is not Kind.UPLOAD:
            return self.library.describe(self.subject)
        self._upload = self._upload or self.library.describe_upload(self.subject)
        return self._upload

    def move_to(self, library: Library) -> None:
        """Keep the subject wherever the library has it."""
        if library is not self.library:
            self.library = library
            self.ask(self.subject if library.holds(self.subject) else library.opening)

    def follow_link(self, parameters: dict[str, str]) -> None:
        self.adopt(links.read_settings(parameters, self.default))
        if (subject := links.read_subject(parameters)) and self.library.holds(subject):
            self.ask(subject)

    def link_parameters(self) -> dict[str, str]:
        return links.to_parameters(self.settings, None if self.private_key else self.subject)


def current_visitor() -> Visitor:
    visitor: Visitor = st.session_state["visitor"]
    return visitor


def admit_visitor() -> Visitor:
    """Begin a run: meet a new visitor, and notice an updated index or an expired private gallery."""
    if is_new := "visitor" not in st.session_state:
        st.session_state["visitor"] = _new_visitor()
    visitor = current_visitor()
    own = private.find(visitor.private_key)
    if visitor.private_key and not own:
        visitor.private_key = None
        st.toast("Your private gallery has expired, so this is the shared one again.", duration="long")
    visitor.move_to(own or _shared_library(visitor.deployment))
    # At any other time the address may lag behind the sliders. This makes the browser's Back an undo.
    if is_new or internals.is_history_navigation():
        visitor.follow_link(st.query_params.to_dict())
    return visitor


def _new_visitor() -> Visitor:
    deployment = read_deployment()
    access.check_visitor(deployment)
    library, default = _shared_library(deployment), deployment.default_settings()
    return Visitor(deployment, library, default, settings=default, baseline=default, subject=library.opening)


@st.cache_resource(
    max_entries=1,
    validate=lambda library: library.gallery.is_current(),
    hash_funcs={Deployment: repr},
    show_spinner="Opening the gallery",
)
def _shared_library(deployment: Deployment) -> Library:
    is_demo = deployment.index == DEMO_INDEX
    queries = deployment.queries or (DEMO_QUERIES if is_demo else None)
    return Library(Gallery.open(deployment.index, deployment.models), queries, is_demo)
