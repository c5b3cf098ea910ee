"""What the page assumes of Streamlit's internals. The browser tests cover starting the server and Back."""

import socket
import tomllib

import pytest
from streamlit import net_util
from streamlit.testing.v1 import AppTest
from streamlit.testing.v1.util import patch_config_options
from streamlit.web import bootstrap
from streamlit.web.server import server_util

from retrieval.locations import ROOT
from retrieval.ui import internals


@pytest.fixture
def lookups(monkeypatch):
    """Stands in for Streamlit's two address lookups, and lists the calls."""
    calls = []
    for name in ("get_external_ip", "get_internal_ip"):
        monkeypatch.setattr(net_util, name, lambda name=name: calls.append(name))
    monkeypatch.setattr(socket.socket, "connect", None)
    return calls


def test_another_sites_page_causes_no_address_lookup(lookups):
    assert not server_util.is_url_from_allowed_origins("http://other.test")
    assert len(lookups) == 2
    internals.stop_address_lookups()
    assert not server_util.is_url_from_allowed_origins("http://other.test")
    assert len(lookups) == 2


def test_starting_on_every_interface_looks_up_no_address(lookups, monkeypatch):
    written = tomllib.loads((ROOT / ".streamlit" / "config.toml").read_text("utf-8"))
    names = {f"{section}.{name}" for section, values in written.items() for name in values}
    monkeypatch.setattr(bootstrap.config, "is_manually_set", {*names, "server.address"}.__contains__)
    with patch_config_options({"server.address": "0.0.0.0", "server.headless": True}):
        bootstrap._print_url(is_running_hello=False)
    assert lookups == []


def drop_an_upload():
    """AppTest runs this function's source as a script, so it imports for itself."""
    import streamlit as st
    from streamlit.runtime.scriptrunner import get_script_run_ctx
    from streamlit.runtime.uploaded_file_manager import UploadedFileRec

    from retrieval.ui import internals

    context = get_script_run_ctx()
    files, session = context.uploaded_file_mgr, context.session_id
    files.add_file(session, UploadedFileRec("id", "a.jpg", "image/jpeg", b"1"))
    before = len(files.get_files(session, ["id"]))
    internals.drop_uploaded_files()
    st.session_state["files"] = before, len(files.get_files(session, ["id"]))
    st.session_state["run"] = internals.is_history_navigation(), internals.is_app_test()


def test_uploads_are_freed_and_a_run_knows_how_it_began():
    state = AppTest.from_function(drop_an_upload).run().session_state
    assert (state["files"], state["run"]) == ((1, 0), (False, True))
    assert not internals.is_app_test()
