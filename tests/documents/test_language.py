import pytest

from fairseq_styleeq.documents.language import is_foreign


@pytest.mark.parametrize(
    "text",
    [
        "Je ne sais pas pourquoi il est venu.",
        "Ich weiß nicht, was in dem Haus ist.",
        "No sé por qué vino a la casa.",
        "Non so perché è venuto a casa.",
        "Я не знаю, почему он пришёл.",
        "彼がなぜ来たのか分からない。",
        "En tiedä miksi hän tuli.",
    ],
)
def test_other_languages(text):
    assert is_foreign(text)


@pytest.mark.parametrize(
    "text",
    [
        "Adam, Sheth, Enosh,",
        "Die, villain!",
        "Van Helsing met Le Fanu.",
        "Jesus wept.",
        "It had a je ne sais quoi about it.",
    ],
)
def test_in_doubt_it_is_english(text):
    assert not is_foreign(text)
