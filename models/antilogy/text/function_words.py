"""Words that name no subject, by language. The lists are model-written.

In a language without a list, keywords still avoid the words that every theme uses alike.
"""

from antilogy.core.text import word_set

FUNCTION_WORDS = {
    "en": word_set(
        "a able about above across actually after again against ago all allow allowed almost along "
        "already also although always am among an and another any anyone anything are around as at "
        "away back be because become been before being believe better between both bring but by "
        "can cannot come consider considered could did do does doing done dont down during each "
        "either else encourage enough especially etc even ever every everyone everything far feel "
        "few for from get gets getting give go goes going got had has have having he her here hers "
        "him his how however i if in instead into is it its itself just keep know least less let "
        "like look lot lots love made make makes making many may me might more most much must my "
        "need needed needs never no nor not nothing now of off often on once one only onto or "
        "other others our ours out over own per please provide put quite rather really require "
        "required said same say says see seems shall she should since so some someone something "
        "still such take than that the their theirs them themselves then there these they thing "
        "things think this those though through to too toward towards under until up upon us use "
        "used using very via want was way we well were what when where whether which while who "
        "whom whose why will with within without would yes yet you your"
    ),
    "de": word_set(
        "aber alle allem allen aller alles als also am an andere anderen auch auf aus bei beim "
        "bereits bin bis braucht brauchen bzw da dabei dadurch dafür daher damit dann darf das "
        "dass dazu dem den denn der des die dies diese diesem diesen dieser dieses doch dort durch "
        "dürfen ein eine einem einen einer eines er es etc etwas für ganz geben gegen geht gibt "
        "habe haben hat hier ich ihr ihre ihren im immer in ins ist ja jede jeden jeder jedes "
        "jetzt kann kein keine keinen können könnte machen man mehr mein meine mich mir mit muss "
        "müssen nach nicht nichts noch nur ob oder ohne schon sehr sein seine sich sie sind so "
        "soll sollen sollte sollten sondern sowie statt über um und uns unser unsere unter viel "
        "viele vom von vor war wäre was weil wenn wer werden wie wieder wir wird wo wurde würde zu "
        "zum zur"
    ),
    "fr": word_set(
        "afin ainsi alors au aussi autre autres aux avec avoir bien car ce cela ces cet cette "
        "chaque comme contre dans de des devrait doit doivent donc dont du elle elles en encore "
        "entre est et été être faire fait faut il ils je la le les leur leurs lui mais même mes "
        "moins mon ne non nos notre nous on ont ou où par pas peu peut plus pour que qui sa sans "
        "se ses si son sont sous sur tous tout toute toutes très trop un une vous"
    ),
    "it": word_set(
        "ad agli ai al alla alle anche che chi ci come con cui da dai dal dalla degli dei del "
        "della delle deve devono di dovrebbe ed essere fare gli ha hanno il in io la le lo loro ma "
        "molto nei nel nella nelle noi non ogni per perché più può quando quello questa questi "
        "questo se senza si sia solo sono su sua sul sulla suo tra tutti tutto un una uno"
    ),
    "es": word_set(
        "al algo como con cuando de debe deben debería del desde donde el en entre es esa ese eso "
        "esta está están este esto ha hacer han hay la las le les lo los más me mi mucho muy ni no "
        "nos para pero por porque puede que se ser si sin sobre son su sus también tiene todo "
        "todos un una ya yo"
    ),
    "nl": word_set(
        "aan al alle als bij dan dat de deze die dit door dus een en er geen heb hebben heeft het "
        "hier hij hoe ik in is je kan kunnen maar meer met mijn moet moeten naar niet nog nu of "
        "om omdat ons onze ook op over te tot uit van veel voor want wat we wel wij worden wordt "
        "zal ze zijn zo zou"
    ),
    "pt": word_set(
        "ainda ao aos as até com como da das de deve devem deveria do dos ela ele eles em entre "
        "essa esse esta este está estão eu fazer foi há isso já mais mas meu minha muito na nas "
        "no nos não os ou para pela pelo pode por porque pra quando que se sem ser seu sua são só "
        "também tem ter todos um uma"
    ),
    "pl": word_set(
        "aby ale bardzo bez bo by był była było być będzie co czy dla do ich jak jako jest "
        "jeszcze jeśli już która które który lub ma mi może na nad nas należy nie od oraz po pod "
        "powinien powinna powinno przez przy się są tak także tego tej ten też to trzeba tylko "
        "tym więcej za ze że żeby"
    ),
    "tr": word_set(
        "ama ancak artık bana ben bile bir biz bu bunu da daha de değil diye en fakat gerek "
        "gerekiyor gibi hem her hiç ile ise için kadar ki lazım mi mu mı ne olan olarak olmalı "
        "sadece sonra var ve veya ya yok çok çünkü şey şu"
    ),
    "ru": word_set(
        "без более больше будет бы был была были было быть во вот все всё вы где да для до должен "
        "должна должны его если есть ещё еще же за из или их как когда который мне может можно мы "
        "на надо нам нас не нет ни но нужно об он она они от очень по потому при слишком так "
        "также там то только уже чем что чтобы это этого этот"
    ),
    "hi": word_set(
        "अगर अधिक अपना अपनी अपने अब आप इन इस इसके इसलिए इसे उन उनके उस उसके एक ऐसा और कर करना करने "
        "का कि किया किसी की कुछ के को कोई क्या क्योंकि गई गया चाहिए जब जा जाए जाता जाती जाना जो तक "
        "तो था थी थे द्वारा नहीं ने पर बहुत भी मुझे में मेरे मैं यह या ये रहा रही रहे लिए लेकिन वह "
        "वे सकता सकते सब सभी साथ से हम हमारे हमें हर ही हुआ हुए है हैं हो होता होती होना होनी होने"
    ),
    "ar": word_set(
        "أكثر أن أنا أو أي إذا إلى إن التي الذي بعد بعض به بها بين تكون ثم جدا حتى ذلك على عن عند "
        "غير في فيه فيها قبل قد كان كانت كل كما لا لأن لكن لم لن له لها ليس ما مع من نحن هذا هذه "
        "هل هناك هو هي ولا وهو يجب يكون يمكن"
    ),
    "he": word_set(
        "אבל או אז אין אל אם אנחנו אני את בין גם הוא היא היה הם זאת זה יותר יש כדי כי כל כמו לא "
        "להיות לי מאוד מה עד עוד על עם צריך רק של"
    ),
}
CHINESE = "的了是在和與与及或也都就而但我你他她它們们這这那個个嗎吗呢吧很不把被應应該该覺觉得"
"""Single characters, at which a run of others is broken."""
