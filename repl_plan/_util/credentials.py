"""Knowing credentials by the name of their file, and masking them in a text."""

import re
from collections.abc import Iterable

MASK = "[secret masked]"

_FILE = re.compile(
    r"""(^|/)(
        \.env(\.(?!(example|sample|template|dist)$)[^/]+)? | [^/]+\.env | \.envrc
        | [._]netrc | \.(npmrc|pypirc|pgpass|htpasswd|git-credentials|my\.cnf|s3cfg|vault-token)
        | \.?(credentials|secrets?)(\.(json|ya?ml|toml|ini|cfg|conf))? | token\.json | kubeconfig
        | ([^/]+[-_.]credentials|client_secret[^/]*|service[-_]?account[^/]*)\.json
        | id_(rsa|dsa|ecdsa|ed25519)[\w-]* | [^/]+\.(pem|key|p12|pfx|ppk|jks|keystore|kdbx|tfvars|tfstate)
    )$""",
    re.I | re.X,
)

_IN_A_FOLDER = (".docker/config.json", ".kube/config")

_TELLTALE = "key|token|secret|pass|pwd|credential"
_MAY_HOLD_ONE = re.compile(rf"{_TELLTALE}|://|authorization", re.I)
_NAME_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+")
_SECRET_NAME = re.compile(
    r"""(?: (?P<plain>(?:^n?|(?<!primary)(?<!foreign)(?<!public)(?<!sort)(?<!cache)(?<!partition)_)(?:key|token))
    | (?:api|access|auth|secret|private)_?(?:key|token) | password | passwd | passphrase | secret | credentials? | _pwd
    | (?:db|smtp|mail|ftp|user|admin|root)_pass )(?:_(?:base|id|prod|dev|test|live|old|new))?$""",
    re.X,
)

_PRIVATE_KEY = re.compile(
    r"(-----BEGIN [A-Z ]{0,30}PRIVATE KEY[A-Z ]{0,10}-----)"
    r"(?:.{0,20000}?(?=-----END )|(?:[\s+/=:,\w-]|\\[nr]|\[secret masked\])*)",
    re.S,
)
_IN_ADDRESS = re.compile(r"""(://[^\s/:@'"]{0,200}:)(?!\d+[?#])[^\s/'"]{1,500}(?=@)|(://)[\w+-]{20,500}(?=@)""")
_IN_HEADER = re.compile(r"""(authorization["']?\s*[:=]\s*["']?(?:bearer|basic|token) )[\w.~+/=-]{8,}""", re.I)
_WELL_KNOWN = re.compile(r"(?<![A-Za-mo-z0-9])(?:sk-|[sr]k_live_|gh[opsu]_|github_pat_|xox[abps]-|AKIA|AIza)[\w-]{16,}")
_NAMED = re.compile(
    rf"""(?<![\w.-])(?=[\w.-]{{0,60}}?(?i:{_TELLTALE}))(?P<name>[\w.-]{{1,80}}+)
    (?P<sign>\\?["']?\]?[ \t]*(?::[ \w\[\]|]{{1,30}}?\ =|=>|:=|=(?!=)|:(?!:))[ \t]* | ["'],\ (?=["']))
    (?: (?P<opening>[rbu]?(?P<quote>\"{{3}}|\\?["']))
        (?P<quoted>(?:(?!(?P=quote))[^\n]){{8,4000}}+(?=(?P=quote)) | [^\s"'\\]{{8,}}+)  # The end may be cut off.
      | (?P<bare>(?:(?!&\w+=|[,;)]+(?:\s|$))[^\s"'\\]){{8,}}+)(?P<next>[,;)]?) )""",
    re.X,
)
_EXPRESSION = re.compile(r"[({\[<*].*|\$[{(].*|\$[A-Z_]+|[A-Za-z_][\w.]*[(\[)].*|[A-Za-z_]+([.+][A-Za-z_]+)+:?")
_NAME_OF_A_SECRET = re.compile(rf"(\w*_)?({_TELLTALE}|password)s?(_\w*|\d)?", re.I)
_WORDS = re.compile(r"[A-Za-z_]+:?")

_SETTING = re.compile(r"""^\s*(?:export\s+)?["']?([\w.:/-]+)["']?\s*[=:]\s*["']?(.{8,}?)["']?,?(?:\s+#.*|\s*)$""", re.M)
_RANDOM_PART = re.compile(r"(?=[A-Za-z0-9]*\d)(?=[A-Za-z0-9]*[A-Za-z])[A-Za-z0-9]{8}|[A-Za-z]{24}")
_AFTER_PASSWORD = re.compile(r"(?<=\bpassword )\S{8,}")


def holds_credentials(path: str) -> bool:
    return _FILE.match(path, max(path.rfind("/"), 0)) is not None or path.endswith(_IN_A_FOLDER)


def masked(text: str, known: Iterable[str] = ()) -> str:
    """`known` are secrets that may stand with no name beside them. One that is a plain word must stand alone."""
    if _MAY_HOLD_ONE.search(text):
        text = _IN_HEADER.sub(rf"\1{MASK}", _PRIVATE_KEY.sub(rf"\1{MASK}", text))
        text = _NAMED.sub(_without_value, _IN_ADDRESS.sub(rf"\1\2{MASK}", text))
    text = _WELL_KNOWN.sub(lambda match: MASK if _RANDOM_PART.search(match[0]) else match[0], text)
    for secret in sorted((each for each in known if each in text), key=len, reverse=True):
        alone = rf"""((?:^|=|: )["']?){re.escape(secret)}(?=["']?(\s+#.*)?$)"""
        text = (
            text.replace(secret, MASK) if _RANDOM_PART.search(secret) else re.sub(alone, rf"\1{MASK}", text, flags=re.M)
        )
    return text


def secrets_in(text: str) -> set[str]:
    """Of a file of credentials: the values that a program may print without their names."""
    named = {value for name, value in _SETTING.findall(text) if _secret_name(name)}
    random = filter(_RANDOM_PART.search, re.findall(r"[\w+/-]{12,}", text))
    return {*named, *random, *_AFTER_PASSWORD.findall(text)}


def _secret_name(name: str) -> re.Match[str] | None:
    """`api_key` and `SECRET_KEY_BASE` are, but not `keyword`, `monkey`, `token_count` or `KeyError`."""
    if name[1:].isupper():  # In a repr, the n of a line's end comes first.
        name = name.removeprefix("n")
    return _SECRET_NAME.search("_".join(_NAME_WORD.findall(name)).lower())


def _without_value(match: re.Match[str]) -> str:
    start = match["name"] + match["sign"] + (match["opening"] or "")
    is_about_a_file = match["sign"] == ": " and match.string.endswith("/", 0, match.start())  # As a shell's error is.
    if is_about_a_file or not (name := _secret_name(match["name"])):
        return start + _NAMED.sub(_without_value, match[0][len(start) :])
    if "," in match["sign"] and not _RANDOM_PART.search(match["quoted"]):  # A list of names, and no pair.
        return match[0]
    if match["bare"] and _is_code(match, is_plain_name=bool(name["plain"])):
        return match[0]
    return start + MASK + (match["next"] or "")


def _is_code(match: re.Match[str], *, is_plain_name: bool) -> bool:
    """A model that edits a program must read `token = next(tokens)` and `key = filename` as they stand."""
    value = match["bare"]
    if match["name"][1:].isupper() and match["sign"] == "=" and "(" not in value:  # As in a shell.
        return value.startswith(("${", "[secret")) or re.fullmatch(r"\$[A-Z_]+", value) is not None
    if _EXPRESSION.fullmatch(value) or _NAME_OF_A_SECRET.fullmatch(value):
        return True
    return bool(_WORDS.fullmatch(value) and (match["next"] or (is_plain_name and match["sign"] != "=")))
