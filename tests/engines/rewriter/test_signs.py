from zlib import crc32

from fairseq_styleeq.engines.rewriter.critic import places_of
from fairseq_styleeq.engines.rewriter.signs import read_signs


def test_signs_are_where_learned_styles_have_stored_them():
    """If they move, build the critic again, and migrate each STYLE.signs.npz from its STYLE.pairs.json."""
    source = "She put the joke on the table while he slept."
    places = places_of(read_signs("gothic", source, "She placed the joke upon the table, whilst he slept."))
    assert (len(places), crc32(places.astype("<i4").tobytes())) == (87, 1502985338)
