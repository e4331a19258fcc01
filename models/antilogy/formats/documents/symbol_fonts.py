"""Fonts that draw signs in place of letters, so that the file holds "m" where the page shows µ."""

UNREADABLE = "\ufffd"

_PRIVATE = range(0xF020, 0xF100)  # Word adds F000 to a sign's number in its font.
# Adobe's Symbol encoding, from 20 and from A0, without the pieces of tall brackets.
_SYMBOL_LOW = (
    " !∀#∃%&∋()∗+,−./0123456789:;<=>?≅ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ[∴]⊥_"
    "‾αβχδεφγηιϕκλµνοπθρστυϖωξψζ{|}∼"
)
_SYMBOL_HIGH = "€ϒ′≤⁄∞ƒ♣♦♥♠↔←↑→↓°±″≥×∝∂•÷≠≡≈…⏐⎯↵ℵℑℜ℘⊗⊕∅∩∪⊃⊇⊄⊂⊆∈∉∠∇®©™∏√⋅¬∧∨⇔⇐⇑⇒⇓◊⟨®©™∑"
_FONTS: dict[str, dict[int, str]] = {
    "symbol": dict(enumerate(_SYMBOL_LOW, 0x20))
    | dict(enumerate(_SYMBOL_HIGH, 0xA0))
    | {0xF1: "⟩", 0xF2: "∫"},
    # Of the pictures, those that people use for answers, bullets, arrows and faces.
    "wingdings": dict(zip(b"\xfb\xfc\xfd\xfe\xa8opqrx", "✗✓☒☑☐☐☐☐☐☒", strict=True))
    | dict(zip(b"ln\x9f\xa7\xab\xd8v", "●■•▪★➢❖", strict=True))
    | dict(zip(b"\xdf\xe0\xe1\xe2\xe7\xe8\xe9\xea\xef\xf0\xf3", "←→↑↓←→↑↓⇦⇨⇔", strict=True))
    | dict(zip(b"CDJKL(*", "👍👎☺😐☹☎✉", strict=True)),
    "wingdings 2": dict(zip(b"OPQRST\xa3", "✗✓☒☑☒☒☐", strict=True)),
    "wingdings 3": {},
    "webdings": dict(zip(b"acr", "✓☐✗", strict=True)),
}
_PASTED_BULLETS = {0xA7: "▪", 0xB7: "•"}  # They keep their numbers when they lose their font.


def shown_in(font: str, text: str) -> str:
    """Text in an ordinary font is unchanged. A sign that is not known becomes U+FFFD."""
    is_symbolic, signs = font.lower() in _FONTS, _FONTS.get(font.lower(), _PASTED_BULLETS)

    def shown(character: str) -> str:
        code = ord(character)
        if not (code in _PRIVATE or (is_symbolic and ord(" ") < code <= 0xFF and code != 0xA0)):
            return character
        return " " if code == _PRIVATE.start else signs.get(code & 0xFF, UNREADABLE)

    return text if text.isascii() and not is_symbolic else "".join(map(shown, text))
