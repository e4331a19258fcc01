import pytest
from hypothesis import given
from hypothesis import strategies as st

from antilogy.core.decoding import decode
from antilogy.core.text import for_encoder, joined, storable
from antilogy.text.language import is_foreign

SAMPLE = "The café’s “plan” costs €5.\r\nIt fails."


@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]
)
def test_every_usual_encoding_gives_the_same_text(encoding):
    assert decode(SAMPLE.encode(encoding)) == SAMPLE


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("The café is good", "cp1252"),
        ("Radfahren macht hier keinen „Spaß“ mehr.", "cp1252"),
        ("Die Straße für Fußgänger zu öffnen wäre schön.", "mac-roman"),
        ("Zamknięcie ulicy to świetny pomysł, będzie bezpieczniej.", "cp1250"),
        ("Caddenin kapatılmasına karşıyım çünkü dükkânlar müşteri kaybeder.", "cp1254"),
        ("Я против закрытия улицы, магазины потеряют клиентов.", "koi8-r"),
        ("道路の閉鎖に反対です。店が客を失います。", "euc-jp"),
        ("Я против закрытия улицы.", "cp1251"),
        ("道路の閉鎖に反対です。", "cp932"),
        ("我反对关闭这条街道。", "gb18030"),
    ],
)
def test_short_texts_are_detected(text, encoding):
    assert decode(text.encode(encoding)) == text


@pytest.mark.parametrize("start", ["BMI", "MZ", "ID3", "OTTO", "PAR1"])
@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_text_may_start_as_a_binary_format_does(start, encoding):
    assert decode(f"{start}: {SAMPLE}".encode(encoding)) == f"{start}: {SAMPLE}"


def test_a_late_accent_counts():
    text = "It is a plan. " * 20_000 + "A café’s."
    assert decode(text.encode()) == text


@pytest.mark.parametrize("filler", ["It is a plan. ", "1,2024-01-05,no\n", "Ja, nu ir ta. "])
def test_a_guess_rests_on_the_accents_however_late_they_come(filler):
    text = filler * 4096 + "Die Straße für Fußgänger zu öffnen wäre schön."
    assert decode(text.encode("mac-roman")) == text


@pytest.mark.parametrize("damage", [b"\xff", b"\x92", b"\xe9", b"\xe2\x80"])
@pytest.mark.parametrize("text", [SAMPLE.replace("\r\n", " "), "Für Fußgänger", "Я против."])
def test_damaged_utf8_is_refused_with_its_line(text, damage):
    with pytest.raises(ValueError, match=r"damaged UTF-8.*on line 2,"):
        decode(text.encode() + b"\nIt" + damage + b"s no good.")


@pytest.mark.parametrize(
    "text", ["It costs £5", "naïve plan", "I don’t agree", "Señor, no", "Très bien", "50 € a day"]
)
def test_a_few_words_are_read_right_or_refused(text):
    try:
        found = decode(text.encode("cp1252"))
    except ValueError as error:
        found = "too few accents to tell whether it is cp1252" in str(error)
    assert found in (text, True)


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252", "utf-16"])
def test_a_stray_nul_is_replaced(encoding):
    assert decode("A café\0 here".encode(encoding), encoding) == "A café\ufffd here"


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"%PDF-1.7", "application/pdf"),
        (b"\x89PNG\r\n\x1a\n", "image/png"),
        (bytes(range(256)), "not text"),
        (b"BM" + bytes(range(256)), "not text"),
    ],
)
def test_what_is_not_text_is_refused_with_its_cause(data, cause):
    with pytest.raises(ValueError, match=cause):
        decode(data)


@given(st.text(st.characters() | st.sampled_from("\x00\ud800\udfff")))
def test_repairs_keep_offsets(text):
    assert len(storable(text)) == len(text)
    assert b"\x00" not in storable(text).encode()


@given(st.lists(st.text()))
def test_joined_spans_give_back_the_pieces(pieces):
    text, spans = joined(pieces)
    assert [text[start:end] for start, end in spans] == pieces


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("KEEP THE PARK OPEN!", "Keep the park open!"),
        ("NATO", "NATO"),
        ("The NHS and the BBC agree", "The NHS and the BBC agree"),
        ("  two\n lines\u200b ", "two lines"),
    ],
)
def test_capitals_and_spacing_are_evened_out(text, expected):
    assert for_encoder(text) == expected


@pytest.mark.parametrize(
    ("text", "foreign"),
    [
        ("La ville doit fermer la rue aux voitures.", True),
        ("Die Stadt sollte nicht auf das Auto setzen.", True),
        ("Город должен закрыть улицу.", True),
        ("市は道路を閉鎖すべきだ", True),
        ("The drive from Los Angeles to Las Vegas is long.", False),
        ("Parking", False),
        ("42 👍", False),
    ],
)
def test_plainly_foreign_text_is_noticed(text, foreign):
    assert is_foreign(text) == foreign
