"""The tables in pairs/ to the guards' lexicon, which is a file of the package. Run it after adding pairs."""

import argparse
import json
from pathlib import Path

from fairseq_styleeq.corpora import bible, prose_recipe
from fairseq_styleeq.corpora.exchanges import learn_lexicon
from fairseq_styleeq.engines.guards.lexicon import LEXICON_FILE
from fairseq_styleeq.engines.rewriter.prompt import PLAIN

#: The other kinds of pairs are these turned round, or mixed.
RESTYLED = ("modern", "modern-far", "listed", "corrected", "passed", "other-levels")
PARAPHRASED = ("plain", "books-back", "verses")
EDITED = ("edits", "edits-corrected")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pairs", type=Path, help="the project's pairs folder")
    parser.add_argument("bibles", type=Path, help="a folder of Bible versions, with the KJV and the WEB")
    args = parser.parse_args()
    kinds = prose_recipe.read_pairs(args.pairs, bible.read_versions(args.bibles))["train"]
    restyled, paraphrased, edited = (
        [pair for kind in each for pair in kinds[kind]] for each in (RESTYLED, PARAPHRASED, EDITED)
    )
    # What old prose may become in plain English, as "tables" may "tablets", is no exchange for other styles.
    paraphrased += [pair for pair in restyled if pair.style == PLAIN]
    restyled = [pair for pair in restyled if pair.style != PLAIN]
    close, loose, edits = (
        [(pair.source, pair.target) for pair in each] for each in (restyled, paraphrased, edited)
    )
    lexicon = learn_lexicon(close, loose, edits, sorted({*prose_recipe.DESCRIPTIONS, *bible.DESCRIPTIONS}))
    LEXICON_FILE.write_text(json.dumps(lexicon, indent=0, ensure_ascii=False) + "\n", "utf-8")
    print(f"{len(lexicon['exchanges']):,} terms have exchanges")


if __name__ == "__main__":
    main()
