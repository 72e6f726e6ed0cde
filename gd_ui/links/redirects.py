"""Released links to pages that have moved are sent on before a session starts.

The shell can do the same, as it must on a host that runs no middleware. But that leaves steps in
the browser's history which Back would have to climb over.
"""

from urllib.parse import parse_qs, urlencode

from starlette.responses import RedirectResponse
from starlette.types import ASGIApp, Receive, Scope, Send

from gd_ui.links.released import translated, unknown


def redirecting(app: ASGIApp) -> ASGIApp:
    async def serve(scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "http" and scope["method"] == "GET":
            name = scope["path"].rpartition("/")[2]
            link = parse_qs(scope["query_string"].decode(errors="replace"), keep_blank_values=True)
            page, today = translated(name, link)
            if page != name and not any(unknown(link)):
                # Relative, so that it holds under a base path and behind a proxy.
                address = f"./{'' if page == 'descend' else page}?{urlencode(today, True)}"
                await RedirectResponse(address)(scope, receive, send)
                return
        await app(scope, receive, send)

    return serve
