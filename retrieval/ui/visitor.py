"""What the server remembers of one visitor: their view, uploads and jobs."""

from dataclasses import dataclass, field

import streamlit as st

from retrieval.gallery import Gallery
from retrieval.settings import Settings
from retrieval.ui import access, internals, private
from retrieval.ui.additions import Additions
from retrieval.ui.address import Address
from retrieval.ui.deployment import Deployment, read_deployment
from retrieval.ui.jobs import Job
from retrieval.ui.library import Library
from retrieval.ui.queries import Kind, QueryPhoto
from retrieval.ui.recent import RecentUploads
from retrieval.ui.shared import shared_library
from retrieval.ui.view import Page, View


@dataclass
class Visitor:
    deployment: Deployment
    default: Settings
    view: View
    library: Library  # the view's gallery, or the shared one while that cannot be reached
    address: Address
    drawn: View | None = None  # the view that is on the screen, or on its way there
    may_redraw_parts: bool = False  # whether a setting changes only what `follows_settings` draws
    sent_thumbnails: frozenset[int] = frozenset()  # by `send_thumbnails`, in the last whole run
    uploads: RecentUploads = field(default_factory=RecentUploads)
    galleries: dict[str, private.Receipt] = field(default_factory=dict)  # the visitor's own, by token
    jobs: dict[str, Job] = field(default_factory=dict)  # by title
    additions: Additions = field(default_factory=Additions)
    messages: list[tuple[str, bool]] = field(default_factory=list)  # to show once; true for a problem
    _altered: dict[object, QueryPhoto] = field(default_factory=dict)  # the latest alone

    @property
    def settings(self) -> Settings:
        return self.view.settings

    def change(self, **changes: object) -> None:
        """Change the view. Call it from a callback, or else follow it with `st.rerun()`."""
        self.view = self.view.replace(**changes)

    def go_to(self, view: View) -> None:
        self.view = view

    def query_photo(self) -> QueryPhoto:
        """The view's query, which must be no typed plate. An upload never enters a shared cache."""
        query = self.view.query
        if query.kind is Kind.UPLOAD and query.name not in self.library.added:
            return self.uploads.describe(query.name, self.library, self.view.video_plate)
        return self.library.describe(query)

    def searched_photo(self) -> QueryPhoto:
        """The query, made as much harder as the view says, and kept to the view's limits."""
        view = self.view
        photo, harder, plate, scope = key = self.query_photo(), view.harder, view.plate, view.scope
        if key not in self._altered:
            photo = self.library.alter(photo, harder, plate) if harder else photo
            self._altered = {
                key: photo.within(self.library.gallery.captures.within(*scope)) if any(scope) else photo
            }
        return self._altered[key]

    def scoped_gallery(self) -> Gallery:
        """The view's gallery, kept to the view's limits."""
        gallery = self.library.gallery
        return gallery.within(*self.view.scope) if any(self.view.scope) else gallery

    def add_upload(self) -> None:
        """Add the query. Its description takes the place of its file, which is many times as large."""
        token = self.view.query.name
        if self.view.query.kind is not Kind.UPLOAD or token in self.library.added:  # a second click
            return
        photo = self.query_photo()
        self.additions.add(token, photo)
        self.uploads.forget(token)

    def remove_added(self, *tokens: str) -> None:
        self.additions.remove(*tokens)
        if self.view.query.name in tokens:
            self.change(query=self.library.examples.opening)

    def use(self, library: Library) -> None:
        """Descriptions for another index are dropped, so that they keep no expired gallery in memory."""
        if library.gallery.index.vocabularies is not self.library.gallery.index.vocabularies:
            self.uploads.forget_description()
            self._altered = {}
        # Added photos have no labels, and Tune's figures are shared with other visitors.
        own = self.additions.over(library)
        self.library = library if self.view.page is Page.TUNE else own

    def has_current_library(self) -> bool:
        """False once its gallery has been updated or corrected, or has expired."""
        is_gone = self.view.gallery and not self.private_library(self.view.gallery)
        return not is_gone and self.library.gallery.is_current()

    def private_library(self, token: str) -> Library | None:
        """None if that gallery is another visit's, or has expired."""
        return private.find(self.galleries[token].key) if token in self.galleries else None

    def leave_private_gallery(self) -> None:
        self.view = self.view.in_gallery("", shared_library(self.deployment).examples.opening)


def current_visitor() -> Visitor:
    visitor: Visitor = st.session_state["visitor"]
    return visitor


def begin_run(page: Page) -> Visitor:
    """Bring the visitor's view and the address into step. `page` is the one that the address's path names."""
    if is_new := "visitor" not in st.session_state:
        st.session_state["visitor"] = _new_visitor()
    visitor = current_visitor()
    shared = shared_library(visitor.deployment)
    shared.refresh_queries()
    visitor.address.start = View(page=page, query=shared.examples.opening, settings=visitor.default)
    # At any other time the address may lag behind the view.
    if is_new or internals.is_history_navigation():
        visitor.view = visitor.address.read()
    else:
        visitor.address.write(visitor.view)
    library = visitor.private_library(visitor.view.gallery) or shared
    visitor.use(library)
    visitor.drawn, visitor.may_redraw_parts, visitor.sent_thumbnails = visitor.view, False, frozenset()
    for job in visitor.jobs.values():
        job.begin_run()
    return visitor


def _new_visitor() -> Visitor:
    deployment = read_deployment()
    access.check_visitor(deployment)
    library, default = shared_library(deployment), deployment.default_settings()
    view = View(query=library.examples.opening, settings=default)
    return Visitor(deployment, default, view, library, Address(view))
