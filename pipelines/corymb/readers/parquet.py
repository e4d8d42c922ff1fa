"""Parquet files."""

from corymb.errors import InputError
from corymb.readers.source import Numbered, Source

_BATCH_ROWS = 8192


def read_parquet(source: Source) -> Numbered:
    try:
        import pyarrow
        from pyarrow.parquet import ParquetFile
    except ImportError:
        raise source.error("Parquet needs an extra: pip install 'corymb[parquet]'.") from None

    source.unit = "row"
    try:
        file = ParquetFile(source.data, pre_buffer=False)
        groups = [file.metadata.row_group(at) for at in range(file.metadata.num_row_groups)]
        # A run of equal values takes no room in the file, but each takes some in memory.
        source.check_unpacked(
            sum(g.total_byte_size + 8 * g.num_rows * g.num_columns for g in groups)
        )
        # Damage that this reports as an error would abort the process in `group.column`.
        file.scan_contents()
        chunks = [group.column(at) for group in groups for at in range(group.num_columns)]
        sizes = [chunk.total_uncompressed_size for chunk in chunks]
        source.check_unpacked(sum(sizes) + 8 * sum(chunk.num_values for chunk in chunks))
        # Every row of a batch may repeat one value, which is at most as large as its chunk.
        batch_rows = max(1, min(_BATCH_ROWS, source.allowance // max([1, *sizes])))
        categorical = any("dictionary<" in str(kind) for kind in file.schema_arrow.types)
        done = 0
        for batch in file.iter_batches(batch_rows, use_threads=False):
            source.count_unpacked(batch.nbytes)
            rows = batch.to_pylist()
            if categorical:  # such a batch holds each value once, however many rows have it
                source.count_unpacked(len(str(rows)))
            yield from enumerate(rows, done + 1)
            done += batch.num_rows
    except InputError:
        raise
    except (pyarrow.ArrowException, OSError, ValueError, OverflowError) as error:
        raise source.error(f"the Parquet data is cut off or damaged ({error}).") from None
