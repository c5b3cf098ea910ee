"""Who may see a gallery that is not published.

`plate-search app` has Streamlit turn others away. A plain `streamlit run app.py` cannot: it must accept any
address and any host name, as Community Cloud needs. There, the page checks each visitor.
"""

from collections.abc import Mapping
from urllib.parse import urlsplit

import streamlit as st

from retrieval.errors import SettingsError
from retrieval.ui import internals
from retrieval.ui.deployment import Deployment

LOCAL_NAMES = ("localhost", "127.0.0.1", "::1")

_LOCAL_PEERS = (None, "::ffff:127.0.0.1")  # Streamlit gives None for 127.0.0.1 and ::1
_PROXY_HEADERS = {"forwarded", "x-forwarded-for", "x-forwarded-host", "x-real-ip"}

server_decides = False
"""Set by `plate-search app`, whose `--host` and `--allow-host` say who may connect."""

server_is_open = False
"""Whether those let in anyone but this machine's own browsers."""


def check_visitor(deployment: Deployment) -> None:
    """Raise unless this run's visitor may see the deployment's photos."""
    if deployment.is_published or server_decides or internals.is_app_test():
        return
    if not is_local(st.context.ip_address, st.context.headers):
        raise SettingsError(
            "This gallery is shown only on its own machine, at localhost. Its owner can publish it with "
            "`plate-search app --host 0.0.0.0`, or by naming it in .streamlit/deployment.toml."
        )


def owns_server(deployment: Deployment) -> bool:
    """Whether this run's visitor may change the shared gallery. On a page that others can open, no one may.

    A proxy on this machine can make any visitor look local, but their browser still names its own origin.
    """
    if deployment.is_published or server_is_open:
        return False
    peer, headers = st.context.ip_address, st.context.headers
    origin = {"host": headers.get("Origin", "").partition("//")[2]}
    return is_local(peer, headers) and is_local(peer, origin)


def is_local(peer: str | None, headers: Mapping[str, str]) -> bool:
    """Whether a connection comes straight from this machine, and from a page that this server gave.

    A site that points its own name at 127.0.0.1 connects from this machine too, but under that name.
    """
    values = {name.lower(): value for name, value in headers.items()}
    try:
        host = urlsplit(f"//{values.get('host', '')}").hostname
    except ValueError:
        return False
    return peer in _LOCAL_PEERS and host in LOCAL_NAMES and not _PROXY_HEADERS & values.keys()
