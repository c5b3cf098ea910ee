"""Start Streamlit in this process."""

import os
import re
from collections.abc import Mapping, Sequence
from pathlib import Path

from retrieval.errors import FolderError
from retrieval.folders import find_photos
from retrieval.locations import APP
from retrieval.reading import choose_reader
from retrieval.ui import access, internals
from retrieval.ui.deployment import Deployment, read_deployment, variable


def configure(paths: Mapping[str, Path]) -> Deployment:
    """Override the deployment file's paths, and check all but the index, which may be yet to be made.

    A wrong path should fail at once, in the terminal, and not on the page.
    """
    os.environ.update({variable(name): str(path.resolve()) for name, path in paths.items()})
    deployment = read_deployment()
    deployment.default_settings()
    if deployment.queries and not find_photos(deployment.queries):
        raise FolderError(f"{deployment.queries}: no photos in this folder")
    if deployment.characters != Deployment.characters:
        from retrieval.characters import load_model

        load_model(deployment.characters)
    choose_reader(models=deployment.models)
    return deployment


def serve(host: str, names: Sequence[str], port: int | None, browser: bool) -> None:
    """Serve the page on the address `host` until it is stopped."""
    flags = [f"--server.address={host}"]
    flags += [f"--server.allowedHosts={name}" for name in allowed_hosts(host, names)]
    flags += [] if host in ("0.0.0.0", "::") else [f"--browser.serverAddress={_in_url(host)}"]
    flags += [f"--server.port={port}"] if port else []
    flags += [] if browser else ["--server.headless=true"]
    access.server_decides, access.server_is_open = True, bool(names) or not _is_loopback(host)
    internals.stop_address_lookups()
    internals.run_server(APP, flags)


def allowed_hosts(host: str, names: Sequence[str]) -> list[str]:
    """The names under which browsers may open the page. None at all means any, for a published page."""
    return list(dict.fromkeys([*access.LOCAL_NAMES, host, *names])) if _is_loopback(host) or names else []


def _is_loopback(host: str) -> bool:
    return host.lower() in access.LOCAL_NAMES or bool(re.fullmatch(r"127(\.\d+){3}", host))


def _in_url(host: str) -> str:
    return f"[{host}]" if ":" in host else host
