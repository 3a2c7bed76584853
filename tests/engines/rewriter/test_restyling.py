"""The shipped critic, on the drafts of a network that follows a script."""

from fairseq_styleeq.engines.protocol import Brief
from fairseq_styleeq.engines.request import Request
from fairseq_styleeq.engines.rewriter.judge import Judge
from fairseq_styleeq.engines.rewriter.network import Decoded
from fairseq_styleeq.engines.rewriter.restyling import Restyling
from fairseq_styleeq.engines.rewriter.settings import RewriterSettings
from fairseq_styleeq.engines.rewriter.writer import Writer

SOURCE = "She put the joke on the table while he slept."
SOUND = "She placed the joke upon the table whilst he slept."
GARBLED = "She placed the jag of the jag upon the table whilst he slept."


class Scripted:
    def __init__(self, drafts, surprise=4.0):
        self.drafts, self.surprise = drafts, surprise

    def decode(self, prompts, beam):
        drafts = [self.drafts.get(prompt.level, GARBLED) for prompt in prompts]
        return [
            [Decoded(draft, self.surprise)] if prompt.sentence == SOURCE else []
            for prompt, draft in zip(prompts, drafts, strict=True)
        ]


def first_candidate(network, text=SOURCE, style="gothic", **options):
    writer = Writer(network, Judge.of(style, most_doubt=RewriterSettings.most_doubt, most_surprise=8))
    attempts = Restyling(writer, Request(style=style, **options), usual_strength=0.5).attempts()
    return next((each.text for attempt in attempts for each in attempt([Brief(text)])[0]), None)


def test_a_sound_draft_is_proposed_and_a_garbled_one_never():
    assert first_candidate(Scripted({2: SOUND})) == SOUND
    assert first_candidate(Scripted({})) is None


def test_a_bold_level_that_fails_gives_way_to_milder_ones_down_to_the_usual():
    assert first_candidate(Scripted({2: SOUND}), strength=1.0) == SOUND
    assert first_candidate(Scripted({1: SOUND}), strength=1.0) is None


def test_a_part_with_no_sound_draft_stays():
    assert first_candidate(Scripted({2: SOUND}), f"{SOURCE} Go on.") == f"{SOUND} Go on."


def test_a_style_that_the_critic_does_not_know_is_judged_by_surprise():
    assert first_candidate(Scripted({}), style="nonsense") == GARBLED
    assert first_candidate(Scripted({}, surprise=30.0), style="nonsense") is None
