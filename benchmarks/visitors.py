"""Visitors that speak Streamlit's own protocol over a real websocket, as a browser does."""

import asyncio
import random
import time

import websockets
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg

PATIENCE = 120  # seconds


class Visitor:
    def __init__(self, url: str, query: str = "") -> None:
        self.url, self.query = url.replace("http", "ws", 1) + "/_stcore/stream", query
        self.slider = None
        self.errors = []
        self.received = 0

    async def arrive(self) -> float:
        self.socket = await websockets.connect(
            self.url, subprotocols=["streamlit"], max_size=None, proxy=None, open_timeout=PATIENCE
        )
        return await self.rerun()

    async def leave(self) -> None:
        await self.socket.close()

    async def move_slider(self, chance: random.Random) -> float:
        """Seconds from releasing the slider at a random place until the whole page has arrived."""
        return await self.rerun(chance.choice(self.slider.options))

    async def rerun(self, slider_value: str | None = None) -> float:
        message = BackMsg()
        message.rerun_script.query_string = self.query
        if slider_value is not None:
            state = message.rerun_script.widget_states.widgets.add(id=self.slider.id)
            state.string_array_value.data.append(slider_value)
        began = time.perf_counter()
        await self.socket.send(message.SerializeToString())
        await asyncio.wait_for(self._read_page(), PATIENCE)
        return time.perf_counter() - began

    async def _read_page(self) -> None:
        while True:
            data = await self.socket.recv()
            self.received += len(data)
            message = ForwardMsg.FromString(data)
            element = message.delta.new_element
            if message.HasField("page_info_changed"):
                self.query = message.page_info_changed.query_string
            elif element.HasField("slider"):
                self.slider = element.slider
            elif element.HasField("exception"):
                self.errors.append(element.exception.message)
            elif message.HasField("script_finished"):
                return
