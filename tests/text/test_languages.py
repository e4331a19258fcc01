"""Text in other languages and scripts is split into sentences, paragraphs and passages."""

import pytest

from antilogy.analyses.passages import windows
from antilogy.text.clauses import LONGEST, proposition_spans
from antilogy.text.layout import paragraph_numbers
from antilogy.text.sentences import sentence_spans

WRAPPED = (
    "我们反对关闭图书馆因为它是镇上唯一可以让学\n生安静做作业的地方而且许多老人每天都去那里\n看报。"
)


@pytest.mark.parametrize(
    "marked",
    [
        "Wir feiern am 3. Oktober. |Das Fest gibt es seit dem 19. Jahrhundert.",
        "Sitzung am 3. Oktober",
        "Es ist am 3. |Dann gilt Tempo 30. |Kinder sind sicherer.",
        "Es gilt vom 1. bis 3.10. für die 3. und 4. Klasse, nicht am 2.Mai oder ab 9.11.2024.",
        "Termine: 1. Mai, 2. Juni und 3. Juli. |Ludwig XIV. war nicht dabei.",
        "Meine Gründe: |1. Es ist billig. |2. Es hilft der 3. Klasse.",
        "Die Sitzung des Ausschusses ist am\n3. April im Rathaus.",
        "Das gilt z. B. für Busse bzw. Bahnen, d.h. Die Linie 4 (vgl. Abs. 2, Nr. 5).",
        "Es kostet ca. 3 Mio. Euro inkl. Steuer. |Uns fehlt Geld. |Busse usw. |Das reicht.",
        "Ich wohne in der Hauptstr. 5. |Er sagte: „Nein.“ |Sie rief: »Doch!« |Das war alles.",
        "Pourquoi pas ? |parce que c'est cher\u00a0! |Quoi ? ! |M. Roux et Mme. Petit le savent.",
        "Il a dit : « C'est non. » |« Pourquoi ? » demanda la foule. |Il y en a. |Mais peu.",
        "Es caro.|¿Por qué? |¡No lo sé! |La Sra. Ruiz vive en la Avda. Sur, pág. 3, etc. |¿Y qué?",
        "Digo que no. |Y los EE. UU. tampoco. |«¿Vienes?», dijo.",
        "Il sig. Rossi e il dott. Neri non sono qui. |Ci sono bus, tram ecc. ma non treni.",
        "Ik wil bijv. een bus, o.a. naar het dorp. |Dat is niet duur.",
        "To jest ok. 5 km od ul. Długiej, np. w 2. klasie. |Nie chcę.",
        "Bu 3. madde çok kötü. |Ben istemiyorum.",
        "Я живу на ул. Мира, т.е. в центре, и плачу 5 тыс. руб. |Это дорого.",
        "यह महँगा है। |क्या आप सहमत हैं? |मैं नहीं हूँ।|डॉ. शर्मा ने रु. 500 दिए॥१॥ |ठीक है",
        "هذا مكلف. |هل توافق؟ |لا!|قال د. أحمد ذلك؟! |انتهى.\u200f |نعم",
        "یہ مہنگا ہے۔ |میں نہیں مانتا۔",
        "太贵了。|你同意吗？！|他说：“不行。”|我反对!|真的吗?|好。👍|涨了3.5倍.|算了．|对",
        "我读过《为什么？》这本书。|“真的？”，他问。|这种“谁怕谁！”的态度不好。",
        "「高い。」と彼は言った。|私もそう思う。",
        f"反对的理由\n|{WRAPPED}",
        "I am 3. |October was wet. |We met at 9 am\n|2. Lunch",
        "Smith et al. Found it in Los Angeles, and I've 3. |Nobody minds.",
        "We agree with the plan and with its cost.\n\n|Wir feiern im 19. Bezirk und auf dem Land.",
    ],
)
def test_sentences_end_where_a_reader_ends_them(marked):
    text = marked.replace("|", "")
    expected = [piece.strip() for piece in marked.split("|")]
    assert [text[start:end] for start, end in sentence_spans(text)] == expected


def test_a_bar_is_a_danda_only_after_devanagari():
    assert len(sentence_spans("यह महँगा है| मैं नहीं मानता |")) == 2
    assert len(sentence_spans("cheap | quick")) == 1


@pytest.mark.parametrize(
    "clause", ["这个计划花钱太多而且没有用，", "هذه الخطة مكلفة ولا فائدة منها،"]
)
def test_an_endless_sentence_is_cut_at_its_commas(clause):
    text = clause * 100
    spans = proposition_spans(text)
    assert all(text[end - 1] == clause[-1] and end - start <= LONGEST for start, end in spans)


def test_a_line_that_ends_with_a_danda_ends_a_paragraph():
    text = f"{'यह योजना बहुत महँगी है और ' * 7}बेकार है।\n{'हम इसका विरोध करते हैं और ' * 7}करेंगे।"
    assert paragraph_numbers(text, sentence_spans(text)) == [0, 1]


@pytest.mark.parametrize(
    ("text", "passages"),
    [
        ("यह है। दाम बढ़े।", ["यह है।", "दाम बढ़े।"]),
        ("هل ارتفعت الأسعار؟ نعم.", ["هل ارتفعت الأسعار؟ نعم."]),
        ("「涨价了吗？」涨了。", ["「涨价了吗？」涨了。"]),
    ],
)
def test_a_passage_is_an_assertion_with_the_question_that_it_answers(text, passages):
    assert [text[each.start : each.end] for each in windows(text)] == passages
