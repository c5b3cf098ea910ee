"""Start Streamlit in this process."""

import os
from collections.abc import Mapping
from pathlib import Path

from streamlit.web.cli import main as streamlit

from retrieval.gallery import Gallery
from retrieval.locations import APP
from retrieval.ui.deployment import read_deployment, variable


def serve(paths: Mapping[str, Path], host: str, port: int | None, browser: bool) -> None:
    """Serve the page until it is stopped. `paths` override the deployment file's."""
    os.environ.update({variable(name): str(path.resolve()) for name, path in paths.items()})
    # A wrong path should fail here, in the terminal, and not on the page.
    deployment = read_deployment()
    deployment.default_settings()
    Gallery.open(deployment.index, deployment.models)
    flags = [f"--server.address={host}"]
    flags += [f"--server.port={port}"] if port else []
    flags += [] if browser else ["--server.headless=true"]
    streamlit(["run", str(APP), *flags], prog_name="streamlit")
