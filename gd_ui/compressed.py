"""Sends static files. Each is compressed once, however many visitors ask for it."""

import asyncio
import gzip
import mimetypes
import re
from collections.abc import AsyncIterator
from concurrent.futures import Future, ThreadPoolExecutor
from functools import cache
from pathlib import Path

from starlette.datastructures import Headers
from starlette.responses import FileResponse, Response, StreamingResponse
from starlette.staticfiles import NotModifiedResponse, StaticFiles

_TAKES_GZIP = re.compile(r"\bgzip\b(?!\s*;\s*q=0(\.0*)?\s*(,|$))", re.IGNORECASE)
# Python asks Windows for these, which may call a script plain text.
_KINDS = {".js": "text/javascript", ".css": "text/css", ".woff2": "font/woff2"}
_PIECE = 2**16
# Compressing lets go of the interpreter, so it holds nothing up.
_WORKERS = ThreadPoolExecutor(2, "gzip")


@cache
def gzipped(file: Path) -> Future[bytes]:
    """The result is kept for good, so the file must be one of a fixed set."""
    return _WORKERS.submit(lambda: gzip.compress(file.read_bytes(), 6, mtime=0))


async def response(file: Path, asked: Headers, caching: str) -> Response:
    headers = {"Cache-Control": caching, "Vary": "Accept-Encoding"}
    kind = _KINDS.get(file.suffix) or mimetypes.guess_type(file)[0]
    answer: Response = FileResponse(file, 200, headers, kind, stat_result=file.stat())
    is_worth_it = file.suffix != ".woff2" and "Range" not in asked
    if is_worth_it and _TAKES_GZIP.search(asked.get("Accept-Encoding", "")):
        # Shielded, or one visitor who leaves would cancel it for all.
        content = await asyncio.shield(asyncio.wrap_future(gzipped(file)))
        headers |= {
            "Content-Encoding": "gzip",
            "Content-Length": str(len(content)),
            "ETag": answer.headers["ETag"].removesuffix('"') + '-gzip"',
            "Last-Modified": answer.headers["Last-Modified"],
        }
        answer = StreamingResponse(_pieces(content), 200, headers, kind)
    if StaticFiles().is_not_modified(answer.headers, asked):
        return NotModifiedResponse(answer.headers)
    return answer


async def _pieces(content: bytes) -> AsyncIterator[bytes]:
    """Sent whole, it would be copied into the buffer of every slow connection."""
    for start in range(0, len(content), _PIECE):
        yield content[start : start + _PIECE]
