"""The shipped critic, on the drafts of a network that follows a script."""

from fairseq_styleeq.engines.protocol import Brief
from fairseq_styleeq.engines.request import Request
from fairseq_styleeq.engines.rewriter.network import Decoded
from fairseq_styleeq.engines.rewriter.restyling import Restyling
from fairseq_styleeq.engines.rewriter.settings import RewriterSettings

SOURCE = "She put the joke on the table while he slept."
SOUND = "She placed the joke upon the table whilst he slept."
GARBLED = "She placed the jag of the jag upon the table whilst he slept."


class Scripted:
    def __init__(self, drafts, surprise=4.0):
        self.drafts, self.surprise = drafts, surprise

    def decode(self, prompts, beam=1, starts=()):
        keys = starts or [prompt.level for prompt in prompts]
        return [[Decoded(self.drafts.get(key, GARBLED), self.surprise)] for key in keys]


def first_candidate(network, style="gothic", text=SOURCE):
    attempts = Restyling(network, RewriterSettings(), Request(style=style)).attempts()
    return next((each.text for attempt in attempts for each in attempt([Brief(text)])[0]), None)


def test_a_sound_draft_is_proposed_and_a_garbled_one_never():
    assert first_candidate(Scripted({3: SOUND})) == SOUND
    assert first_candidate(Scripted({})) is None


def test_the_model_goes_on_from_the_sources_word_at_the_risky_move():
    assert first_candidate(Scripted({"She placed the joke on": SOUND, "She placed the joke": SOUND})) == SOUND


def test_a_milder_level_follows_a_bold_one_that_failed():
    assert first_candidate(Scripted({2: SOUND})) == SOUND


def test_a_part_with_no_sound_draft_stays():
    class Twofold:
        def decode(self, prompts, beam=1, starts=()):
            return [[Decoded(SOUND, 4.0)] if prompt.sentence == SOURCE else [] for prompt in prompts]

    assert first_candidate(Twofold(), text=f"{SOURCE} Go on.") == f"{SOUND} Go on."


def test_a_style_that_the_critic_does_not_know_is_judged_by_surprise():
    assert first_candidate(Scripted({}), style="nonsense") == GARBLED
    assert first_candidate(Scripted({}, surprise=30.0), style="nonsense") is None
