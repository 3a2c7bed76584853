import pytest

from fairseq_styleeq.engines.rewriter.modernizing import modernized


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("Thou art my friend, and thou wilt stay.", "You are my friend, and you will stay."),
        ("He loveth her, and carrieth what he stoppeth.", "He loves her, and carries what he stops."),
        (
            "He putteth up thine sword; the fault is thine alone.",
            "He puts up your sword; the fault is yours alone.",
        ),
        ("He goeth and seeth.", "He goes and sees."),
        ("Knowest thou the greatest art?", "Do you know the greatest art?"),
        ("Why stand ye here? Why are ye sad?", "Why do you stand here? Why are you sad?"),
        ("Whence camest thou, and what doest thou?", "Whence came you, and what do you do?"),
        (
            "He turned, and saith, Build an house in an hour.",
            "He turned, and said, Build a house in an hour.",
        ),
        ("Art not thou glad? How dost thou?", "Are not you glad? How are you?"),
        ("Thou art a merry man and carest little.", "You are a merry man and care little."),
        ("Thou art my best and dearest.", "You are my best and dearest."),
        ("Thou canst eat and digest an hors d'oeuvre.", "You can eat and digest an hors d'oeuvre."),
        ("Go ye in, and be thou still.", "Go in, and be still."),
        ("Come, say thou art glad.", "Come, say you are glad."),
        ("Turn thee, and flee.", "Turn yourself, and flee."),
        ("That blood of thine is cold.", "That blood of yours is cold."),
        ("'Tis thine own.", "It's your own."),
    ],
)
def test_old_forms_give_way(old, new):
    assert modernized(old) == new


def test_todays_words_stay():
    text = "You can digest it, you honest men rest best, you love art; Elizabeth has her twentieth teeth."
    assert modernized(text) == text
