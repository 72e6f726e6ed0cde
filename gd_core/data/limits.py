"""How large a table may be. Both limits follow the one upload-size setting."""

from dataclasses import dataclass

from gd_core.errors import DataError

BYTES_PER_MEGABYTE = 1024 * 1024  # as Streamlit's uploader counts
CELLS_PER_MEGABYTE = 100_000
MOST_COLUMNS = 16_384  # a full Excel sheet; each column costs time, however short it is


@dataclass(frozen=True)
class Limits:
    megabytes: int = 500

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
