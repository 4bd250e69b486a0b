"""What is no part of the language, or is someone's own: markup, links, handles and phone numbers.

The patterns run on polars' regex engine, which takes linear time and cannot look around a match. So a rule is a list
of alternatives, and the exceptions are alternatives too, which match and keep their text. The match that starts
first wins, and among those that start at one place, the one that is listed first. All white space is " " by then.
"""

from collections import Counter
from functools import partial
from typing import NamedTuple

import numpy as np
import polars as pl

from wne_core.text.codepoints import decode, encode
from wne_core.text.hints import rewrite_hinted
from wne_core.text.white import WHITE


class Alternative(NamedTuple):
    """Text that matches ``keep`` and then ``drop``. The part that matches ``drop`` is blanked out."""

    keep: str = ""
    drop: str = ""


class Rule(NamedTuple):
    """``name`` is for the summary. ``hint`` matches in every line in which the rule drops something."""

    name: str
    hint: str
    alternatives: list[Alternative]


# Markup. A name in angle brackets may be a title, as in <Inception>, so it is a tag only if it has a value or a
# slash, is in lower case, or is one of HTML's own.
_TAG_NAME = r"[A-Za-z][A-Za-z0-9_:.\-]*"
_VALUE = r""" *= *(?:\\?"[^"]*"|'[^']*'|[^ <>"']+)"""
_COMMON_TAG = "(?i:[abipsu]|br|hr|h[1-6]|div|span|font|em|strong|center|[uo]l|li|table|t[rdh]|html|head|body|title)"
_MARKUP = Rule(
    "tags",
    r"<[A-Za-z/!?]|\]\]>|\[/[A-Za-z]|\x1b\[",
    [
        *(Alternative(drop=f"(?i:<{name}(?: [^<>]*)?>[^<]*</{name}>)") for name in ("rt", "rp")),  # ruby's readings
        *(Alternative(drop=f"(?i:<{name}(?: [^<>]*)?>(?:[^<]|<[^s])*?</{name}>)") for name in ("script", "style")),
        Alternative(drop=r"<!--[^<>]*-->|<\?xml[^<>]*>|(?i:<!doctype[^<>]*>|<!\[cdata\[)|\]\]>"),
        Alternative(drop=f"<{_TAG_NAME}(?: +{_TAG_NAME})* +{_TAG_NAME}{_VALUE}(?: *{_TAG_NAME}(?:{_VALUE})?)* */?>"),
        Alternative(drop=f"</{_TAG_NAME} *>|<{_TAG_NAME} */ *>|<[a-z][a-z0-9_:]+>|<{_COMMON_TAG} *>"),
        Alternative(drop=r"(?i:\[/?(?:[biu]|url|img|color|size|font|quote|align)(?:=[^\[\] ]*)?\])"),  # BBCode
        Alternative(drop=r"\x1b\[[0-9;]*m"),  # a terminal's colours, as in dumps of bulletin boards
    ],
)

# Links. One with no scheme needs "www." or a path, so that a name such as Amazon.co.jp stays.
_WORD_START = r"(?-u:\b)"
_HOST_PART = r"[A-Za-z0-9][A-Za-z0-9\-]*"
_COMMON_DOMAIN = (
    "(?:com|net|org|edu|gov|info|app|asia|link|page|shop|site|top|watch|xyz"
    "|cn|tw|hk|jp|kr|th|uk|am|be|cc|co|ee|fm|gd|gg|gl|io|ly|me|ms|to|tv)"
)
_REST_OF_URL = r"(?:[!#-&*-;=?A-Z_a-z~]|@[A-Za-z0-9])*"
_LINKS = Rule(
    "links",
    "://|：／／|[wW]{3}[.]|[.][a-z]{2,5}/",
    [
        Alternative(drop=f"(?i:h?ttps?|ftp)://[A-Za-z0-9]{_REST_OF_URL}"),  # forums drop the h to avoid a live link
        Alternative(drop="ｈ?ｔｔｐｓ?：／／[＃％＆－-９＝Ａ-Ｚ＿ａ-ｚ～]+"),
        Alternative(drop=rf"{_WORD_START}(?i:www)\.(?:{_HOST_PART}\.)+[A-Za-z]{{2}}{_REST_OF_URL}"),
        Alternative(drop=rf"(?:{_HOST_PART}\.)+{_COMMON_DOMAIN}/{_REST_OF_URL}"),
    ],
)

_AT = "[@＠]"
_ADDRESSES = Rule(
    "e-mail addresses",
    f"[A-Za-z0-9._]{_AT}[A-Za-z0-9]",
    [Alternative(drop=rf"@?[A-Za-z0-9][A-Za-z0-9._%+\-]*{_AT}(?:{_HOST_PART}\.)+[A-Za-z]{{2}}[A-Za-z0-9_]*")],
)

# Handles. An ASCII one ends where its characters do. Any other looks just like the sentence that may follow it, so
# it goes only if a space, a colon or a repost marker ends it, and only if it is as short as a name is.
_ASCII = r"[A-Za-z0-9_\-·]"
_ASCII_NAME = r"(?:[0-9_][0-9_.\-]*)?[A-Za-z][A-Za-z0-9_]*(?:[.\-][A-Za-z0-9_]+)*|[0-9_]{5,}"
_HAN = "々〇㐀-鿿𠀀-𳏿"
_NOT_HIRAGANA = f"[{_HAN}À-ÖØ-öø-ɏΑ-ωА-яก-๎ァ-ヺーㄱ-ㅣ가-힣０-９Ａ-Ｚａ-ｚ]"
_LETTER = f"[{_NOT_HIRAGANA}ぁ-ゖ]"
# Weibo allows 15 Han characters. Hiragana suggests a clause, and so does a long run after an ASCII name.
_PLAIN_NAME = rf"[_\-]*(?:{_NOT_HIRAGANA}{_ASCII}*){{1,15}}"
_KANA_NAME = rf"[_\-]*(?:{_LETTER}{_ASCII}*){{1,10}}"
_MIXED_NAME = f"{_ASCII}+(?:[{_HAN}]{_ASCII}*){{1,8}}"
_NAME = f"(?:{_PLAIN_NAME}|{_KANA_NAME}|{_MIXED_NAME})"
_ASCII_HANDLE = f"{_AT}(?:{_ASCII_NAME})"
_MARKER = f"(?:// ?|{_WORD_START}(?i:[RQ]T) ?|回[复覆復] ?)"
_REPOST = f"{_MARKER}(?:{_AT}[^ :：@＠/，。、！？,!?]{{1,30}} ?[:：]|{_AT}{_NAME}(?: |$)|{_ASCII_HANDLE})"
_LATIN = "[A-Za-zＡ-Ｚａ-ｚ]"
_HANDLES = Rule(
    "handles",
    f"{_AT}|转发微博|轉發微博",
    [
        Alternative(drop=f"{_REPOST}|转发微博|轉發微博"),
        Alternative(keep=f"{_LATIN}{_AT}[{_LATIN}0-9]"),  # IDOLM@STER, 4K@60Hz
        Alternative(keep=f"{_AT}[A-Za-z]{_AT}"),  # a face: @o@
        Alternative(keep=f"[ぁ-ヺー]＠{_LETTER}"),  # Japanese for "at": ランチ＠渋谷
        Alternative(keep=f"{_AT}[0-9][0-9.,]*[元块円원]"),  # "at" a price
        Alternative(drop=f" (?:{_AT}{_PLAIN_NAME})+ *$"),  # set apart at the end of the line
        Alternative(
            drop=f"(?:{_AT}(?:{_NAME}|{_ASCII_NAME}))*{_AT}{_NAME}(?:[:：]|{_REPOST}| +(?:{_AT}{_PLAIN_NAME} *$)?)"
        ),
        Alternative(drop=f"(?:{_ASCII_HANDLE})+[:：]?"),
    ],
)


def _digits(pattern: str) -> str:
    """A pattern in which D is any digit, and each of ⓪ to ⑨ is that digit in ASCII, full width or Thai."""
    for value, circled in enumerate("⓪①②③④⑤⑥⑦⑧⑨"):
        pattern = pattern.replace(circled, f"[{value}{chr(0xFF10 + value)}{chr(0xE50 + value)}]")
    return pattern.replace("D", "[0-9０-９๐-๙]")


# Numbers. The last alternative of each rule keeps a run of digits, so that no match starts inside one.
_DASH = "[-‐‑–—−ー－]"
_GAP = f"(?: ?{_DASH} ?|[ .．・_]|[)）] ?{_DASH}?|[(（])"
_UNIT = (
    " ?(?:[元圆圓円块塊万萬亿億人名个個件次台部条條股吨噸米年字票倍分秒点點回位원명개회번점년%％]"
    "|美元|美金|日元|欧元|港|韩元|平方|公里|ドル|달러|บาท|คน|(?i:km|kg|rmb|usd|yen|won))"
)
_YEAR = "(?:①⑨|②⓪)DD"
_MONTH_AND_DAY = "(?:⓪D|①[⓪①②])[⓪①②③]D"
_ROUND_IN_A_ROW = "[D--⓪]DD⓪(?: [D--⓪]DD⓪){2,}"  # prices or models: 4060 4070 4080
_LAST = "(?:[^D]|$)"  # no digit follows
_NEXT_DIGIT = "(?:[-‐‑–—−ー－ .．・_()（）]{0,4}D)"
_PHONES = Rule(
    "phone, account and ID numbers",
    _digits(f"D{_NEXT_DIGIT}{{8}}|D.{{0,3}}[*]{{4}}"),
    [
        Alternative(keep=_digits(f"D{{1,5}}⓪{{6,}}{_UNIT}")),  # 15000000000元
        Alternative(keep=_digits("D{12,}")),  # too long for a phone, and left to the last rule
        Alternative(keep=_digits(_ROUND_IN_A_ROW)),
        Alternative(drop=_digits("[③④⑤⑥]DDD(?: D{4}){3}(?: D{1,3})?")),  # a bank card
        Alternative(keep=_digits(f"{_YEAR}(?:{_DASH}|[.．])DD?(?:{_DASH}|[.．])DD? ")),  # a date, then another number
        Alternative(drop=_digits(f"(?:[+＋]|⓪⓪)[D--⓪](?:(?: ?[(（]|[)）] ?|{_DASH}| )?D){{8,13}}D*")),  # international
        Alternative(drop=_digits(f"(?:⑧⑥{_GAP}?)?①[③④⑤⑥⑦⑧⑨]D{_GAP}?(?:D{{4}}|[*]{{4}}){_GAP}?D{{4,}}[Xx]?")),  # China
        # Japan, Korea, Thailand and Chinese land lines: a 0 and at least eight more digits, in the usual groups.
        Alternative(drop=_digits(f"[(（]?⓪{_DASH}?[D--⓪]D?{_GAP}?D{{3,4}}{_GAP}?D{{4,}}")),
        Alternative(drop=_digits(f"[(（]?⓪[D--⓪]D{{1,3}}{_GAP}?D{{1,4}}{_GAP}D{{3,4}}D*")),
        Alternative(drop=_digits(f"[(（]?⓪[D--⓪]D{{1,2}}{_GAP}D{{6,}}")),
        Alternative(drop=_digits(f"[④⑧]⓪⓪{_GAP}?(?:D{{3}}{_GAP}D{{4}}|D{{4}}{_GAP}D{{3}})D*")),  # service lines
        Alternative(drop=_digits(f"[(（]D{{3}}[)）] ?D{{3}}{_DASH}D{{4}}")),  # North America
        Alternative(keep=_digits("D+")),
    ],
)

# After such a word, a shorter number is a contact too.
_LABEL = (
    "(?:电话|電話|手机号|手機號|热线|熱線|专线|專線|致电|拨打|传真|傳真|号码|號碼|[账帐賬帳卡群证證学學工单單][号號]|微信|扣扣|携帯"
    "|番号|口座|連絡先|전화|연락처|문의|번호|계좌|팩스|โทร|เบอร์|บัญชี|(?i:(?-u:\\b)(?:tel|fax|phone|qq|vx|wx|id)))"
    "[群号號码碼是为為はが는은]{0,3}[ :：.．]{0,3}"
)
_LABELLED_NUMBERS = Rule(
    _PHONES.name,
    _digits(f"D(?:{_DASH}?D){{5}}|DDD DDDD"),
    [
        Alternative(keep=_LABEL + _digits(f"(?:D{{1,7}}(?:{_DASH}D+)?{_UNIT}|{_YEAR}{_DASH}(?:{_YEAR}|DD?{_DASH}))")),
        Alternative(keep=_LABEL, drop=_digits(f"(?:D{{3,4}} D{{4}}|D(?:{_DASH}?D){{5,}})(?: D{{4}})*D*")),
    ],
)

_ONE_DIGIT_REPEATED = "|".join(f"{digit}{{6,}}" for digit in "⓪①②③④⑤⑥⑦⑧⑨")
_LONG_NUMBERS = Rule(
    _PHONES.name,
    _digits(f"D{_NEXT_DIGIT}{{7}}"),
    [
        Alternative(drop=_digits(f"D{{17}}[Xx]|D{{6}}{_DASH}[①②③④⑤⑥⑦⑧]D{{6}}")),  # Chinese and Korean IDs
        Alternative(
            keep=_digits(f"②?(?:{_ONE_DIGIT_REPEATED})D{{0,3}}{_LAST}")
        ),  # laughter or applause: 2333333, 5555555
        Alternative(keep=_digits(f"[$＄¥￥₩฿€£] ?D+|D{{1,12}}{_UNIT}|D{{1,12}}[.．]D+")),  # amounts
        Alternative(keep=_digits(f"D{{1,8}}⓪{{4,}}{_LAST}|{_ROUND_IN_A_ROW}")),
        Alternative(keep=_digits(f"{_YEAR}{_MONTH_AND_DAY}{_DASH}{_YEAR}{_MONTH_AND_DAY}")),
        Alternative(keep=_digits(f"{_YEAR}(?:(?:{_DASH}| ){_YEAR})+|{_YEAR}{_DASH}DD?{_DASH}DD?")),  # years and dates
        Alternative(drop=_digits(f"①[⑤⑥⑧](?:④④|⑥⑥|⑦⑦|⑧⑧|⑨⑨){_DASH}(?:[D--①]D|①[⓪①②③④])DD")),  # Korea's service lines
        Alternative(keep=_digits(f"[D--⓪]D*⓪⓪(?:(?:{_DASH}| )D+⓪⓪)+")),  # round prices in a row
        Alternative(keep=_digits(f"(?:D{{1,6}}{_DASH}D{{1,6}}|DD?(?:{_DASH}DD?)+)(?:[^D{_DASH}]|$)")),  # ranges, scores
        Alternative(drop=_digits(f"D(?:{_DASH}?D){{9,}}|D{{9}}")),
        Alternative(drop=_digits("D{4}(?: D{4}){2,}(?: D{1,3})?|D D{4} D{5} DD D")),  # cards, and Thai IDs
        # Eight digits are a local phone number, unless they are a date, a round amount or part of a model's name.
        Alternative(keep=_digits(f"{_YEAR}{_MONTH_AND_DAY}|D{{5}}⓪⓪⓪|[A-Za-z]-?D{{8}}{_LAST}")),
        Alternative(drop=_digits("D{8}")),
        Alternative(keep=_digits("D+")),
    ],
)

# The name of an account that has no @, where it is introduced as one.
_ACCOUNT_LABEL = "(?:(?:微信|[vVwW][xX])(?:号[:：]?|[:：])|(?:LINE|[Ll]ine|카톡|라인) ?(?:ID|[Ii]d|아이디) ?[:：]) ?"
_ACCOUNT_NAMES = Rule(
    _HANDLES.name,
    f"{_ACCOUNT_LABEL}[A-Za-z]|wxid_",
    [Alternative(keep=_ACCOUNT_LABEL, drop=r"[A-Za-z][A-Za-z0-9_.\-]{3,}"), Alternative(drop="wxid_[a-z0-9]+")],
)

# A rule sees the line as those before it left it: a link may hold an @, and a handle may hold digits.
RULES = [_MARKUP, _LINKS, _ADDRESSES, _HANDLES, _ACCOUNT_NAMES, _PHONES, _LABELLED_NUMBERS, _LONG_NUMBERS]
NOISE_HINT = "|".join(rule.hint for rule in RULES)
# Brackets the text to drop. As a control character, it is white space, and so is not in the line any more.
_MARK = "\x01"


def blank_noise(lines: pl.Series, removed: Counter[str]) -> pl.Series:
    """Each character of noise becomes a space, so the others keep their places. ``removed`` counts it by rule."""

    def apply_rules(noisy: pl.Series) -> pl.Series:
        lengths = noisy.str.len_chars()
        # Spaces at the end of a line are an accident of saving, and must not seem to end a handle.
        noisy = noisy.str.replace_all(rf"[{WHITE}--[ \x1b]]", " ").str.strip_chars_end(" ")
        for rule in RULES:
            noisy = rewrite_hinted(noisy, rule.hint, partial(_apply, rule, removed))
        return noisy.str.pad_end(lengths)

    return rewrite_hinted(lines, NOISE_HINT, apply_rules)


def _apply(rule: Rule, removed: Counter[str], lines: pl.Series) -> pl.Series:
    pattern = "|".join(f"({keep})({drop})" for keep, drop in rule.alternatives)
    # Only one alternative takes part in a match, and the groups of the others are empty.
    kept = "".join(f"${{{2 * index + 1}}}" for index in range(len(rule.alternatives)))
    dropped = "".join(f"${{{2 * index + 2}}}" for index in range(len(rule.alternatives)))
    marked = lines.str.replace_all(pattern, kept + _MARK + dropped + _MARK)

    codes = encode(marked)
    is_mark = codes == ord(_MARK)
    is_noise = np.logical_xor.accumulate(is_mark) & ~is_mark
    removed[rule.name] += int(np.count_nonzero(is_mark[:-1] & is_noise[1:]))
    codes[is_noise] = ord(" ")
    return decode(codes[~is_mark])
