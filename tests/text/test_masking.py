import re
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from antilogy.core.text import word_set
from antilogy.text.masking import masked, personal_details

CASES = Path(__file__).parents[1] / "cases/personal-details"
TITLES = word_set("Mr and Mrs Ms Miss Dr Mayor Professor Father Rev Sergeant Frau Monsieur Doña")


def shown(file):
    """The share of {names}, and the <other details>, of which any part is left."""
    counts, left = {"{": 0, "<": 0}, {"{": [], "<": []}
    for line in (CASES / file).read_text(encoding="utf-8").splitlines():
        safe = re.findall(r"\w+", re.sub(r"\[.*?\]", "", masked(re.sub("[{}<>]", "", line))))
        around = re.findall(r"\w+", re.sub("[{<].*?[}>]", " ", line))
        for kind, detail in re.findall("([{<])(.*?)[}>]", line):
            counts[kind] += 1
            words = set(re.findall(r"\w+", detail)) - TITLES
            left[kind] += [detail] * any(safe.count(word) > around.count(word) for word in words)
    return len(left["{"]) / counts["{"], left["<"]


@pytest.mark.parametrize("file", ["validation.txt", "test.txt"])
def test_no_detail_is_left_and_few_names_are(file):
    names, details = shown(file)
    assert details == []
    assert names <= 0.1


@pytest.mark.parametrize(
    "text",
    [
        "It cost £1,200,000 in 2019, $15.50 an hour, and 2 500 000 € or 1.250.000 Euro since.",
        "The 100000km of road cost 1234567 euros.",
        "Between 2019-2023 it rose from 10000-15000 to 3000000, or by 12.5%.",
        "The years 2016 2017 2018 and 2019/20 were dry, and 120 000 000 litres were lost.",
        "Open it 09.00-17.30 from 12/03/2025, or from 2025-04-01, and 24/7 by 3 March 2026.",
        "I was born in 1950, and the 36 bus on Mill Lane has been late since 2019.",
        "A 4 lane road, a 3 way stop and a 20 minute walk will not help the A38, I-65 or 31-W.",
        "In 2019 Station Road flooded, and PM2.5, CO2 and COVID-19 made it worse. Call 999.",
        "Bowling Green and Seattle need a Sunday bus, as Warren County had in May.",
        "Will the council listen? Mark my words, the Victoria Road School will close.",
        "The Mayor Should Resign Now",
        "Overdevelopment of the coast is bad for NZers, says #Savethecoast.",
        "Keep the border with Northern Ireland open.",
        "Дорога слишком узкая. Нужен тротуар.",
        "THE BUS IS LATE AND THE PARK IS A MESS",
        "Die Stadt soll 25000 Bäume pflanzen und im Sommer den Radweg am Bahnhof ausbauen.",
        "La mairie doit rénover les 3 écoles de Lyon avant 2030.",
        "El Ayuntamiento de Madrid gastó 1.500.000 euros en 2024.",
    ],
)
def test_figures_dates_and_places_stay(text):
    assert masked(text) == text


@pytest.mark.parametrize(
    "text", ["I blame {}.", "People like {} have no say.", "Ask {} about it.", "No. Regards, {}"]
)
@pytest.mark.parametrize("name", ["Tendai", "McKeever", "DeShawn", "Ngozi Winterbottom"])
def test_an_unusual_name_is_masked(text, name):
    assert masked(text.format(name)) == text.format("[name]")


def test_a_label_says_what_was_there():
    text = "Write to Jo Bloggs, 4 Mill Lane, ZZ9 9ZZ, born 1/2/90, 07700 900123 or jo@example.org."
    rest = "[address], [postcode], born [birth date], [phone] or [e-mail]."
    assert masked(text) == f"Write to [name], {rest}"
    assert masked(text, names=False) == f"Write to Jo Bloggs, {rest}"


def test_a_cut_through_a_detail_shows_none_of_it():
    assert masked("Ring 07700 900123 today", end=10) == "Ring [phone]"
    assert masked("Ring 07700 900123 today", start=14) == "[phone] today"


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.lists(st.sampled_from(["Mr ", "Jo ", "de ", "J.", "12 ", "Mill ", "Lane", "@", ", "])))
def test_details_are_in_order_and_apart(pieces):
    edges = [edge for start, end, _ in personal_details("".join(pieces)) for edge in (start, end)]
    assert edges == sorted(edges)
