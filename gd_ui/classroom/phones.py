"""The phones in a room. Each names itself, and none is known by address: a hall may share one."""

import time
from dataclasses import dataclass

MOST_PHONES = 2_000
REQUESTS_A_SECOND, BURST = 3, 20  # from one phone
# In seconds. The page asks for news every two, unless the phone is locked.
SILENT, GONE = 15, 600


@dataclass(slots=True)
class Phone:
    joined: float
    heard: float
    idle_at: float = 0.0  # for the rate limit

    @property
    def has_stayed(self) -> bool:
        """A phone comes back for news. A flood of joins does not."""
        return self.heard > self.joined + 1


class Phones(dict[str, Phone]):
    def seat(self, name: str) -> bool:
        """In a full room, one that never stayed gives way, or else the one silent for longest."""
        now = time.monotonic()
        if len(self) >= MOST_PHONES:
            other, phone = min(self.items(), key=lambda one: (one[1].has_stayed, one[1].heard))
            if phone.has_stayed and phone.heard > now - SILENT:
                return False
            del self[other]
        self[name] = Phone(now, now)
        return True

    def hear(self, name: str) -> bool:
        """Whether this request is within the phone's rate."""
        phone = self[name]
        phone.heard = now = time.monotonic()
        if (idle_at := max(phone.idle_at, now)) > now + BURST / REQUESTS_A_SECOND:
            return False
        phone.idle_at = idle_at + 1 / REQUESTS_A_SECOND
        return True

    def present(self) -> set[str]:
        now = time.monotonic()
        return {
            name
            for name, phone in self.items()
            if phone.heard > now - (GONE if phone.has_stayed else SILENT)
        }
