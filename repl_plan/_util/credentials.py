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
        | \.docker/config\.json | \.kube/config
        | id_(rsa|dsa|ecdsa|ed25519)[\w-]* | [^/]+\.(pem|key|p12|pfx|ppk|jks|keystore|kdbx|tfvars|tfstate)
    )$""",
    re.I | re.X,
)

_TELLTALE = "key|token|secret|pass|pwd|credential"
_MAY_HOLD_ONE = re.compile(rf"{_TELLTALE}|://|authorization", re.I)
_LAST_WORDS = {"key", "token", "secret", "password", "passwd", "passphrase", "pwd", "credential", "credentials"}
_JOINED = re.compile(r"(api|access|auth|secret|private)(key|token)$|(password|passwd|secret)$")
_NAME_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+")

_PRIVATE_KEY = re.compile(
    r"(-----BEGIN [A-Z ]{0,30}PRIVATE KEY[A-Z ]{0,10}-----)"
    r"(?:.{0,20000}?(?=-----END )|(?:[\s+/=:,\w-]|\\[nr]|\[secret masked\])*)",
    re.S,
)
_IN_ADDRESS = re.compile(r"""(://[^\s/:@'"]{0,200}:)[^\s/'"]{1,500}(?=@)""")
_IN_HEADER = re.compile(r"""(authorization["']?\s*[:=]\s*["']?(?:bearer|basic|token) )[\w.~+/=-]{8,}""", re.I)
_NAMED = re.compile(
    rf"""(?<![\w.-])(?=[\w.-]{{0,60}}?(?i:{_TELLTALE}))(?P<name>[\w.-]{{1,80}}+)
    (?P<sign>\\?["']?\]?[ \t]*(?:=>|:=|=(?!=)|:(?!:))[ \t]*)
    (?: (?P<quote>\\?["'])(?P<quoted>(?:(?!(?P=quote))[^\n]){{8,4000}}+)(?=(?P=quote))
      | (?P<bare>[^\s"'\\,;&]{{8,}}+)(?P<next>,?) )""",
    re.X,
)
_CODE = re.compile(r"[({\[<$*].*|[A-Za-z_][\w.]*[(\[].*|[A-Za-z_.]+[):]+")
_VARIABLE = re.compile(r"[a-z]*[._][A-Za-z_.]+")

_SETTING = re.compile(r"""^\s*(?:export\s+)?["']?([\w.:/-]+)["']?\s*[=:]\s*["']?(.{8,}?)["']?,?\s*$""", re.M)
_RANDOM = re.compile(r"(?=[^\s]*\d)(?=[^\s]*[A-Za-z])[\w+/=-]{12,}")
_AFTER_PASSWORD = re.compile(r"(?<=\bpassword )\S{8,}")


def holds_credentials(path: str) -> bool:
    return _FILE.search(path[-300:]) is not None


def masked(text: str, known: Iterable[str] = ()) -> str:
    """`known` are secrets that may stand with no name beside them."""
    if _MAY_HOLD_ONE.search(text):
        for pattern in (_PRIVATE_KEY, _IN_ADDRESS, _IN_HEADER):
            text = pattern.sub(rf"\1{MASK}", text)
        text = _NAMED.sub(_without_value, text)
    for secret in known:
        text = text.replace(secret, MASK)
    return text


def secrets_in(text: str) -> set[str]:
    """Of a file of credentials: the values that a program may print without their names."""
    named = {value for name, value in _SETTING.findall(text) if is_secret_name(name)}
    return named | set(_RANDOM.findall(text.replace("=", " "))) | set(_AFTER_PASSWORD.findall(text))


def is_secret_name(name: str) -> bool:
    """`api_key` and `SECRET_KEY_BASE` are, but not `keyword`, `monkey`, `token_count` or `KeyError`."""
    words = [word.lower() for word in _NAME_WORD.findall(name)]
    if name[1:].isupper():  # In a repr, the n of a line's end comes first.
        return any(word in _LAST_WORDS or word == "pass" or _JOINED.search(word) for word in words)
    last = words[-1] if words else ""
    return last.removeprefix("n") in _LAST_WORDS or _JOINED.search(last) is not None


def _without_value(match: re.Match[str]) -> str:
    start = match["name"] + match["sign"] + (match["quote"] or "")
    is_about_a_file = match["sign"] == ": " and match.string.endswith("/", 0, match.start())  # As a shell's error is.
    if is_about_a_file or not is_secret_name(match["name"]):
        return start + _NAMED.sub(_without_value, match[0][len(start) :])
    if match["bare"] and _is_code(match):
        return match[0]
    return start + MASK + (match["next"] or "")


def _is_code(match: re.Match[str]) -> bool:
    """A model that edits a program must read `token = next(tokens)` as it stands."""
    value = match["bare"]
    if value.startswith(MASK[:7]):
        return True
    if match["name"][1:].isupper() and match["sign"] == "=":
        return value.startswith("$")
    return bool(_CODE.fullmatch(value) or _VARIABLE.fullmatch(value) or (match["next"] and value.isalpha()))
