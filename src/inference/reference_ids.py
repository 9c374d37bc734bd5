"""Prints the ids that Hugging Face's tokenizers gives, for tokenizer_test.cc.

Usage: reference_ids.py TOKENIZER_JSON TEXTS_JSON LIMIT
"""

import json
import sys
from pathlib import Path

from tokenizers import Tokenizer  # type: ignore[import-untyped]


def main(tokenizer_file: str, texts_file: str, limit: str) -> None:
    tokenizer = Tokenizer.from_file(tokenizer_file)
    tokenizer.no_padding()
    tokenizer.enable_truncation(int(limit))
    texts = json.loads(Path(texts_file).read_bytes())
    print(json.dumps([encoding.ids for encoding in tokenizer.encode_batch(texts)]))


if __name__ == "__main__":
    main(*sys.argv[1:])
