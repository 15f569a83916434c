"""A sentence's text, and where its tokens lie in it."""

_CLINGS_LEFT = frozenset(
    [*".,;:!?)]}%”’", "...", "n't", "n’t"]
    + [mark + clitic for mark in "'’" for clitic in ("s", "re", "ve", "ll", "d", "m")]
)
_CLINGS_RIGHT = frozenset("([{$£€#“‘")
_CLINGS_BY_TAG = frozenset("-–/\"'")
_CLINGS = _CLINGS_LEFT | _CLINGS_RIGHT | _CLINGS_BY_TAG


def spell(forms: list[str], tags: list[str]) -> tuple[str, list[int]]:
    """The tokens spaced as English is written, and the start of each."""
    text = space = ""
    starts: list[int] = []
    for form in forms:
        if form not in _CLINGS:
            text += space
            space = " " if form else ""
        elif form in _CLINGS_LEFT:
            space = " "
        else:
            tag = tags[len(starts)]
            if form in _CLINGS_RIGHT or tag == "``":
                text += space
                space = ""
            elif form in "-–/" and tag not in (":", ",", "NFP"):
                space = ""
            else:
                text += "" if form in "\"'" else space
                space = " "
        starts.append(len(text))
        text += form
    return text, starts


def locate(forms: list[str], text: str) -> list[int]:
    """The start of each token. One that is spelt otherwise in the text starts at the last's end."""
    starts, position = [], 0
    for form in forms:
        start = text.find(form, position)
        if start < 0 or (start > position + 1 and not text[position:start].isspace()):
            starts.append(position)
            following = text.find(" ", position + 1)
            position = following if following >= 0 else position
        else:
            starts.append(start)
            position = start + len(form)
    return starts


def straighten(forms: list[str], lemmas: list[str], tags: list[str]) -> None:
    """Make curly apostrophes straight: "n’t" is "n't", and a verb "’s" is "be" to any tagger."""
    for token, form in enumerate(forms):
        if "’" in form:
            forms[token], lemmas[token] = form.replace("’", "'"), lemmas[token].replace("’", "'")
            if tags[token].startswith("V") and lemmas[token] in ("'", "'s", "'re", "'m"):
                lemmas[token] = "be"
