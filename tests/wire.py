"""What a visit sends over a hall's network, as Chromium counts it."""

from dataclasses import dataclass, field

from tests.driving import CHROMIUM, FLAGS, settle

# Browsers trust loopback as they do https, and offer it Brotli. Under this name they do neither.
HOST = "hall.test"
FIRST_FRAME = """new MutationObserver((_, watcher) => {
    if (!document.querySelector('.gd-player[data-frame]')) return;
    watcher.disconnect();
    requestAnimationFrame(() => setTimeout(() => { window.firstFrame = performance.now(); }));
}).observe(document, { subtree: true, attributeFilter: ['data-frame'] })"""
QUIET_MS = 500
LESSON = "lessons?scene=20"
PHONE = {"viewport": {"width": 390, "height": 844}, "is_mobile": True, "has_touch": True}


@dataclass
class Traffic:
    files: dict[str, int] = field(default_factory=dict)  # bytes by address, headers included
    socket: int = 0
    first_frame: float = 0  # seconds from asking for the page to the paint of its charts

    @property
    def total(self):
        return sum(self.files.values()) + self.socket


def chromium_in_a_hall(browser_type):
    flags = [*FLAGS, f"--host-resolver-rules=MAP {HOST} 127.0.0.1", "--no-proxy-server"]
    return browser_type.launch(executable_path=CHROMIUM, args=flags)


def traffic_of(page, url, **conditions):
    """Opens a page with charts, and counts until nothing more is fetched."""
    traffic, waiting = Traffic(), {}

    def asked(event):
        if event["request"]["url"].startswith("http"):
            waiting[event["requestId"]] = event["request"]["url"]

    def ended(event):
        if address := waiting.pop(event["requestId"], None):
            size = int(event.get("encodedDataLength", 0))
            traffic.files[address] = traffic.files.get(address, 0) + size

    def framed(event):
        traffic.socket += len(event["response"]["payloadData"]) * 3 // 4  # it comes as Base64

    tools = page.context.new_cdp_session(page)
    tools.on("Network.requestWillBeSent", asked)
    tools.on("Network.loadingFinished", ended)
    tools.on("Network.loadingFailed", ended)
    tools.on("Network.webSocketFrameReceived", framed)
    tools.on("Network.webSocketFrameSent", framed)
    tools.send("Network.enable")
    if conditions:
        tools.send("Network.emulateNetworkConditions", {"offline": False, **conditions})
    page.add_init_script(FIRST_FRAME)
    page.goto(url.replace("127.0.0.1", HOST), wait_until="commit")
    painted = page.wait_for_function("window.firstFrame", polling=100, timeout=90_000)
    traffic.first_frame = painted.json_value() / 1000
    settle(page)
    for _ in range(120):
        counted = traffic.total
        page.wait_for_timeout(QUIET_MS)
        if counted == traffic.total and not waiting:
            return traffic
    raise TimeoutError(f"the page is still fetching: {list(waiting.values())}")
