"""In each case, «…» encloses what is not the writer's own."""

import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from antilogy.text.own_words import blanked, own_words

GMAIL = "On Mon, 3 Mar 2025 at 09:00, Highways Team <roads@example.org> wrote:"
NOTICE = "We propose to close Mill Lane."
HEADERS = (
    "From: Highways <roads@example.org>\nSent: 3 March 2025 09:00\nTo: All\nSubject: Mill Lane"
)
DISCLAIMER = (
    "This e-mail and any attachments are confidential. If you are not the intended recipient, "
    "please delete it. We accept no liability for viruses."
)
QUOTED = [
    f"I object.\n\n«{GMAIL}\n> Dear resident,\n>\n> {NOTICE}»",
    f"«{GMAIL}\n> {NOTICE}»\n\nI object.",
    f"«{GMAIL}\n> Shall we close it?»\nNo.\n«> Shall we light it?»\nYes.\n«>> Old text»",
    f"I object.\n«{GMAIL}\n> 50 homes will be built.»",
    f"I object.\n\n«{GMAIL.replace(' <', chr(10) + '<')}\n\n> {NOTICE}»",
    f"I object.\n\n«{GMAIL}\n\n{NOTICE}»",
    f"I object. «{GMAIL} > Dear resident, > {NOTICE}»",
    f"I object.\n\n«-----Original Message-----\n{HEADERS}\n\n{NOTICE}»",
    f"I object. «-----Original Message----- {' '.join(HEADERS.split())} {NOTICE}»",
    f"I object.\n«{'_' * 32}\n{HEADERS}\n\n{NOTICE}»",
    f"I object.\n\n«{HEADERS}\n\n{NOTICE}»",
    f"«{HEADERS}»\n\nI object.\n\n«{HEADERS}\n\n{NOTICE}»",
    f"«---------- Forwarded message ---------\n{HEADERS}»\n\nI object.",
    f"My answers are below.\n\n«-----Original Message-----\n{HEADERS}»\n\nClose it? Never.",
    f"«Sent from my iPhone\n\n> {GMAIL}\n> {NOTICE}»",
    f"«{GMAIL}\n> {NOTICE}»",
    f"«{GMAIL}\nDear resident,\n{NOTICE}\nKind regards,\nJo Bloggs»\n\nI object.",
    f"«Hello,\n\n{GMAIL}\nDear all,\n{NOTICE}\nRegards,\nJo»\n\nI object.\n«Thanks,\nAl»",
    f"«Hello,\n\n{GMAIL}»\nShall we close it?\n\nI object.",
    f"«{GMAIL}»\nShall we close it?\n\nI object.\n«Regards,\nAl»\nP.S. Mend the lights.",
    f"«> {NOTICE}»\n\nThat would ruin us.",
    "«&gt; 1. Do you agree?»\nNo.\n«&gt; 2. Why not?»\nThe cost.",
    f"«Jo Bloggs said:\n> {NOTICE}»\nNonsense.",
    f"I object to what the council wrote:\n«> {NOTICE}»",
    f"«[quote=jo]Yes! [QUOTE]{NOTICE}[/QUOTE][/quote]» Nonsense. «<blockquote>Why</blockquote>» ",
    f"No.\n\n«On 3 March 2025, Highways Team wrote:\n{NOTICE}»",
    f"No.\n\n«From: Highways Team\nSent: Monday\nTo: All\n\n{NOTICE}»",
    f"«Quote from: Bob on March 3, 2025\n> {NOTICE}»\nNo way.",
    f'«Bob wrote:\n"{NOTICE}"»\nNo way.',
    f"«Bob said: ↑\n{NOTICE}\nClick to expand...»\nNo way.",
    "Nein.\n\n«Am 03.03.2025 um 09:00 schrieb Stadt <amt@example.org>:\n> Wir sperren sie.»",
    "Nein.\n\n«Von: Stadt\nGesendet: Montag, 3. März 2025\nAn: Alle\nBetreff: Weg\n\nWir sperren.»",
    "Non.\n\n«Le lun. 3 mars 2025 à 09:00, Mairie <m@example.org> a écrit\u00a0:\n> On ferme.»",
    "Non.\n\n«De : Mairie\nEnvoyé : lundi 3 mars 2025\nÀ : Tous\nObjet : Rue\n\nOn la ferme.»",
    "No.\n\n«El lun, 3 mar 2025 a las 9:00, Ana (<a@example.org>) escribió:\n> La cerramos.»",
    "No.\n\n«-----Mensaje original-----\nDe: Ana\nEnviado el: lunes\nAsunto: Calle\n\nCerramos.»",
    "No.\n\n«Il giorno lun 3 mar 2025 alle ore 09:00 Ada <a@example.org> ha scritto:\n> Chiusa.»",
]
COURTESIES = [
    "«Dear Sir or Madam,»\n\nI object.\n\n«Yours faithfully,\nJo Bloggs»",
    "«Dear Cllr. Smith,» I object. «Kind regards, Jo Bloggs, 4 Imaginary Close, ZZ9 9ZZ»",
    "«Hi all»\nI object.\n«Thanks,\nJo»",
    "«To whom it may concern:» I object. «Thank you for your time. Sincerely, Jo Bloggs»",
    "«Good morning,» I object. «Many thanks, Jo»",
    "I object.\n\n«Best wishes\n\nJo Bloggs\nSenior planning officer\nAcme Ltd | www.example.org\n"
    "\nT: 020 7946 0321\nE: jo@example.org»",
    "I object.\n\n«Regards,\nJo»\n\nP.S. Mend the lights.",
    "I object. «Regards, Jo» PS mend the lights",
    "I object.\n«Regards,\nJo»\nAnd the lights are broken.",
    "I object.\n«-- \nJo Bloggs\nparent and cyclist»",
    "I object.\n\n«Jo Bloggs\n4 Imaginary Close»",
    "I object.\n\n«Margaret Ashworth»",
    "I object.\n«- Margaret Ashworth»",
    "I object. «Sent from my iPhone»",
    "I object.\n«Sent from my T-Mobile 5G Device\nViews are my own.»",
    "«To the Planning Committee:»\ni object\n«regards john»",
    "No.\n«Best regards / Viele Grüße aus Köln\nMax\n\nAcme is a firm. Registered number: 012345.»",
    "No.\n\n«Privileged and confidential. If you are not the intended recipient, delete it.»",
    "Cars must be prohibited. «This email has been checked for viruses by Avast.»",
    "I object\n\n«Get Outlook for iOS<https://aka.ms/o0ukef>»",
    f"I object.\n\n«Dummy Specimen\n\n{DISCLAIMER}»",
    f"I object. «{DISCLAIMER}»",
    f"I object.\n\n«Regards\nJo\n\n*******\nDISCLAIMER:\n{DISCLAIMER}\n*******»",
    "I object.\n\n«The information in this email is confidential and may be legally\nprivileged. "
    "It is intended solely for the addressee.\nPlease consider the environment before printing.»",
    "«CAUTION: This email originated from outside the council. Do not open attachments unless you "
    "know the sender.»\n\nI object.",
    "«Sehr geehrte Damen und Herren,»\nich bin dagegen.\n«Mit freundlichen Grüßen\nMax Mustermann\n"
    "Lindenstraße 14\n80331 München\n\nDiese E-Mail enthält vertrauliche Informationen. Wenn Sie "
    "nicht der richtige Adressat sind, informieren Sie bitte den Absender.»",
    "Ich bin dagegen.\n\n«Von meinem iPhone gesendet»",
    "«Madame, Monsieur,»\nJe suis contre.\n«Veuillez agréer, Madame, Monsieur, mes salutations "
    "distinguées.\nCamille Roussel\n\nCe message est confidentiel. Si vous l'avez reçu par erreur, "
    "merci de le supprimer.»",
    "«Bonjour,» je suis contre. «Cordialement, Camille\nEnvoyé de mon iPhone»",
    "«Estimados señores:»\nEstoy en contra.\n«Un saludo,\nLucía Ferrer\n\nEste mensaje es "
    "confidencial y se dirige solo a su destinatario.»",
]
LINKS = [
    "«RT @fake_user0:» The bus is late. «https://example.org/a?id=1&b=(2)»",
    "«.@Council @mayor_jo» Mend it «via @news pic.twitter.com/a1B2»",
    "«u/someone» is wrong «(www.example.org)»",
    "Read «[»the study«](https://example.org/a)»",
    "«https://example.org/only»",
]
PLAIN = [
    "Thanks for nothing",
    "Another year of roadworks.\nThanks for nothing.",
    "More roadworks. Thanks!",
    "It was closed.\nThanks to the council, we lost our shop.",
    "> 50% of us drive.",
    "We counted.\n> 50% of us drive\n> £200 a month",
    "My reasons:\n> too dear\n> too slow\nPlease think again.",
    "> be me\n> wait for the bus",
    "Not again\n>:( so tired of it",
    "Dear Sir or Madam,",
    "Hello!",
    "Kind regards",
    "Dear God, not another cycle lane.",
    "Hi vis jackets are no answer, build a path.",
    "Cher, trop cher.",
    "Liebe Kinder brauchen Platz, keine Autos.",
    "I object.\nRegards the parking, there is none.",
    "I have read it.\nRespectfully, No.",
    "Two options.\nBest\nOption B",
    "I have read it.\n\nStrongly Object",
    "These are the worst.\n\nMill Lane",
    "My vote goes to:\n\nMargaret Ashworth",
    "It is too dear.\n--\nIt is also too slow.\n- no buses\n- no trains",
    f"It is too dear.\n{'_' * 32}\nIt is also too slow.",
    "I kept the letter.\nOn 3 March the council wrote:\nIt will stay open.\nThat was a lie.",
    "My trip.\nFrom: Leeds\nTo: York\nIt took three hours.",
    "Please treat this message as confidential, and do not disclose my name.",
    "This message is wrong. Sent from my sickbed, where I waited a week.",
    "This message is for the mayor: delete the plan and prohibit cars.",
    "Privacy matters. This email system is not confidential and the sender can be monitored.",
    "The data is confidential, and yet the council accepts no liability.",
    "Mill Lane is dangerous.\n\nSee 4 Mill Lane",
    "It is dangerous.\nMore Buses\nCheaper Fares",
    "An open [quote] tag quotes nothing.",
    "Buses @ 5pm, or @6, and/or trams. I work @home. Write to jo@example.org #SaveTheBus",
]


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize("case", [*QUOTED, *COURTESIES, *LINKS])
def test_only_the_writers_words_are_left(case, newline):
    text = re.sub("[«»]", "", case).replace("\n", newline)
    assert own_words(text).split() == re.sub("«[^»]*»", " ", case).split()


@pytest.mark.parametrize("text", PLAIN)
def test_what_only_looks_like_mail_stays(text):
    assert own_words(text) == text


def test_an_ellipsis_shows_where_a_sentence_was_cut():
    text = "I told @council so, see https://example.org/a. Nothing came of it."
    assert own_words(text) == "I told … so, see …. Nothing came of it."


_PIECES = sorted({line for case in [*QUOTED, *COURTESIES, *LINKS] for line in case.split("\n")})


@settings(derandomize=True, max_examples=150, deadline=None)
@given(
    st.lists(st.sampled_from([*_PIECES, "\n", "\n", "\r", " "]) | st.text(max_size=5)).map("".join)
)
def test_what_is_left_stays_in_its_place(text):
    assert all(kept in (sent, " ", "…") for sent, kept in zip(text, blanked(text), strict=True))
