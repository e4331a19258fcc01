"""How each language abbreviates, writes ordinals and opens a sentence."""

from dataclasses import dataclass, replace

from antilogy.core.text import word_set
from antilogy.text.language import language_of

LETTER = r"[\w\u0300-\u036f\u064b-\u065f\u0900-\u0963]"
"""With the accents and the Arabic and Devanagari vowel signs that `\\w` leaves out."""


@dataclass(frozen=True)
class Conventions:
    openers: frozenset[str]
    """Words that are capitalised only at the start of a sentence, and so never continue a name."""
    leads_on: frozenset[str]
    """Abbreviations that never end a sentence."""
    leads_to_number: frozenset[str]
    may_end: frozenset[str]
    has_ordinal_stops: bool = False
    """Whether "3." means third."""
    before_ordinals: frozenset[str] = frozenset()
    months: frozenset[str] = frozenset()
    spaces_marks: bool = False
    """Whether a space comes before "?" and "!"."""

    def is_abbreviation(self, word: str) -> bool:
        lists = (self.leads_on, self.leads_to_number, self.may_end)
        return any(word.lower() in listed for listed in lists)

    def is_ordinal_between(self, previous: str, next_word: str) -> bool:
        """Whether a number with a stop is as in "am 3. Oktober" or "im 19. Jahrhundert"."""
        is_announced = previous.lower() in self.before_ordinals and next_word not in self.openers
        return is_announced or next_word.lower() in self.months


ENGLISH = Conventions(
    openers=word_set(
        "After Also Although An And As At Because But For He Her His However I If In It Its Most "
        "My No Our She So Some That The Their There Therefore These They This Those Thus We What "
        "When Yet You"
    ),
    leads_on=word_set("cf dr e.g eg i.e ie messrs mr mrs ms mt prof rev sen st v viz vs"),
    leads_to_number=word_set(
        "alg app approx art arts ca ch chap col def eq eqn eqs fig figs max min no nos nr p para "
        "paras pp pt ref refs sec sect tab thm vol jan feb mar apr jun jul aug sep sept oct nov dec"
    ),
    may_end=word_set(
        "al approx ave co corp dept esp est etc excl govt hr hrs inc incl jr lb lbs ltd max min "
        "misc oz rd resp sq sr yr yrs"
    ),
)


def _language(
    *, openers: str = "", leads_on: str, leads_to_number: str = "", may_end: str = ""
) -> Conventions:
    """English's lists are kept, since its abbreviations are mostly Latin and widely used."""
    return Conventions(
        ENGLISH.openers | word_set(openers),
        ENGLISH.leads_on | word_set(leads_on),
        ENGLISH.leads_to_number | word_set(leads_to_number),
        ENGLISH.may_end | word_set(may_end),
    )


_GERMAN = replace(
    _language(
        openers="Aber Alle Als Am Auch Auf Außerdem Bei Bitte Da Dabei Dafür Daher Damit Danach "
        "Dann Das Dazu Dem Den Denn Der Deshalb Die Dies Diese Dieser Doch Dort Ein Eine Er Es Für "
        "Hier Ich Im Jetzt Leider Man Mein Meine Mit Nach Nicht Nur Oder Seit Sie Sonst Trotzdem "
        "Um Und Unsere Vor Warum Was Weil Wenn Wer Wie Wir Zudem",
        leads_on="bes bsp bspw bzgl bzw d.h dh dipl div ehem einschl ev evt evtl exkl fr gem ggf "
        "ggü hl hr hrn inkl insb insbes ing lt mag mind mtl od sog tlw tägl u.u v.a vgl z.b z.bsp "
        "z.t zb zw zzgl ca",
        leads_to_number="abb abs anm bd kap rd tel ziff okt dez",
        may_end="dgl ff jh jhd mio mrd std str tsd usw uvm",
    ),
    has_ordinal_stops=True,
    before_ordinals=word_set(
        "ab am beim das dem den der des die ein eine einem einen einer ihr ihre ihrem ihren im ins "
        "jede jedem jeden jeder jedes mein meine meinem meinen sein seine seinem seinen seiner "
        "unser unsere vom zum zur"
    ),
    months=word_set(
        "januar jänner februar märz april mai juni juli august september oktober november dezember "
        "jan feb apr aug sep sept okt nov dez"
    ),
)
_FRENCH = replace(
    _language(
        openers="Alors Au Ce Cela Ces Cette Dans Donc Elle En Ensuite Et Il Ils Je La Le Les Mais "
        "Nous On Or Pour Pourtant Si Un Une Vous Ça",
        leads_on="av bd boul env ex mgr mlle mm mme pr ste",
        leads_to_number="al tél janv févr avr juil déc",
        may_end="hab",
    ),
    spaces_marks=True,
)
_CONVENTIONS = {
    "en": ENGLISH,
    "de": _GERMAN,
    "fr": _FRENCH,
    "es": _language(
        openers="Además El En Es Eso Esta Este Esto Hay La Las Lo Los Pero Por Se Si Un Una Y Yo",
        leads_on="aprox av avda dra dña ej excmo ing lic sr sra sras sres srta sta",
        leads_to_number="cap núm pág págs tel",
        may_end="admón dpto ee hab ud uds uu vd vds",
    ),
    "it": _language(
        openers="Anche Ci Gli Il Io La Le Lo Ma Non Per Però Poi Questa Questo Se Si Un Una È",
        leads_on="arch avv cfr dott egr es gent ing on sig sigg",
        leads_to_number="artt cap pag pagg tel",
        may_end="ecc mld mln",
    ),
    "pt": _language(
        openers="Ela Ele Em Essa Esse Eu Isso Mas Na Não O Os Por Se Um Uma É",
        leads_on="av dra eng ex exma exmo profa sr sra",
        leads_to_number="cap pág tel",
        may_end="ltda",
    ),
    "nl": _language(
        openers="Daarom Dat De Deze Die Dit Een En Er Het Hij Ik Maar Ook Wij Ze",
        leads_on="bijv bv d.w.z dhr drs evt ir m.b.t mevr mw o.a zgn",
        leads_to_number="blz tel",
        may_end="enz mld mln",
    ),
    "pl": replace(
        _language(
            openers="Ale Czy Dlatego Jest Na Nie To W",
            leads_on="al im inż m.in mgr np ok pl tj tzn tzw ul ww św",
            leads_to_number="godz poz str tel ust",
            may_end="itd itp proc tys",
        ),
        has_ordinal_stops=True,
    ),
    "tr": replace(
        _language(
            openers="Ama Ancak Ben Bir Biz Bu O Çünkü",
            leads_on="av bkz doç sn örn",
            may_end="cad mah sok vb",
        ),
        has_ordinal_stops=True,
    ),
    "ru": _language(
        openers="В Все Если Мы На Не Но Он Она Они Поэтому Это Я",
        leads_on="им напр проф см т.е т.к ул",
        leads_to_number="гл ок рис ст стр табл тел",
        may_end="гг др коп млн млрд пр руб тыс",
    ),
    "hi": _language(
        leads_on="डॉ डा पं प्रो श्री स्व आर ए एन एम एल एस जे डी पी बी",
        leads_to_number="क्र रु सं",
    ),
}


def conventions_of(text: str, default: Conventions = ENGLISH) -> Conventions:
    """Those of the text's language, or the default where that is in doubt."""
    expected = [code for code, conventions in _CONVENTIONS.items() if conventions is default]
    return _CONVENTIONS[language_of(text, expected, among=_CONVENTIONS)]
