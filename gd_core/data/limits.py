"""How large a table may be. All the limits follow the one upload-size setting."""

from collections.abc import Callable
from dataclasses import dataclass, field

from gd_core.errors import DataError

BYTES_PER_MEGABYTE = 1024 * 1024  # as Streamlit's uploader counts
CELLS_PER_MEGABYTE = 100_000
MOST_COLUMNS = 16_384  # a full Excel sheet; each column costs time, however short it is
MOST_SHEETS = 1_000
LEAST_MEMORY = 300  # MB


@dataclass(frozen=True)
class Limits:
    megabytes: int = 500
    # Told how many more megabytes each step of a reading may take. It can wait, or refuse.
    make_room: Callable[[float], None] | None = field(default=None, compare=False, repr=False)

    @property
    def cells(self) -> int:
        return self.megabytes * CELLS_PER_MEGABYTE

    @property
    def file_bytes(self) -> int:
        return self.megabytes * BYTES_PER_MEGABYTE

    def check_size(self, size: int) -> None:
        if size > self.file_bytes:
            raise DataError(f"The file is larger than the limit of {self.megabytes:,} MB.")

    def check_cells(self, rows: int, columns: int, what: str = "The table") -> None:
        if rows * columns > self.cells:
            raise DataError(
                f"{what} spans at least {rows:,} rows and {columns:,} columns, which is past "
                f"the limit of {self.cells:,} cells."
            )
        if columns > MOST_COLUMNS:
            raise DataError(f"{what} has {columns:,} columns; the limit is {MOST_COLUMNS:,}.")

    def check_text(self, size: int) -> None:
        """`size` is the bytes of all the cells' text, with every repeat spelt out."""
        if size > 2 * self.file_bytes:
            raise DataError(f"The file's text unpacks past the limit of {2 * self.megabytes:,} MB.")

    def reserve(self, size: float) -> None:
        """Call before a step that may take `size` more bytes than are in use now.

        The sizes come from the peaks that benchmarks/reading_memory.py measures.
        """
        megabytes, most = size / BYTES_PER_MEGABYTE, max(10 * self.megabytes, LEAST_MEMORY)
        if megabytes > most:
            raise DataError(
                f"Reading the file could take {megabytes:,.0f} MB of memory, which is past the "
                f"limit of {most:,} MB. Delete the rows and columns that you do not need."
            )
        if self.make_room:
            self.make_room(megabytes)


DEFAULT_LIMITS = Limits()
