"""Run the page's server as a process, and read its peak memory."""

import os
import re
import socket
import subprocess
import sys
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import psutil

from retrieval.locations import APP, ROOT


@dataclass(frozen=True)
class Server:
    url: str
    process: subprocess.Popen[bytes]


@contextmanager
def serving(
    *arguments: str | Path,
    folder: Path | None = None,
    environment: Mapping[str, str] | None = None,
    program: Path | None = None,
    module: str = "retrieval",
    plain: bool = False,
) -> Iterator[Server]:
    """Run `plate-search app` with these arguments on a free port, from the working directory `folder`.

    `program` is an installed `plate-search` to run instead of this checkout's `module`. With `plain`, it is
    `streamlit run app.py`, as Community Cloud starts it, but on 127.0.0.1 alone.
    """
    with socket.create_server(("127.0.0.1", 0)) as placeholder:
        port = placeholder.getsockname()[1]
    start = [str(program)] if program else [sys.executable, "-m", module]
    command = [*start, "app", *map(str, arguments), "--no-browser", f"--port={port}"]
    if plain:
        flags = ["--server.address=127.0.0.1", f"--server.port={port}", "--server.headless=true"]
        command = [sys.executable, "-m", "streamlit", "run", str(APP), *flags]
    variables = {**os.environ, "PYTHONPATH": "" if program else str(ROOT), **(environment or {})}
    with subprocess.Popen(command, cwd=folder, env=variables, stdout=subprocess.DEVNULL) as process:
        try:
            while not _is_listening(port):
                if process.poll() is not None:
                    raise RuntimeError(f"the server stopped with status {process.returncode}")
                time.sleep(0.02)
            yield Server(f"http://localhost:{port}", process)
        finally:
            process.terminate()


def peak_megabytes(process_id: int) -> float:
    """Linux keeps the true peak. Elsewhere, this is the size now."""
    status = Path(f"/proc/{process_id}/status")
    if status.exists() and (peak := re.search(r"VmHWM:\s*(\d+)", status.read_text())):
        return int(peak[1]) * 1024 / 1e6
    return float(psutil.Process(process_id).memory_info().rss / 1e6)


def _is_listening(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0
