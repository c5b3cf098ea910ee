"""The library that all visitors share. The server holds one at a time."""

import threading

from retrieval.gallery import Gallery
from retrieval.locations import DEMO_GALLERY, DEMO_INDEX, DEMO_QUERIES
from retrieval.ui.deployment import Deployment
from retrieval.ui.library import Library

_libraries: dict[Deployment, Library] = {}
_opening = threading.Lock()


def shared_library(deployment: Deployment) -> Library:
    """The gallery is opened at the first call, and again after its index has changed."""
    with _opening:
        if deployment not in _libraries or not _libraries[deployment].gallery.is_current():
            share(deployment, Gallery.open(deployment.index, deployment.models))
        return _libraries[deployment]


def share(deployment: Deployment, gallery: Gallery) -> None:
    """Serve the deployment's gallery, which is open already."""
    is_demo = deployment.index == DEMO_INDEX
    queries = deployment.queries or (DEMO_QUERIES if is_demo else None)
    photos = deployment.photos or (DEMO_GALLERY if is_demo else None)
    _libraries.clear()
    _libraries[deployment] = Library(gallery, queries, is_demo, photos)
