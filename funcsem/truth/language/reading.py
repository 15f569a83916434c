"""Statements as users give them, formulae or English, through the corpus's own reader."""

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import accumulate, chain
from typing import TYPE_CHECKING, Any

from funcsem.errors import BadRecord, FuncsemError, UnknownWord
from funcsem.graphs.formats import fol
from funcsem.graphs.graph import Sentence
from funcsem.graphs.logic.formula import Formula
from funcsem.graphs.word_lists import words
from funcsem.truth.claims import Claim, make_claim
from funcsem.truth.language.english import NoSentence, Units, english_formula
from funcsem.truth.language.lookup import Lexicon
from funcsem.truth.language.plain import plain_formula
from funcsem.vocabulary import Vocabulary

if TYPE_CHECKING:
    from funcsem.graphs.parsers.settings import ParserSettings

MAX_CHARACTERS = 2_000

_BEFORE_NO_VERB = words("a an the is are was were can cannot do does did not to of in")
_LATEST_VERB = 4  # places; a longer subject has function words that guide the parser
_HELPER = "can"


def refusal(statement: str, error: Exception) -> FuncsemError:
    """`error` with the `statement` that it is about."""
    shown = statement if len(statement) <= 120 else f"{statement[:100]}…"
    if isinstance(error, UnknownWord):
        return UnknownWord(f"In {shown!r}: {error}")
    return FuncsemError(f"Cannot judge {shown!r}: {str(error).rstrip('.')}.")


def parse_formula(statement: str) -> Formula:
    """The formula that `statement` spells."""
    try:
        return fol.parse(statement)
    except BadRecord as error:
        raise refusal(statement, error) from None


def _is_english(statement: str) -> bool:
    """English has a space before its brackets."""
    is_formula = re.search(r"\w\(", statement) or fol.looks_like_formula(statement)
    return 0 < len(statement) <= MAX_CHARACTERS and not is_formula


def _as_sentence(statement: str) -> str:
    """Parsers misread a sentence that has no capital or no stop."""
    return statement[0].upper() + statement[1:] + "." * (statement[-1] not in ".?!")


def _rewordings(sentence: str, vocabulary: Vocabulary) -> list[str]:
    """`sentence` with "can" before each early word that could be its verb, the likeliest first.

    Parsers take "Dogs bark" for a compound noun, but not "Dogs can bark", which is the same claim.
    """
    tokens, found = sentence[:-1].split(), []
    for at, word in enumerate(tokens[1 : _LATEST_VERB + 1], 1):
        readings = vocabulary.readings(word, "v") if word.islower() else []
        if tokens[at - 1].lower() in _BEFORE_NO_VERB or not readings:
            continue
        verb, lemma = readings[0], vocabulary.lemmas[readings[0]]
        if vocabulary.tags[verb] in ("v", "") and (word == lemma or word.endswith("s")):
            share = vocabulary.counts[verb] / vocabulary.counts[readings].sum()
            found.append((-share, " ".join([*tokens[:at], _HELPER, lemma, *tokens[at + 1 :]])))
    return [wording + sentence[-1] for _, wording in sorted(found)]


def _units(sentences: Sequence[Sentence], vocabulary: Vocabulary) -> list[Units]:
    """The multiword units of each sentence, as the corpus's words were linked."""
    from funcsem.linking.sentences import link_sentences

    found: list[dict[int, tuple[str, list[int]]]] = [{} for _ in sentences]
    firsts = [0, *accumulate(len(sentence.graph.nodes) for sentence in sentences)]
    linked = link_sentences(sentences, vocabulary).words.drop_nulls("parts")
    for number, head, unit, parts in linked.select("sentence", "node", "lemma", "parts").rows():
        found[number][head - firsts[number]] = unit, [part - firsts[number] for part in parts]
    return list(found)


def _parse(wordings: Sequence[str], settings: Mapping[str, Any]) -> list[Sentence | FuncsemError]:
    from funcsem.graphs import parsers
    from funcsem.graphs.reading.settings import ReadSettings

    chosen = ReadSettings().changed(settings)
    return _parsed(tuple(wordings), chosen, parsers.identity(chosen))


# Models side by side are asked the same statements. Each has rewordings of its own in between.
@lru_cache(maxsize=2)
def _parsed(
    wordings: tuple[str, ...], settings: "ParserSettings", parser_digest: str
) -> list[Sentence | FuncsemError]:
    from funcsem.graphs import parsers
    from funcsem.graphs.formats.record import Record

    found: list[Sentence | FuncsemError] = []
    for attempts in parsers.parse((Record(1, wording) for wording in wordings), settings):
        try:
            if len(attempts) != 1:
                raise NoSentence("a statement is one sentence. Give each by itself")
            [(record, decode)] = attempts
            found.append(decode(record, []))
        except FuncsemError as error:
            found.append(error)
    return found


def _has_verb_after_helper(sentence: Sentence) -> bool:
    verbs = (node for node in sentence.graph.nodes if node.pos == "v")
    return any(sentence.text[: verb.start].endswith(f" {_HELPER} ") for verb in verbs)


def _read(
    wordings: Sequence[str], lexicon: Lexicon, settings: Mapping[str, Any], is_reworded: bool
) -> dict[str, Claim | FuncsemError]:
    parsed = dict(zip(wordings, _parse(wordings, settings) if wordings else [], strict=True))
    found: dict[str, Claim | FuncsemError] = {
        wording: error for wording, error in parsed.items() if isinstance(error, FuncsemError)
    }
    sentences = {wording: s for wording, s in parsed.items() if isinstance(s, Sentence)}
    units = _units(list(sentences.values()), lexicon.vocabulary) if sentences else []
    for (wording, sentence), own in zip(sentences.items(), units, strict=True):
        try:
            if is_reworded and not _has_verb_after_helper(sentence):
                raise NoSentence
            found[wording] = make_claim(english_formula(sentence, own, lexicon), lexicon)
        except FuncsemError as error:
            found[wording] = error
    return found


def _english_claims(
    statements: Sequence[str], lexicon: Lexicon, settings: Mapping[str, Any]
) -> dict[str, Claim | FuncsemError]:
    """The claim of each one's first wording that has any, or else the fault of one with a verb."""
    sentences = {statement: _as_sentence(statement) for statement in statements}
    read = _read([*dict.fromkeys(sentences.values())], lexicon, settings, False)
    retried = {
        sentence: _rewordings(sentence, lexicon.vocabulary)
        for sentence, found in read.items()
        if isinstance(found, FuncsemError)
    }
    again = _read([*dict.fromkeys(chain(*retried.values()))], lexicon, settings, True)
    for sentence, wordings in retried.items():
        tried = [read[sentence], *(again[wording] for wording in wordings)]
        read[sentence] = min(tried, key=lambda t: (type(t) is not Claim, type(t) is NoSentence))
    return {statement: read[sentence] for statement, sentence in sentences.items()}


def _typed_claim(text: str, lexicon: Lexicon) -> Claim:
    if not text:
        raise FuncsemError("it is empty")
    if len(text) > MAX_CHARACTERS:
        raise FuncsemError(f"the limit for a statement is {MAX_CHARACTERS:,} characters")
    return make_claim(plain_formula(fol.parse(text)), lexicon)


def read_claims(
    statements: Sequence[str], lexicon: Lexicon, settings: Mapping[str, Any]
) -> Iterator[Claim | FuncsemError]:
    """The claim of each of `statements`, or what is wrong with it. `settings` choose the parser."""
    texts = [" ".join(statement.split()) for statement in statements]
    english = _english_claims([*filter(_is_english, texts)], lexicon, settings)
    for text in texts:
        try:
            found = english.get(text) or _typed_claim(text, lexicon)
        except FuncsemError as error:
            found = error
        yield refusal(text, found) if isinstance(found, FuncsemError) else found
