"""The languages that corymb knows: their codes, function words and stemmers."""

from importlib.resources import files

from corymb.errors import InputError

# Languages with a Snowball stemmer, which PyStemmer finds by these codes.
STEMMED = frozenset(
    "ar ca cs da de el en eo es et eu fa fi fr ga hi hu hy id it lt ne nl no pl pt ro ru sr st sv "
    "ta tr yi".split()
)
CODES = frozenset(
    "aa ab ae af ak am an ar as av ay az ba be bg bi bm bn bo br bs ca ce ch co cr cs cu cv cy da "
    "de dv dz ee el en eo es et eu fa ff fi fj fo fr fy ga gd gl gn gu gv ha he hi ho hr ht hu hy "
    "hz ia id ie ig ii ik io is it iu ja jv ka kg ki kj kk kl km kn ko kr ks ku kv kw ky la lb lg "
    "li ln lo lt lu lv mg mh mi mk ml mn mr ms mt my na nb nd ne ng nl nn no nr nv ny oc oj om or "
    "os pa pi pl ps pt qu rm rn ro ru rw sa sc sd se sg si sk sl sm sn so sq sr ss st su sv sw ta "
    "te tg th ti tk tl tn to tr ts tt tw ty ug uk ur uz ve vi vo wa wo xh yi yo za zh zu".split()
)
# Written standards that are close enough to share one treatment.
_TREATED_AS = {"nb": "no", "nn": "no", "bs": "hr", "ms": "id"}

# Function words only: general stop lists also drop "fire", "bill" and "interest".
FUNCTION_WORDS = {
    line[:2]: frozenset(line[2:].casefold().split())
    for line in files(__package__).joinpath("function_words.txt").read_text("utf-8").splitlines()
}
LISTED = tuple(FUNCTION_WORDS)

# For each function word, a bit for each language in LISTED that has it.
LANGUAGE_BITS: dict[str, int] = {}
for _bit, _words in enumerate(FUNCTION_WORDS.values()):
    for _word in _words:
        LANGUAGE_BITS[_word] = LANGUAGE_BITS.get(_word, 0) | 1 << _bit


def language_code(given: str) -> str:
    """The ISO 639-1 code in a tag such as `en-GB` or `EN`, or `auto`."""
    code = given.strip().lower().replace("_", "-").partition("-")[0]
    if code != "auto" and code not in CODES:
        raise InputError(
            f"Option 'language' takes auto or an ISO 639-1 code, not {given!r}. These have "
            f"their own rules: {', '.join(sorted(STEMMED | set(LISTED)))}."
        )
    return _TREATED_AS.get(code, code)
