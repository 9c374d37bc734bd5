"""LlamaIndex's query engine, with its own prompt and eight passages."""

import json
import sys
import time
from pathlib import Path
from typing import Any

from llama_index.core import Document, Settings, VectorStoreIndex
from llama_index.core.embeddings import BaseEmbedding
from llama_index.llms.ollama import Ollama

from bench.peers.minilm import open_model

_MODEL = open_model()


class MiniLM(BaseEmbedding):
    def _get_text_embedding(self, text: str) -> Any:
        return next(iter(_MODEL.embed(text))).tolist()

    def _get_query_embedding(self, query: str) -> Any:
        return self._get_text_embedding(query)

    async def _aget_query_embedding(self, query: str) -> Any:
        return self._get_text_embedding(query)


def main(vault: str, questions: str, engine: str, model: str) -> None:
    Settings.embed_model = MiniLM()
    # The context and temperature are ibid's; with another context the engine would load anew.
    Settings.llm = Ollama(
        model, engine, 0.1, 8192, request_timeout=600, additional_kwargs={"num_predict": 200}
    )
    notes = [Document(text=note.read_text()) for note in sorted(Path(vault).glob("*.md"))]
    asker = VectorStoreIndex.from_documents(notes).as_query_engine(
        similarity_top_k=8, streaming=True
    )
    replies = []
    for question in json.loads(Path(questions).read_text()):
        start = time.perf_counter()
        pieces = asker.query(question).response_gen
        first = next(pieces, "")
        replies.append((time.perf_counter() - start, first + "".join(pieces)))
    print(json.dumps(replies))


if __name__ == "__main__":
    main(*sys.argv[1:])
