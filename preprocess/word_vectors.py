"""Word vectors for `--word-vectors`, from the input embeddings of a pretrained model.

    python preprocess/word_vectors.py data/literary/bin/dict.text.txt data/literary/vectors.txt

A word that the model splits gets the mean of its pieces.
"""

import argparse
from itertools import islice
from pathlib import Path

import huggingface_hub
from safetensors import safe_open
from tokenizers import Tokenizer

from fairseq_styleeq.files import replacing


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("dictionary", type=Path)
    parser.add_argument("out", type=Path)
    parser.add_argument("--model", default="google-bert/bert-base-uncased")
    parser.add_argument("--words", type=int, default=18000, help="how many of the commonest words")
    args = parser.parse_args()

    tokenizer = Tokenizer.from_file(huggingface_hub.hf_hub_download(args.model, "tokenizer.json"))
    with safe_open(huggingface_hub.hf_hub_download(args.model, "model.safetensors"), "numpy") as weights:
        names = weights.keys()
        table = weights.get_tensor(next(name for name in names if name.endswith("word_embeddings.weight")))
    with (
        args.dictionary.open(encoding="utf-8") as lines,
        replacing(args.out) as draft,
        draft.open("w", encoding="utf-8") as out,
    ):
        for word in (line.split()[0] for line in islice(lines, args.words)):
            if pieces := tokenizer.encode(word, add_special_tokens=False).ids:
                print(word, *(f"{value:.4f}" for value in table[pieces].mean(axis=0).tolist()), file=out)


if __name__ == "__main__":
    main()
