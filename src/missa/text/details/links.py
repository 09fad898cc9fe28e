"""Emails, links, payment handles and wallets. A link is only ever read as text."""

import re
from collections.abc import Collection, Iterator
from itertools import takewhile

from missa.text.details.answers import opens_answer
from missa.text.details.cues import cue_for
from missa.text.details.kinds import Find
from missa.text.details.view import View, disjoint
from missa.text.details.words import STOP, any_of, is_common, is_english, key, word_set

_ENDINGS = word_set(
    """com net org gov edu info biz io co uk au ca nz ie de fr es nl ru cn ng za ph pk eu ly gl gd cc tv ws tk
    ml ga cf pw ai xyz icu vip app dev example test invalid"""
)
# Also words, so "wait.it is" and "done.click here" need more to count as links.
_WORD_ENDINGS = word_set(
    """us me in it to be is at so my no top site online shop store club live link click help support tech cloud
    page pro work win life world today services center email finance money cash bank website space digital"""
)
_ENDING = any_of(_ENDINGS | _WORD_ENDINGS)
_DISGUISES = (
    (re.compile(r" ?[\[({<] ?(?:\.|dot) ?[\])}>] ?", re.I), "."),
    (
        re.compile(r" ?[\[({<] ?(?:@|at) ?[\])}>] ?|(?<=\w) @ (?=\w)| at (?:the rate(?: of)?|sign) ", re.I),
        "@",
    ),
    (re.compile(r"\[:\](?=//)| colon (?=slash)", re.I), ":"),
    (re.compile(r"\[://\]|:slash slash |: //", re.I), "://"),
    (re.compile(r"\bh(?:xx|\*\*)p(?=s?:)", re.I), "http"),
    (re.compile(r"(?<=\w),? underscore,? (?=\w)", re.I), "_"),
    (re.compile(rf"(?<=\w) \. ?(?={any_of(_ENDINGS)}\b)", re.I), "."),
)
# Punctuation with no space after it: "hold...example.com", "example.com.Then", "/a,https://".
_RUN_ON = re.compile(
    rf"(?<=\w)\.{{2,}}(?=\w)|[,;|](?=https?://)"
    rf"|(?:(?<=\.com)|(?<=\.net)|(?<=\.org)|(?<=\.gov)|(?<=\.uk))\.(?=[A-Z][a-z]*\b)(?!(?i:{any_of(_ENDINGS)})\b)"
)
_INSIDE_LINK = re.compile(r"(?://|/\S*[=/?&])$")
_DOT = re.compile(r",? dot,? (?=\w)", re.I)
_SPACED_LABEL = re.compile(r"(?:(?<= dot )|(?<= at ))(?!dot )\w{1,20}(?: (?!dot )\w{1,20}){1,2}(?= dot )", re.I)
_SLASH = re.compile(r",? (?:forward )?slash (?=\w)|\[/\]", re.I)
_HOST = r"(?:[^\W_][\w-]{0,62}\.){1,8}"
_EMAIL = re.compile(rf"(?<![\w.+%-])(?P<local>\w[\w.+%'-]{{0,63}})@{_HOST}[a-z]{{2,24}}\b", re.I)
_SAID_EMAIL = re.compile(
    rf"(?<![\w.+-])(?P<local>\w[\w.+-]{{0,63}}),? at (?!www\.){_HOST}{_ENDING}\b(?![/-]|\.\w)", re.I
)
_PATH = r"""(?:[/?#][^\s<>"\ufffc]{0,2000})?"""
_URL = re.compile(
    rf"""\b(?:https?|ftp)://[^\s<>"\ufffc]{{3,2000}}"""
    rf"|(?<![\w.-])\d{{1,3}}(?:\.\d{{1,3}}){{3}}(?::\d{{2,5}}|(?=/[a-z])){_PATH}"
    rf"|(?<![\w.@-])(?P<host>{_HOST}(?P<ending>[a-z]{{2,24}}))\b(?::\d{{2,5}})?{_PATH}",
    re.I,
)
_HANDLE = re.compile(
    r"(?<![\w$@.-])(?:\$(?=\d{0,9}[a-z_]{2})(?!\d+(?:usd|mil|bn|ish|per)|usd\b)\w[\w-]{1,29}"
    r"|@[a-z][\w.-]{1,30}|\w[\w.-]{1,63}@[a-z]{2,20})(?<![.-])\b",
    re.I,
)
_SAID_HANDLE = re.compile(
    r"\b(?:dollar (?:sign|symbol)|venmo(?: is|,| it's| its)* (?P<at>at)),? "
    r"(?P<words>[a-z][\w-]{0,29}(?: [\w-]{1,20}){0,4})",
    re.I,
)
_NAMED_HANDLE = re.compile(
    r"\b(?:cash ?tag|(?:cash ?app|venmo|paypal|zelle|revolut|upi)(?: (?:handle|tag|id|name|username))?"
    r"|handle|tag)(?: is|:|, it's| it's| its| to| me at| at){0,3} (?:at )?(?P<handle>[a-z][\w-]{2,29})\b",
    re.I,
)
_BASE58 = "[1-9A-HJ-NP-Za-km-z]"
# Shape alone: a wallet that fails its checksum is still what the caller claimed.
_WALLET = re.compile(
    rf"\b(?:(?i:(?:bc|tb|ltc)1[a-z0-9]{{16,87}}|0x[0-9a-f]{{36,64}})|[48]{_BASE58}{{94}}"
    rf"|(?=\w{{0,40}}[A-Z])(?=\w{{0,40}}[a-z])(?=\w{{0,40}}\d)[13LMDTXr][A-Za-z0-9]{{24,43}})\b"
)
_DICTATED_WALLET = re.compile(r"\b(?:b ?c ?1|0 ?x)[a-z\d]{0,12}(?:,? [a-z\d]{1,12}\b){2,64}", re.I)
_GROUP = re.compile(r"\w+")
_LONG_CODE = re.compile(r"\b(?=[a-z]{0,40}\d)(?=\d{0,40}[a-z])[a-z0-9]{16,100}\b", re.I)
_WALLET_CUE = re.compile(r"wallet|bitcoin|btc|usdt|crypto|\beth|solana|tether")
_MAIL_CUE = re.compile(r"mail|write|writing|send|forward|zell|pay ?pal|inbox|contact")
_SITE_CUE = re.compile(r"site|visit|go to|open|browser|link|portal|page|log ?in|online|form\b")
_MAIL_HOST = re.compile(r" at (?:gmail|yahoo|hotmail|outlook|aol|icloud|proton)", re.I)
_SOCIAL_CUE = re.compile(r"telegram|instagram|twitter|tiktok|snapchat|\binsta\b|follow")
_NOT_IN_NAMES = (STOP - {"help", "pay", "check"}) | word_set("visit mail try zelle paypal pal site website")
_LEAD_IN = re.compile(
    r"(?:^|[:,.?] |\b(?:is|it's|its|to|at|type|visit|open|mail|email|zelle|pay ?pal|that's|thats) )((?:\w+ ){1,3})$"
)


def _join_label(match: re.Match[str]) -> str:
    """Speech puts spaces inside a host: "staff dot wrap co dot com"."""
    words = match[0].lower().split()
    apart = words[0] in _ENDINGS or not _NOT_IN_NAMES.isdisjoint(words)
    return match[0] if apart else "".join(words)


def _refang(view: View) -> View:
    for pattern, new in _DISGUISES:
        view = view.sub(pattern, new)
    view = view.sub(_SPACED_LABEL, _join_label).sub(_DOT, ".").sub(_SLASH, "/")
    return view.sub(_RUN_ON, lambda match: match[0] + " ")


def _spoken_start(view: View, start: int, end: int) -> int:
    """Speech puts spaces inside a name: "it's refund desk at example dot com" starts at "refund"."""
    lead = _LEAD_IN.search(view.before(start, 48))
    if not lead or " dot " not in view.said(start, end) or view.text[start : start + 3].lower() in ("www", "htt"):
        return start
    words = lead[1].split()
    while any(word in _NOT_IN_NAMES for word in words):
        words.pop(0)
    return start - sum(len(word) + 1 for word in words)


def _is_said_email(view: View, match: re.Match[str], asked: Collection[str]) -> bool:
    """Tell "mail desk at example dot com" from "pay the fee at example dot com"."""
    local, before = match["local"].lower(), view.before(match.start(), 60)
    if local in _NOT_IN_NAMES or local in ("online", "portal", "page", "form"):
        return False
    answers = "email" in asked and opens_answer(before)
    said = " dot " in view.said(*match.span())
    if not said and not re.search(r"[\d._]", local) and not _MAIL_HOST.search(match[0]):
        # Whoever types a host mostly types the @ too.
        return (answers or bool(re.search(r"mail\b.{0,16}$", before))) and match[0].count(".") == 1
    if answers or _MAIL_HOST.search(match[0]) or re.search(r"\w[._]\w", local):
        return True
    mail, site = ([m.end() for m in cue.finditer(before)] for cue in (_MAIL_CUE, _SITE_CUE))
    if mail or site:
        return max(mail, default=0) > max(site, default=0)
    return not is_common(local) or bool(re.search(r"(?:^|it'?s |is )$", before))


def _emails(view: View, asked: Collection[str]) -> Iterator[Find]:
    said = (m for m in _SAID_EMAIL.finditer(view.text) if _is_said_email(view, m, asked))
    for match in (*_EMAIL.finditer(view.text), *said):
        if _INSIDE_LINK.search(view.before(match.start(), 120)):  # its user part, or a parameter
            continue
        start = _spoken_start(view, *match.span())
        local = view.text[start : match.end("local")].replace(" ", "")
        host = re.split("[@ ]", match[0])[-1]
        yield Find("email", *view.raw(start, match.end()), f"{local}@{host}".lower())


def _trim(link: str) -> str:
    """Drop the sentence's own punctuation, but not a bracket that the link opened."""
    trimmed = link.rstrip(".,;:!?'*)]}")
    return trimmed + ")" if "(" in trimmed and link[len(trimmed) :].startswith(")") else trimmed


def _is_host(view: View, match: re.Match[str], link: str, asked: Collection[str]) -> bool:
    host, ending = match["host"], match["ending"]
    name = host.lower().rpartition(".")[0]
    if host.lower().startswith("www."):
        return host.count(".") > 1
    if ending.lower() in _ENDINGS:
        return "/" in link or (len(host) > 4 and name not in _NOT_IN_NAMES)
    if ending.lower() not in _WORD_ENDINGS:
        return link.startswith(host + "/") and not host[0].isdigit()
    before, after = view.before(match.start(), 30), view.text[match.end() : match.end() + 12]
    cued = _SITE_CUE.search(before) or ("url" in asked and opens_answer(before) and not re.match(r" \w", after))
    odd = "-" in name or (len(name) > 3 and name.isalpha() and not is_common(name) and not ending.istitle())
    return bool("/" in link or odd or (cued and name not in STOP))


def _urls(view: View, asked: Collection[str]) -> Iterator[Find]:
    for match in _URL.finditer(view.text):
        link = _trim(match[0])
        if link.endswith("//") or (match["host"] and not _is_host(view, match, link, asked)):
            continue
        start, end = _spoken_start(view, *match.span()), match.start() + len(link)
        value = view.text[start:end].replace(" ", "")
        # Only the path is case-sensitive.
        value = re.sub(r"^(?:\w+://)?[^/?#]*", lambda m: m[0].lower(), value, count=1)
        yield Find("url", *view.raw(start, end), value)


def _handles(view: View, asked: Collection[str]) -> Iterator[Find]:
    for match in _HANDLE.finditer(view.text):
        if not (match[0][0] == "@" and _SOCIAL_CUE.search(view.before(match.start(), 30))):
            yield Find("payment_handle", *view.raw(*match.span()), match[0])
    for match in _SAID_HANDLE.finditer(view.text):
        words = list(takewhile(lambda word: word.lower() not in _NOT_IN_NAMES, match["words"].split()))
        if words and not "".join(words).isdigit():
            end = match.start("words") + len(" ".join(words))
            start, sign = (match.start("at"), "@") if match["at"] else (match.start(), "$")
            yield Find("payment_handle", *view.raw(start, end), sign + "".join(words))
    for match in _NAMED_HANDLE.finditer(view.text):
        handle = match["handle"]
        if re.search(r"[\d_]|[a-z][A-Z]|-[A-Z]", handle) or (
            "payment_handle" in asked and not is_english(handle.lower())
        ):
            yield Find("payment_handle", *view.raw(*match.span("handle")), handle)


def _is_prose(group: str) -> bool:
    return len(group) > 1 and group.isalpha() and not group.isupper() and is_common(group.lower())


def _is_wallet(before: str, asked: Collection[str]) -> bool:
    """Whether the words before a long code of no known shape make it a wallet."""
    cue = cue_for(before, "")
    return bool(_WALLET_CUE.search(before)) or ("wallet" in asked and not (cue and cue.kind == "reference"))


def _wallets(view: View, asked: Collection[str]) -> Iterator[Find]:
    cued = (match for match in _LONG_CODE.finditer(view.text) if _is_wallet(view.before(match.start(), 60), asked))
    for match in (*_WALLET.finditer(view.text), *cued):
        yield Find("wallet", *view.raw(*match.span()), match[0])
    for match in _DICTATED_WALLET.finditer(view.text):
        groups = takewhile(lambda group: not _is_prose(group[0]), _GROUP.finditer(view.text, *match.span()))
        end = max((group.end() for group in groups), default=match.start())
        if len(value := key(view.text[match.start() : end])) >= 12:
            yield Find("wallet", *view.raw(match.start(), end), value)


def find_links(view: View, asked: Collection[str]) -> list[Find]:
    view = _refang(view)
    return disjoint(find for finder in (_emails, _urls, _handles, _wallets) for find in finder(view, asked))
