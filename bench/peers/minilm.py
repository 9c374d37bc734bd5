"""ibid's default search model: as fastembed runs it, and as ibid stored its vectors."""

from pathlib import Path
from typing import Any

import numpy
from fastembed import TextEmbedding
from fastembed.common.model_description import ModelSource, PoolingType

from bench.workspace import WORK

_NAME = "Xenova/all-MiniLM-L6-v2"
_TOKENS = 256
DIMENSIONS = 384
# See src/index/vector_store.cc.
HEADER_BYTES = 24
ROW = numpy.dtype([("values", "i1", DIMENSIONS), ("key", "<u8"), ("scale", "<f4"), ("", "<u4")])


def open_model() -> Any:
    """The same fp32 weights that ibid starts from, with the same limit on tokens."""
    TextEmbedding.add_custom_model(_NAME, PoolingType.MEAN, True, ModelSource(hf=_NAME), DIMENSIONS)
    model = TextEmbedding(_NAME, cache_dir=str(WORK / "hub"))
    model.model.tokenizer.enable_truncation(_TOKENS)
    return model


def stored_rows(file: Path) -> Any:
    return numpy.fromfile(file, ROW, offset=HEADER_BYTES)


def stored_vectors(file: Path, keys: list[str]) -> Any:
    rows = stored_rows(file)
    places = {str(key): place for place, key in enumerate(rows["key"].tolist())}
    chosen = rows[[places[key] for key in keys]]
    return chosen["values"].astype(numpy.float32) * chosen["scale"][:, None]
