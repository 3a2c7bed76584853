import pytest

from fairseq_styleeq.engines.rewriter.narrating import narrated


@pytest.mark.parametrize(
    ("source", "proposal", "narrator", "expected"),
    [
        ("I hurt myself.", "", "he", "He hurt himself."),
        ("I'm sure that I was right.", "", "they", "They're sure that they were right."),
        (
            "I try, and watch the door.",
            "She tries and watches a door.",
            "she",
            "She tries, and watches the door.",
        ),
        ("I don't know.", "He doesn't know.", "he", "He doesn't know."),
        ("Do I care?", "Does she care?", "she", "Does she care?"),
        ("Tom and I know it.", "Tom and she knows it.", "she", "Tom and she know it."),
        ("I was late, wasn't I?", "", "they", "They were late, weren't they?"),
        ("The copper mine was mine.", "", "he", "The copper mine was his."),
        ("I met Queen Elizabeth I.", "", "he", "He met Queen Elizabeth I."),
        ("Omar and I left.", "", "she", "Omar and she left."),
        ("My uncle left the US after World War I.", "", "he", "His uncle left the US after World War I."),
        ("I know that we have it.", "She knows that they has it.", "she", "She knows that they have it."),
        ("I'm sure you've won.", "She's sure you's won.", "she", "She's sure you've won."),
        ("The dogs bark at me.", "The dogs barks at her.", "she", "The dogs bark at her."),
    ],
)
def test_pronouns_go_by_the_table_and_verbs_by_the_proposal(source, proposal, narrator, expected):
    assert narrated(source, proposal, narrator) == expected


@pytest.mark.parametrize(("source", "proposal"), [("I walk home.", "She walk home."), ("I saw her.", "")])
def test_what_is_in_doubt_is_declined(source, proposal):
    assert narrated(source, proposal, "she") is None
