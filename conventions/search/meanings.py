"""How near a query lies to each entry, by the model that PRECEDENT_EMBEDDING_MODEL names.

An entry's vector is the mean of those of its titles, keywords, questions and rule. It is kept on disk under a digest
of the model's name and those texts, so a restart encodes nothing and an edit encodes one entry.
"""

import hashlib
import json
import logging
import threading
from collections.abc import Mapping, Sequence
from concurrent.futures import Future, wait
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

from django.conf import settings

from conventions.mining import embeddings
from conventions.mining.embeddings import EmbeddingError, Vectors
from conventions.search.documents import SAYINGS, Document, Field, Key
from validator.project.writing import write_private

logger = logging.getLogger(__name__)

# Long enough to encode an edited entry. Loading the model takes longer, and words alone answer meanwhile.
PATIENCE_SECONDS = 3.0
_ENTRIES_AT_ONCE = 64
_MOST_READ = 300

# A model's tokenizer is not safe to share between threads.
_encoding = threading.Lock()
_preparing = threading.Lock()
_unusable: set[str] = set()


class Meanings:
    def __init__(self, model: str, documents: Mapping[Key, Document]) -> None:
        self.model = model
        self._keys = list(documents)
        self._vectors: Future[Vectors | None] = Future()
        threading.Thread(target=self._prepare, args=[[*documents.values()]], name="search-vectors", daemon=True).start()

    def is_ready(self, patience: float | None) -> bool:
        """With None, it waits for as long as it takes."""
        return bool(wait([self._vectors], patience).done) and self._vectors.result() is not None

    def nearness(self, query: str) -> dict[Key, float]:
        """Cosines. Empty while the model cannot answer."""
        if self.model in _unusable or not self.is_ready(PATIENCE_SECONDS):
            return {}
        vectors = self._vectors.result()
        assert vectors is not None
        try:
            return dict(zip(self._keys, (vectors @ _of_query(self.model, query[:_MOST_READ])).tolist(), strict=True))
        except (EmbeddingError, ValueError) as error:
            _give_up(self.model, error)
            return {}

    def _prepare(self, documents: Sequence[Document]) -> None:
        vectors = None
        try:
            with _preparing:
                if documents and self.model not in _unusable:
                    vectors = _of_entries(self.model, documents)
        except Exception as error:  # Nobody else would hear of it in this thread.
            _give_up(self.model, error)
        self._vectors.set_result(vectors)


@lru_cache(maxsize=1024)
def _of_query(model: str, query: str) -> Vectors:
    vector: Vectors = _encode(model, [query])[0]
    return vector


def _of_entries(model: str, documents: Sequence[Document]) -> Vectors:
    size = len(_of_query(model, "search"))
    import numpy as np

    sayings = [tuple(one.written(*SAYINGS, Field.KEYWORDS)) for one in documents]
    known = {texts: vector for texts in sayings if len(vector := _stored(model, texts)) == size}
    missing = [texts for texts in dict.fromkeys(sayings) if texts not in known]
    for start in range(0, len(missing), _ENTRIES_AT_ONCE):
        batch = missing[start : start + _ENTRIES_AT_ONCE]
        rows = iter(_encode(model, [text for texts in batch for text in texts]))
        for texts in batch:
            total = np.sum([next(rows) for _ in texts], axis=0)
            stored = embeddings.to_bytes(total / (np.linalg.norm(total) or 1))
            _store(_path(model, texts), stored)
            # As it will be read back, so that a restart changes no order.
            known[texts] = embeddings.from_bytes(stored)
    return np.stack([known[texts] for texts in sayings])


def _encode(model: str, texts: Sequence[str]) -> Vectors:
    with _encoding:
        return embeddings.encode(model, texts)


def _path(model: str, texts: Sequence[str]) -> Path:
    return Path(settings.SEARCH_VECTORS_DIR) / hashlib.sha256(json.dumps([model, texts]).encode()).hexdigest()


def _stored(model: str, texts: Sequence[str]) -> Vectors:
    """Empty if there is none, or a damaged one."""
    with suppress(OSError, ValueError):
        return embeddings.from_bytes(_path(model, texts).read_bytes())
    return embeddings.from_bytes(b"")


def _store(path: Path, vector: bytes) -> None:
    """A folder that cannot be written costs time at the next start, and nothing else."""
    with suppress(OSError):
        write_private(path, vector)


def _give_up(model: str, error: Exception) -> None:
    if model not in _unusable:
        _unusable.add(model)
        logger.warning("Search goes by words alone until the next start. %s", error)
