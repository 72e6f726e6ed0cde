"""Visitors that speak Streamlit's own protocol over a real websocket, as a browser does."""

import asyncio
import json
import random
import time

import websockets
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg

PATIENCE = 120  # seconds
RUNS_AGAIN = ForwardMsg.FINISHED_EARLY_FOR_RERUN


class CountingConnection(websockets.ClientConnection):
    received = 0  # bytes on the wire, so after any compression

    def data_received(self, data: bytes) -> None:
        self.received += len(data)
        super().data_received(data)


class Visitor:
    def __init__(self, url: str, query: str = "", path: str = "") -> None:
        self.url, self.query = url.replace("http", "ws", 1) + "/_stcore/stream", query
        self.page, self.path = "", path
        self.widgets = {}  # by key: the id, and the fragment that drew it
        self.text = ""  # of the last run
        self.slider = None  # the message that drew it
        self.cached = {}  # by hash: the large messages that a browser keeps for two runs
        self.runs = 0
        self.errors = []

    async def arrive(self) -> float:
        self.socket = await websockets.connect(
            self.url,
            subprotocols=["streamlit"],
            max_size=None,
            proxy=None,
            open_timeout=PATIENCE,
            ping_interval=None,
            create_connection=CountingConnection,
        )
        return await self._rerun(BackMsg())

    async def leave(self) -> None:
        await self.socket.close()

    def stops(self) -> list:
        element = self.slider.new_element
        if element.HasField("slider"):
            return list(element.slider.options)
        return json.loads(element.bidi_component.json)["stops"]

    async def move_slider(self, chance: random.Random) -> float:
        return await self.release_at(chance.choice(self.stops()))

    async def release_at(self, stop: str | float) -> float:
        """Seconds until the whole answer has arrived. The one-slider page has Streamlit's own."""
        message, element = BackMsg(), self.slider.new_element
        message.rerun_script.fragment_id = self.slider.fragment_id
        state = message.rerun_script.widget_states.widgets.add()
        if element.HasField("slider"):
            state.id = element.slider.id
            state.string_array_value.data.append(stop)
        else:
            state.id = f"$$STREAMLIT_INTERNAL_KEY_{element.bidi_component.id}__events"
            state.json_trigger_value = json.dumps([{"event": "alpha", "value": stop}])
        return await self._rerun(message)

    async def press(self, key: str) -> float:
        return await self._set(key, "trigger_value", True)

    async def type(self, key: str, text: str) -> float:
        return await self._set(key, "string_value", text)

    async def _set(self, key: str, kind: str, value: object) -> float:
        message = BackMsg()
        state = message.rerun_script.widget_states.widgets.add()
        state.id, message.rerun_script.fragment_id = self.widgets[key]
        setattr(state, kind, value)
        return await self._rerun(message)

    def _note(self, delta) -> None:
        element = delta.new_element
        self.text += element.html.body
        for widget in (element.button, element.text_input, element.text_area):
            if widget.id:
                self.widgets[widget.id.split("-", 2)[2]] = widget.id, delta.fragment_id

    async def _rerun(self, message: BackMsg) -> float:
        self.runs, self.text = self.runs + 1, ""
        message.rerun_script.page_name = self.path
        self.cached = {key: run for key, run in self.cached.items() if self.runs - run <= 2}
        message.rerun_script.query_string = self.query
        message.rerun_script.page_script_hash = self.page
        message.rerun_script.cached_message_hashes.extend(self.cached)
        began = time.perf_counter()
        await self.socket.send(message.SerializeToString())
        await asyncio.wait_for(self._read_page(), PATIENCE)
        return time.perf_counter() - began

    async def _read_page(self) -> None:
        while True:
            message = ForwardMsg.FromString(await self.socket.recv())
            element = message.delta.new_element
            self._note(message.delta)
            if message.metadata.cacheable or message.ref_hash:
                self.cached[message.ref_hash or message.hash] = self.runs
            if message.HasField("page_info_changed"):
                self.query = message.page_info_changed.query_string
            elif message.HasField("navigation"):
                self.page = message.navigation.page_script_hash
            elif element.HasField("slider") or element.bidi_component.id.endswith("alpha_slider"):
                self.slider = message.delta
            elif element.HasField("exception"):
                self.errors.append(element.exception.message)
            elif message.HasField("script_finished") and message.script_finished != RUNS_AGAIN:
                return
