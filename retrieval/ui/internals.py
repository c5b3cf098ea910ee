"""Every use of Streamlit beyond its public API. `requirements.txt` pins the release that these fit."""

from collections.abc import Sequence
from pathlib import Path

from streamlit import config, net_util
from streamlit.runtime.scriptrunner import get_script_run_ctx
from streamlit.web import cli


def run_server(script: Path, flags: Sequence[str]) -> None:
    """`streamlit run`, in this process, until it is stopped."""
    cli.main(["run", str(script), *flags], prog_name="streamlit")


def stop_address_lookups() -> None:
    """Streamlit would ask an outside host for this machine's address when another site's page connects."""
    net_util.get_external_ip = net_util.get_internal_ip = lambda: None  # type: ignore[assignment]


def drop_uploaded_files() -> None:
    """Free this visitor's uploads."""
    if context := get_script_run_ctx():
        context.uploaded_file_mgr.remove_session_files(context.session_id)


def is_history_navigation() -> bool:
    """Whether the browser's Back or Forward began this run."""
    context = get_script_run_ctx()
    return context is not None and context.is_history_navigation


def is_app_test() -> bool:
    """Whether `AppTest` runs the script, with no server and no browser."""
    return bool(config.get_option("global.appTest"))
