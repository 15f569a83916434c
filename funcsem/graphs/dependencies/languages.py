"""UD trees of any language, read through UD's own features.

Function words are glossed in English, for the converter. Every other word is marked, so that no
English rule or word list applies to it, and the graph then gets its spelling back.
"""

from funcsem.graphs.dependencies import lexicon, morphology
from funcsem.graphs.dependencies.tree import Tree
from funcsem.graphs.graph import Node
from funcsem.graphs.word_lists import words

_MARK = "\ue000"  # of Unicode's private use area
_CLOSED_CLASSES = words("ADP AUX CCONJ DET PART PRON SCONJ")
_OPEN_CLASSES = words("ADJ ADV NOUN VERB")
_ENGLISH = (
    words(
        """am is are was were be been being has have had having do does did get got 'm 're 've '
        and or but nor so yet of in on at to for from by with without into onto over under about
        after before between through during against among near around as than like up down out off
        if because while when where although though since until unless whether there"""
    )
    | lexicon.NEGATIONS
    | lexicon.FUTURE_AUXILIARIES
    | lexicon.RELATIVE_PRONOUNS
    | {*lexicon.PRONOUNS, *lexicon.QUANTIFIED_PRONOUNS, *lexicon.DETERMINERS, *lexicon.MODALS}
)
_TAGS = morphology.TAGS_BY_CLASS | {"PRON": "PRP", "NOUN": "NN", "PROPN": "NNP"}
_DETERMINERS = {"Neg": "no", "Tot": "every", "Dem": "this", "Ind": "some", "Int": "which"}
_PRONOUNS = {"Neg": "nothing", "Tot": "everything", "Ind": "something", "Int": "what"}
_AFTER_A_NEGATIVE = {"no": "any", "nothing": "anything"}
# UD has no feature for these two signs of logic.
_CONNECTIVES = {
    "CCONJ": dict.fromkeys(
        words(
            """ou oder o u oppure of eller tai vai või или либо або nebo alebo lub albo ali ili vagy
            sau veya ή או أو یا या 或 或者 または 또는 atau hoặc ni né"""
        ),
        "or",
    ),
    "SCONJ": dict.fromkeys(
        words("si se wenn falls indien hvis jos если якщо jeśli jeżeli pokud ako dacă 如果 jika"),
        "if",
    ),
}
_ARGUMENTS = ("nsubj", "obj", "iobj")
_WITHIN_A_CLAUSE = (*_ARGUMENTS, "obl", "nmod", "det", "advmod", "neg", "aux", "cop")

_Features = dict[str, str]


def is_english(tree: Tree) -> bool:
    """Judged by the tag set, or else by the words, of which function words count twice."""
    if morphology.PENN_TAGS.issuperset(tree.tags):
        return True
    votes = []
    for spelt, word_class in zip(tree.forms, tree.classes, strict=True):
        form = spelt.lower().replace("’", "'")
        if word_class in _CLOSED_CLASSES:  # the dictionary has "le" and "der" too
            is_known = form in _ENGLISH or (len(form) > len("der") and morphology.is_word(form))
            votes += [is_known] * min(len(form), 2)
        elif word_class in _OPEN_CLASSES:
            votes.append(morphology.is_word(form))
    return 3 * sum(votes) >= 2 * len(votes)


def _features(tree: Tree, token: int) -> _Features:
    pairs = (pair.partition("=") for pair in tree.features[token].split("|"))
    return {name: value.partition(",")[0] for name, _, value in pairs}


def fill(tree: Tree) -> None:
    """Give each token a Penn Treebank tag. A word without a lemma is its own."""
    for token in range(1, len(tree.forms)):
        features, word_class = _features(tree, token), tree.classes[token]
        tag = _verb_tag(features) if word_class in ("VERB", "AUX") else _TAGS.get(word_class, "FW")
        is_plural = tag.startswith("N") and features.get("Number") in ("Plur", "Dual", "Ptan")
        tree.tags[token] = tag + "S" * is_plural
        if tree.lemmas[token] in ("", "_"):
            tree.lemmas[token] = tree.forms[token].lower()


def _verb_tag(features: _Features) -> str:
    form, is_past = features.get("VerbForm"), features.get("Tense") in ("Past", "Imp", "Pqp")
    if form in ("Inf", "Sup") or features.get("Mood") == "Imp":
        return "VB"
    if form in ("Ger", "Conv", "Vnoun") or (form == "Part" and features.get("Tense") == "Pres"):
        return "VBG"
    if form == "Part" and features.get("Voice") != "Act":
        return "VBN"
    return "VBD" if is_past else "VBP"


def gloss(tree: Tree) -> dict[int, int]:
    """Make the tree one that the converter can read. Returns each token's end, by its start."""
    ends = {start: start + len(form) for start, form in zip(tree.starts, tree.forms, strict=True)}
    implied = []
    for token in range(1, len(tree.forms)):
        features = _features(tree, token)
        if english := _english(tree, token, features):
            tree.forms[token] = tree.lemmas[token] = english
        elif tree.classes[token] not in ("PUNCT", "SYM", "NUM"):
            tree.forms[token] += _MARK
            tree.lemmas[token] += _MARK
        if english != "not" and _is_negative(features) and tree.tags[token][0] in "VJ":
            is_auxiliary = tree.relations[token].startswith(("aux", "cop"))
            implied.append(
                (token, "not", "RB", tree.heads[token] if is_auxiliary else token, "neg")
            )
    for head, children in enumerate(tree.children()):
        relations = {tree.relations[child].partition(":")[0] for child in children}
        if head and "nsubj" in relations and "cop" not in relations and tree.tags[head][0] in "NJ":
            implied.append((head, "be", "VBP", head, "cop"))
    places: list[int] = []
    for place, lemma, tag, head, relation in sorted(implied, reverse=True):
        tree.insert(place, lemma, tag, head + sum(head >= other for other in places), relation)
        places.append(place)
    _keep_one_negative(tree)
    return ends


def _is_negative(features: _Features) -> bool:
    return "Neg" in (features.get("Polarity"), features.get("Negative"))


def _english(tree: Tree, token: int, features: _Features) -> str:
    """The gloss of a function word, which may also get a new tag or relation, or else ""."""
    word_class, relation = tree.classes[token], tree.relations[token].partition(":")[0]
    kind = features.get("PronType", "")
    if relation == "cop":
        return "be"
    if relation == "expl" or (
        relation == "case" and tree.relations[tree.heads[token]].startswith(_ARGUMENTS)
    ):
        tree.tags[token], tree.relations[token] = ".", "punct"
    elif word_class in ("ADV", "PART", "AUX") and relation in ("advmod", "aux", "neg"):
        if relation == "neg" or kind == "Neg" or (_is_negative(features) and word_class != "AUX"):
            tree.tags[token], tree.relations[token] = "RB", "neg"
            return "not"
        if relation == "aux":
            return _auxiliary(features)
    elif word_class in ("DET", "PRON"):
        return _pronominal(tree, token, features)
    return _CONNECTIVES.get(word_class, {}).get(tree.lemmas[token], "")


def _auxiliary(features: _Features) -> str:
    if features.get("VerbType") == "Mod" or features.get("Mood") in ("Cnd", "Pot"):
        return "may"
    return "will" if features.get("Tense") == "Fut" else ""


def _pronominal(tree: Tree, token: int, features: _Features) -> str:
    kind = "Neg" if _is_negative(features) else features.get("PronType", "")
    is_determiner = tree.relations[token].startswith("det")
    if kind == "Rel" or (kind == "Int" and _is_in_a_relative_clause(tree, token)):
        tree.tags[token] = "WDT"
        return "which"
    if features.get("Poss") == "Yes" and tree.heads[token]:
        tree.relations[token] = "nmod:poss"
    elif is_determiner:
        article = {"Def": "the", "Ind": "a"}.get(features.get("Definite", ""), "")
        return _DETERMINERS.get(kind) or article or "some"
    elif kind in _PRONOUNS:
        tree.tags[token] = "WP" if kind == "Int" else "NN"
        return _PRONOUNS[kind]
    elif kind == "Dem":
        return "this"
    tree.tags[token] = "PRP"
    is_plural = features.get("Number[psor]", features.get("Number")) == "Plur"
    if person := {"1": "we" if is_plural else "i", "2": "you"}.get(features.get("Person", "")):
        return person
    if features.get("Reflex") == "Yes":
        return "themselves" if is_plural else "itself"
    gender = {"Masc": "he", "Fem": "she"}.get(features.get("Gender", ""), "it")
    return "they" if is_plural else gender


def _is_in_a_relative_clause(tree: Tree, token: int) -> bool:
    return tree.relations[tree.heads[token]].startswith("acl")


def _keep_one_negative(tree: Tree) -> None:
    """A clause's negative words make one denial: "ne ... pas", "aucune pierre ne respire"."""
    denied = set()
    lemmas = tree.lemmas
    quantifiers = [token for token, lemma in enumerate(lemmas) if lemma in _AFTER_A_NEGATIVE]
    for token in quantifiers + [token for token, lemma in enumerate(lemmas) if lemma == "not"]:
        clause = token
        while tree.relations[clause].startswith(_WITHIN_A_CLAUSE):
            clause = tree.heads[clause]
        if clause not in denied:
            denied.add(clause)
        elif lemmas[token] == "not":
            lemmas[token], tree.tags[token], tree.relations[token] = ".", ".", "punct"
        else:
            tree.forms[token] = lemmas[token] = _AFTER_A_NEGATIVE[lemmas[token]]


def restored(nodes: list[Node], ends: dict[int, int]) -> list[Node]:
    """The nodes of a glossed tree, with their own spellings and spans."""
    return [
        node._replace(
            lemma=node.lemma.replace(_MARK, ""),
            sense=node.sense.replace(_MARK, ""),
            constant=node.constant.replace(_MARK, ""),
            end=ends.get(node.start, node.end),
        )
        for node in nodes
    ]
