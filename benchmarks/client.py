"""A visitor without a browser, who speaks Streamlit's protocol. Two cores cannot drive thirty tabs."""

import json
from typing import Any

import requests
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from streamlit.proto.WidgetStates_pb2 import WidgetState
from websockets.sync.client import ClientConnection

from benchmarks.browser import PATIENCE


class Client:
    """One session of the page at `url`. `socket` is connected to its `/_stcore/stream`."""

    def __init__(self, url: str, socket: ClientConnection) -> None:
        self._url, self._socket, self._session = url, socket, ""
        self._widgets: dict[str, str] = {}  # their identifiers, by label
        self.html = ""  # of the templates that the last run has drawn
        self._run()

    def set(self, label: str, **value: Any) -> None:
        """Use a widget. `value` is one field of Streamlit's `WidgetState`."""
        self._run(WidgetState(id=self._widgets[label], **value))

    def upload(self, label: str, name: str, data: bytes) -> None:
        request = BackMsg()
        request.file_urls_request.session_id = self._session
        request.file_urls_request.file_names.append(name)
        self._socket.send(request.SerializeToString())
        while not (message := self._receive()).HasField("file_urls_response"):
            pass
        (place,) = message.file_urls_response.file_urls
        with requests.Session() as http:
            http.trust_env = False  # the server is local, and no proxy is
            token = http.get(f"{self._url}/_stcore/health").cookies["_streamlit_xsrf"]
            files, headers = {"file": (name, data)}, {"X-Xsrftoken": str(token)}
            http.put(self._url + place.upload_url, files=files, headers=headers).raise_for_status()
        file = {"name": name, "size": len(data), "file_id": place.file_id, "file_urls": place}
        self.set(label, file_uploader_state_value={"uploaded_file_info": [file]})

    def _run(self, *changed: WidgetState) -> None:
        request = BackMsg()
        request.rerun_script.SetInParent()
        request.rerun_script.widget_states.widgets.extend(changed)
        self._socket.send(request.SerializeToString())
        self.html = ""
        while not (message := self._receive()).HasField("script_finished"):
            self._session = self._session or message.new_session.initialize.session_id
            for field, element in message.delta.new_element.ListFields():
                if field.name == "bidi_component":
                    self.html += json.loads(element.json)["html"]
                elif hasattr(element, "label") and hasattr(element, "id"):
                    self._widgets[element.label] = element.id

    def _receive(self) -> ForwardMsg:
        message = ForwardMsg()
        message.ParseFromString(self._socket.recv(PATIENCE, decode=False))
        return message
