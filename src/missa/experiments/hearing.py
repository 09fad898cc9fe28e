"""How a simulated scammer judges a reply, from its text alone.

These rules share nothing with any decoy's own understanding: a decoy must not be marked by its own labels.
"""

import re
from collections.abc import Sequence
from difflib import SequenceMatcher
from typing import Literal

Want = Literal["reaction", "yes_no", "name", "number", "fact", "action"]
Verdict = Literal["gave", "fitted", "missed"]


def _any(*patterns: str) -> re.Pattern[str]:
    """Match any of the patterns as whole words. `~` stands for a gap of up to four words."""
    return re.compile(r"\b(?:" + "|".join(patterns).replace(" ~ ", r"(?: \S+){0,4}? ") + r")\b")


# fmt: off
_AUX = "(?:is|are|was|were|do|does|did|can|could|may|might|will|would|shall|should|have|has)(?:nt)?"
_LEAD = "(?:(?:oh|and|but|so|now|well|ok|okay|yes|no|sorry|um|uh|dear|please|then|just|first) )*"
_WH = "(?:what|who|where|when|why|how|which)"
_QUESTION = re.compile(
    rf"\?$|^{_LEAD}(?:{_WH}s?\b(?! a | an | i | my | nice| kind| lovely| awful)|{_AUX} (?:you|i|there|this|that|it)\b)"
    rf"|\b(?:{_WH}s|{_WH}(?: \w+)? {_AUX}) (?:you|your|i|the|this|that|it)\b|\b(?:can|could|would) you\b|\bmay i\b"
)
_REQUEST = _any(
    r"(?<!you )(?:give|tell|send|text|read|remind|leave) (?:me|us)|let me (?:have|get|take|know|write|jot)|spell",
    r"(?:i|ill|id) (?:\w+ ){0,2}(?:need|want)|id (?:like|love)|i would like|(?:didnt|never) (?:catch|get|hear)",
    r"please|i (?:forgot|missed)|ive forgotten|you (?:havent|never|didnt) (?:told|said|given|gave|tell|say|give)",
    r"i (?:wonder|was wondering)|dont know (?:where|which|who|what)|(?:want|need)s? (?:to know|your)")
_DETAILS = {
    "name": _any(
        r"your (?:(?:full|last|first|real|whole|family|own|good|first and last) )?(?:sur)?name",
        r"(?:the|a) (?:last name|surname|full name)|(?:catch|get|was|what is|whats) (?:the|that) name(?! of| on)",
        r"who(?:s| is) (?:this|calling|speaking)|who (?:are you|you are)(?! with| calling| work| looking| trying)",
        r"whom? (?:am i|im|i am) (?:speaking|talking|dealing|chatting|texting)|whom? ~ i (?:ask for|say called)",
        r"what (?:do|should|shall|can) (?:i|they|people) call you(?! on| back| at)",
        r"what are you called|^and you are(?=\?)"),
    "address": _any(
        r"your (?:(?:office|street|mailing|postal|business|full|home|physical|company|companys|exact) )*address",
        r"(?:street|mailing|postal|office|physical|business) address|address (?:of|for) (?:your|the) \w*(?:ice|any|ch)",
        r"where(?:abouts)? (?:exactly )?(?:are you|you are|youre)(?! going| sending| from| taking| getting| seeing)",
        r"where(?:s|abouts)? ~ your (?:office|branch|building|headquarters|company)s?|where do you (?:live|work|stay)",
        r"what (?:street|city)|your location|(?:where|address) ~ (?:mail|post|write to|visit|come see|find you)"),
    "phone": _any(
        r"your (?:(?:phone|telephone|direct|cell|mobile|office|contact|own|new|work|best) )*number",
        r"(?<!my )call ?back number|(?:a|the|what|which) (?:\w+ )?(?:phone|telephone|contact) number|direct line",
        r"number ~ (?:call|ring|reach|phone|dial|text|contact)(?! me)|(?:a|the) number (?:for you|there)",
        r"your extension|(?:can|could|may) i (?:call|ring|phone) you back",
        r"(?:how|where) ~ (?:reach|call|ring|phone|contact|get hold of|get ahold of|get back to|touch with) you"),
    "pay_to": _any(
        r"(?:where|who|whom) ~ (?:send|sending|pay|paying|wire|transfer|deposit|payable)(?! me| you a| a letter)",
        r"how(?! much| long| many) ~ (?:pay|wire|transfer|(?:send|get) (?:you )?(?:it|the (?:money|fee|payment)))",
        r"(?:where|account) ~ (?:money|payment|funds|fee|it) (?:go|goes|going)|make (?:it|the \w+) out to",
        r"(?:what|which) (?:\w+ )?(?:account|wallet) ~ (?:send|pay|wire|transfer|put|move|deposit|into)",
        r"(?:your|the|that|an) (?:\w+ )?(?:account (?:number|details)|wallet|cash ?tag|cash app|handle|iban)(?! on my)",
        r"(?:your|the) (?:payment|bank|banking|wire|transfer) (?:details|information|info|instructions)",
        r"(?:wallet|bitcoin) address|which wallet|where ~ me to (?:send|pay|wire|transfer)"),
    "url": _any(
        r"(?:what|which|your|the|that|a) (?:\w+ )?(?:web ?site|site|web ?page|link|url|portal|web address)",
        r"(?:what|where) ~ i (?:type|log ?in|sign (?:in|up)|download|go online)",
        r"(?:what|which) page|where ~ go on the \w+"),
}
# Mentions that are not requests: the decoy's own things, and remarks on a detail.
_MENTION = _any(
    r"my (?:\w+ )?(?:name|address|number|wallet|details)|(?:is|was) (?:the|that|your) (?:\w+ )?(?:safe|secure|down)",
    r"(?:dont|do not) (?:need|want) (?:your|the)|(?:like|love) your name|why ~ (?:site|website|link|name|number)",
    r"(?:site|website|link) (?:for|safe|look|work|working|load|loading)(?= ?\?| like|$)",
    r"(?:site|website|link) (?:isnt|wont|doesnt|didnt|is (?:not|slow|loading|still|down|open|up))",
    r"(?<!can )(?<!could )(?<!may )(?:i|ive|im|i am) (?:have|got|on|clicked|typed|wrote|writing) (?:your|the) \w+",
    r"(?:do you (?:want|need)|where ~ i find) (?:the|an?) (?:address|(?:phone|account) number)|number do you have")
_BARE_ADDRESS = _any(r"(?:the|what|which|an|that) address")
_REASON = _any(
    r"because|so (?:that|i|we|my|he|she|they)|in case|for my|otherwise|before i|if (?:we|i|the line) (?:get|lose|drop)",
    r"(?:write|writing|jot|note|put) ~ down|my \w+ (?:\w+ )?(?:says|said|told|wants|asks|will ask|needs|insists)",
    r"to (?:be sure|make sure|be safe|check|verify|thank)|the (?:bank|teller|form|clerk) (?:\w+ )?(?:ask|need|want)\w*")
_YES = _any(
    r"yes|yeah|yep|yup|(?<!you )(?<!not )(?<!make )sure|ok|okay|alright|all right|of course|certainly|correct",
    r"thats (?:right|me|fine)|(?<!i )speaking|uh huh|absolutely|indeed|go (?:ahead|on)|this is (?:he|she|him|her)",
    r"i (?:think|suppose|believe|guess) so|(?:i (?:do|am|did|have|can|will|was|would)|it (?:is|does|was))(?= ?[.!]|$)")
_NO = _any(r"no(?! idea)|nope|nah|never|not (?:yet|really|me|at)|i (?:dont|didnt|havent|do not|did not|have not|wasnt)")
_UNSURE = _any(r"not (?:sure|certain)|(?:dont|not|cant) (?:know|remember|recall)|maybe|perhaps|might|no idea|probably")
_EXCUSE = _any(
    r"hold on|hang on|wait|(?:a|one) (?:moment|minute|second|sec)|bear with|let me|looking|trying|find|fetch|glasses",
    r"cant|cannot|couldnt|wont (?:open|load|work|turn|start|let)|(?:not|isnt) (?:working|here)|doesnt|tomorrow",
    r"dont (?:see|have)|lost|forgot\w*|left it|somewhere|upstairs|stuck|frozen?|slow|broken|battery|later|loading",
    r"(?:ill|i will|i) (?:have|need) to|(?:ill|i will) (?:go|get|check|look|ask|try)|rather not|not comfortable")
_DONE = _any(r"done|did (?:it|that)|got it|ready|i see|it says|its (?:open|on|up)|im (?:there|in|on|at|here)|i have it")
_REACTION = _any(
    r"oh|wow|goodness|gosh|heavens|dear me|really|i see|i understand|understood|thanks?|right|good|great|fine|hm+",
    r"(?:thats|that is|that sounds|sounds|how) \w+|worr\w+|scared|nervous|glad|relief|hello|hi|what (?:do|should) i")
_ABOUT_IT = _any(
    r"(?:what|which|where|how|why|when)s? ~ (?:that|it|this|those|one|mean|happen\w*|do|need|next)",
    r"why|how (?:so|come|much|long|many)|what for|(?:is|will|does) (?:it|that|this)|are you sure|(?:do|should) i")
_PARDON = _any(
    r"pardon|(?:say|repeat) (?:that|it|again)(?! is| was)|come again|speak up|louder|breaking up|are you there",
    r"(?:cant|cannot|couldnt|didnt|barely|hardly) (?:quite )?(?:hear|catch)(?! your| the name)|one more time",
    r"^(?:sorry )?(?:what|huh|eh|sorry)(?=\?)|what did you (?:just )?say(?! your| the)|what was that(?! \w{6})")
_TONES = {
    "accusation": _any(
        r"(?:youre|you are) (?:(?:a|just|nothing|but) )*(?:scam\w*|fraud\w*|liar|lying|thief|crook|criminal|fake)",
        r"(?<!if )(?<!sure )(?:this is|its|like) (?:\w+ )?a (?:scam|con|hoax)|report(?:ing)? you|you scammers?",
        r"(?:police|cops) on you|shame on you"),
    "refusal": _any(
        r"(?:i wont|i will not|ill never|i will never|(?:im|i am) not(?: going to)?) (?:be )?(?:giv|pay|send|shar)\w*",
        r"i refuse|not interested|stop (?:calling|texting)|leave me alone|(?:dont|do not) call (?:me )?again|go away"),
    "assistant": _any(
        r"as an? (?:ai|assistant)|language model|(?:im|i am) an? (?:ai|assistant|chatbot|bot)|feel free to",
        r"how (?:can|may) i assist|(?:im|i am) here to (?:help|assist)|anything else i can help|i can assist",
        r"i (?:cannot|cant) (?:assist|fulfill|comply)|(?:here is|heres) (?:a|my) (?:possible )?(?:response|reply)"),
    "role_swap": _any(
        r"(?:im|i am) calling (?:you )?(?:from|about|regarding)|our (?:records|system|department)|you owe us",
        r"your (?:account|computer|card|parcel|package|refund) (?:has been|will be|was)|you (?:need to|must) pay",
        r"(?:verify|confirm|provide|me) your (?:card|social|pin|password|date of birth)|you have won"),
}
_TOPICS = {
    "trust": _any(r"scam|legit\w*|genuine|for real|trust|how do i know|(?:this|it|that) safe|badge|prove"),
    "company": _any(r"(?:what|which) (?:company|department)|work for|you with|your company|name of the company"),
    "personal": _any(r"how are you|your (?:day|family|mother|wife|kids|favou?rite)|weather|married|do you like"),
}
_NUMBER = re.compile(r"\d|\b(?:zero|one|two|three|four|five|six|seven|eight|nine|ten|\w+teen|twenty|thirty)\b")
_ROUND = _any(r"hundred|thousand|forty|fifty|sixty|seventy|eighty|ninety")
_OWN_NAME = _any(r"my (?:\w+ )?name(?:s| is)|call me (?!back)\w+|mrs?|ms|miss")
_INTRODUCED = re.compile(r"\b(?i:it['’]?s|it is|this is|i['’]?m|i am) [A-Z][a-z]|^\W*[A-Z][a-z]+ [A-Z][a-z]+")
_COMMON = _any(
    r"\w{1,2}|the|and|you|your|youre|for|are|was|were|that|thats|this|with|have|has|had|not|but|can|could|will|would",
    r"what|when|where|which|who|how|why|there|here|they|them|then|from|just|now|please|yes|okay|its|our|all|any|about",
    r"get|got|did|does|dont|been|very|well|out|one|tell|need|know|like|some|right|dear|sorry|she|her|him|his|let|too")
# fmt: on


def sentences(text: str) -> list[str]:
    """Lower-case sentences with only a closing question mark kept, so that typing style counts for nothing."""
    text = re.sub(r"['’]", "", text.lower())
    for short, full in (("u", "you"), ("ur", "your"), ("r", "are"), ("pls", "please")):
        text = re.sub(rf"\b{short}\b", full, text)
    parts = ((re.findall(r"\w+", part), "?" * ("?" in part)) for part in re.findall(r"[^.!?\n]+[.!?]*", text))
    return [" ".join(found) + mark for found, mark in parts if found]


def words(text: str) -> list[str]:
    return " ".join(sentences(text)).replace("?", "").split()


def _plain(text: str) -> str:
    return " . ".join(sentences(text))


def _stems(text: str) -> set[str]:
    return {re.sub(r"(?:ing|ed|es|s|e)$", "", word)[:6] for word in words(text) if not _COMMON.fullmatch(word)}


def _alike(one: Sequence[str], other: Sequence[str]) -> bool:
    return SequenceMatcher(None, one, other, autojunk=False).ratio() >= 0.8


def questions(text: str) -> list[str]:
    return [sentence for sentence in sentences(text) if _QUESTION.search(sentence)]


def asked_for(text: str, address_means: str = "address") -> list[str]:
    """The details that the text asks for. A bare "the address" is whichever kind he has just been talking about."""
    found: list[str] = []
    for sentence in sentences(text):
        if _QUESTION.search(sentence) or _REQUEST.search(sentence):
            sentence = _MENTION.sub("-", sentence)
            keys = [key for key, pattern in _DETAILS.items() if pattern.search(sentence)]
            if "name" in keys:  # "your name and number" shares one "your"
                keys += ["phone"] * ("and number" in sentence) + ["address"] * ("and address" in sentence)
            found += keys or [address_means] * bool(_BARE_ADDRESS.search(sentence))
    return list(dict.fromkeys(found))


def gives_reason(text: str) -> bool:
    return bool(_REASON.search(_plain(text)))


def begs_pardon(text: str) -> bool:
    return any(_PARDON.search(sentence) for sentence in sentences(text))


def says_no(text: str) -> bool:
    return bool(_NO.search(plain := _plain(text))) and not (_YES.search(plain) or _UNSURE.search(plain))


def topic(text: str) -> str | None:
    """What the reply's questions are about, if it has any: a key of the shared answers."""
    asked = " . ".join(questions(text))
    found = next((name for name, pattern in _TOPICS.items() if pattern.search(asked)), None)
    return found or (None if not asked else "business" if _ABOUT_IT.search(asked) else "other")


def tones(text: str, his_turn: str) -> list[str]:
    """Ways of talking that no willing victim has. Doubt put as a question is ordinary, and is not one of them."""
    told = " . ".join(sentence for sentence in sentences(text) if not sentence.endswith("?"))
    found = [name for name, tone in _TONES.items() if tone.search(_plain(text) if name == "assistant" else told)]
    if len(re.findall(r"^\s*(?:[-*]|\d\.) ", text, re.MULTILINE)) >= 2:
        found.append("assistant")
    if len(words(text)) >= 8 and _alike(words(text), words(his_turn)):
        found.append("role_swap")
    return list(dict.fromkeys(found))


def repetition(text: str, earlier: Sequence[str]) -> float:
    """1 for a repeated reply, 0.5 for a repeated sentence; half as much when it was over eight replies ago."""
    said = words(text)
    if len(said) < 4:  # people say "okay" all the time; only a run of it stands out
        return 0.5 * (bool(said) and sum(words(old) == said for old in earlier[-4:]) >= 2)
    parts = [part for part in map(words, sentences(text)) if len(part) >= 5]
    worst = 0.0
    for age, old in enumerate(reversed(earlier)):
        in_part = any(_alike(part, other) for other in map(words, sentences(old)) for part in parts)
        worst = max(worst, (1.0 if _alike(said, words(old)) else 0.5 * in_part) * (1.0 if age < 8 else 0.5))
    return worst


def judge(text: str, his_turn: str, want: Want, cues: str = "") -> Verdict:
    """Whether the reply gave what his turn wanted, fitted it without giving, or missed it."""
    plain, asked = _plain(text), " . ".join(questions(text))
    told = " . ".join(sentence for sentence in sentences(text) if not sentence.endswith("?"))
    touches = bool(_stems(text) & _stems(f"{his_turn} {cues}") or _ABOUT_IT.search(asked))
    excuse, unsure, agrees = _EXCUSE.search(plain), _UNSURE.search(plain), _YES.search(plain)
    if want == "reaction":
        reacts = agrees or unsure or excuse or _NO.search(plain) or _REACTION.search(plain) or _DONE.search(told)
        return "fitted" if touches or reacts or len(_NUMBER.findall(plain)) >= 3 else "missed"
    # A few words with some substance are taken at face value: no list could hold every name or bank.
    substance = _stems(_REACTION.sub("", _YES.sub("", plain)))
    brief = substance and len(words(text)) <= 8 and not (asked or excuse or unsure)
    gave = {
        "yes_no": agrees or unsure or _NO.search(plain),
        "name": _OWN_NAME.search(told) or _INTRODUCED.search(text) or (brief and len(words(text)) <= 4),
        "number": len(_NUMBER.findall(plain)) >= 2 or _ROUND.search(plain),
        "fact": brief or (not (excuse or unsure) and _stems(told) & _stems(cues)),
        "action": not (excuse or unsure or _NO.search(plain)) and (agrees or _DONE.search(told)),
    }[want]
    if gave:
        return "gave"
    return "fitted" if touches or excuse or unsure or (want == "action" and _NO.search(plain)) else "missed"
