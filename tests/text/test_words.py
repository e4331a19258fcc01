from collections import Counter

import pytest

from antilogy.analyses.themes.wording import keywords
from antilogy.text.words import content_words, stems, terms


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("We don't need the car park's barrier", "car park barrier"),
        ("War memorial", "war memorial"),
        ("Die Straße war für Fußgänger zu schmal", "straße fußgänger schmal"),
        ("Il faut fermer l'école, car elle est vide", "fermer école vide"),
        ("Er moeten meer bussen naar het dorp", "bussen dorp"),
        ("Não há ônibus para o bairro", "ônibus bairro"),
        ("To jest za drogie dla miasta", "drogie miasta"),
        ("Bu yol için çok dar", "yol dar"),
        ("Это слишком дорого для города", "дорого города"),
        ("शहर में और बसें होनी चाहिए।", "शहर बसें"),
        ("يجب أن تكون الحافلات مجانية", "الحافلات مجانية"),
        ("我们的公共交通很差", "公共交通"),
    ],
)
def test_the_words_that_carry_a_point(text, words):
    assert list(filter(None, content_words(text))) == words.split()


@pytest.mark.parametrize(
    ("own", "others", "first"),
    [
        (["More bike lanes, please", "Bike lanes are unsafe"], "Please fix parks", "bike lanes"),
        (["Die Radwege sind schmal", "Wir brauchen Radwege"], "Die Parks sind schön", "Radwege"),
        (["公共交通太贵了", "请改善公共交通"], "公园太少了", "公共交通"),
        (["बिजली बहुत महंगी है", "गाँव में बिजली नहीं है"], "सड़क खराब है", "बिजली"),
        (["האוטובוסים מאחרים", "אין מספיק האוטובוסים"], "אין גינות", "האוטובוסים"),
    ],
)
def test_keywords_are_what_a_theme_shares_and_the_others_lack(own, others, first):
    texts = [*own, *[others] * 4]
    everywhere = Counter(term for text in texts for term in terms(text))
    assert keywords(own, everywhere, len(texts)) == [first]


@pytest.mark.parametrize(
    ("one", "other", "are_alike"),
    [
        ("The taxes on swimming", "A tax on swims", True),
        ("The community", "The communications", False),
        ("Die Straßen sind für Kinder da", "Die Straße ist für ein Kind da", True),
    ],
)
def test_forms_of_one_word_share_a_stem(one, other, are_alike):
    assert (stems(one) == stems(other)) == are_alike
