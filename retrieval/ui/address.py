"""Keep a view in the browser's address, with one history entry for each change."""

import hmac
import json
import secrets
from urllib.parse import urlencode

import streamlit as st

from retrieval.settings import Settings
from retrieval.ui import links
from retrieval.ui.queries import Kind
from retrieval.ui.view import View, dependents

_PRIVATE = "private"
_NEVER_PRIVATE = {"page", "gallery", *Settings.model_fields}


class Address:
    """One visitor's address bar.

    Choices that could name a private photo or its plate stay here. The address holds a token in their place,
    so Back finds them again, while the browser's history and a shared link tell nothing of them.
    """

    def __init__(self, start: View) -> None:
        self.start = start  # the view of an address without parameters
        self._key = secrets.token_bytes()
        self._withheld: dict[str, dict[str, str]] = {}

    def parameters(self, view: View) -> dict[str, str]:
        parameters = links.to_parameters(view)
        if view.gallery:
            names = parameters.keys() - _NEVER_PRIVATE
        else:
            names = parameters.keys() & (dependents("query") if view.query.kind is Kind.UPLOAD else [])
        if withheld := {name: parameters.pop(name) for name in sorted(names)}:
            token = hmac.digest(self._key, json.dumps(withheld).encode(), "sha256").hex()[:12]
            parameters[_PRIVATE], self._withheld[token] = token, withheld
        return parameters

    def read(self) -> View:
        """The view that the address holds."""
        parameters = st.query_params.to_dict()
        return links.read_view(parameters | self._withheld.get(parameters.get(_PRIVATE, ""), {}), self.start)

    @property
    def current(self) -> str:
        """The address's parameters, which a link may spell in another way than `parameters` does."""
        return urlencode(st.query_params.to_dict())

    def write(self, view: View) -> None:
        """Add a history entry, unless the address means this view already."""
        if self.read() != view:
            st.query_params.from_dict(self.parameters(view))
