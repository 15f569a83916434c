"""A "not" or "nor" outside a verb's own dependents, moved to where it has its meaning."""

from funcsem.graphs.dependencies.lexicon import CORRECTION, NEGATIONS
from funcsem.graphs.dependencies.tree import Tree

_KEYS = NEGATIONS | {"nor"}
_BEFORE_A_CONTRAST = frozenset((",", "(", "but", "and", "yet", "though", "although"))
_COMPLEMENTS = ("attr", "acomp", "dobj")
_SUBJECTS_AND_AUXILIARIES = ("nsubj", "csubj", "expl", "aux")


def reattach(tree: Tree) -> None:
    lemmas = tree.lemmas
    if _KEYS.isdisjoint(lemmas):
        return
    for token in [token for token, lemma in enumerate(lemmas[:-1]) if lemma in _KEYS]:
        if lemmas[token] == "nor":
            _read_nor(tree, token)
        elif not only_adds(lemmas, token) and token not in tree.heads:
            _read_not(tree, token)


def only_adds(lemmas: list[str], token: int) -> bool:
    """Whether the token opens "not just" or the like, which denies nothing."""
    return lemmas[token : token + 2] in (["not", "only"], ["not", "just"], ["not", "merely"])


def _is_clause(tree: Tree, token: int) -> bool:
    return any(
        head == token and relation.startswith(_SUBJECTS_AND_AUXILIARIES)
        for head, relation in zip(tree.heads, tree.relations, strict=True)
    )


def _phrase_after(tree: Tree, token: int) -> int:
    """The head of the longest phrase that begins after `token`."""
    head = token + 1
    while tree.heads[head] > token:
        head = tree.heads[head]
    return head


def _read_not(tree: Tree, token: int) -> None:
    heads, relations, lemmas, tags = tree.heads, tree.relations, tree.lemmas, tree.tags
    before = token - 1
    if "but" in lemmas[token:] and _read_correction(tree, token):
        return
    if relations[before] in ("aux", "auxpass") or lemmas[before] == "be":
        # "Do not always purr" denies its clause, wherever the parser hangs "not".
        verb = heads[before] if relations[before].startswith("aux") else before
        if verb and verb != token and not _is_clause(tree, heads[token]):
            heads[token], relations[token], tags[token] = verb, "neg", "RB"
    elif lemmas[before] in _BEFORE_A_CONTRAST and _read_contrast(tree, token):
        return
    elif lemmas[token + 1] in ("many", "much") and tags[token + 1] == "JJ":
        lemmas[token + 1] = "few"
        _silence(tree, token)


def _read_contrast(tree: Tree, token: int) -> bool:
    """Make a list of "fish, but not grass", whose conjunction denies its second member."""
    heads, relations, tags = tree.heads, tree.relations, tree.tags
    second = _phrase_after(tree, token)
    first = heads[second]
    if not first or first == token or tags[second][:1] in "VM" or _is_clause(tree, second):
        return False
    earlier = [t for t in range(token) if heads[t] == second and tags[t][:1] in ("D", "J", "N")]
    if earlier and tags[token + 1] == "DT" and tags[earlier[-1]] != "DT":
        # The parser took "a mammal, not a fish" for one phrase.
        first = earlier.pop()
        heads[first], relations[first] = heads[second], relations[second]
        for dependent in earlier:
            heads[dependent] = first
    elif earlier:
        return False
    elif relations[second] == "prep":
        siblings = [t for t in range(token) if heads[t] == first and relations[t] == "prep"]
        if not siblings:
            return False
        first = siblings[-1]
    elif relations[second] not in ("conj", "appos"):
        return False
    heads[second], relations[second] = first, "conj"
    heads[token], relations[token], tree.lemmas[token] = first, "cc", "but+not"
    if relations[token - 1] == "cc":
        _silence(tree, token - 1)
    return True


def _read_correction(tree: Tree, token: int) -> bool:
    """In "not fish but mammals", the conjunction denies its first member."""
    heads, relations, lemmas = tree.heads, tree.relations, tree.lemmas
    but = lemmas.index("but", token)
    first, phrase = heads[but], _phrase_after(tree, token)
    seconds = [t for t in range(but, len(heads)) if (heads[t], relations[t]) == (first, "conj")]
    if tree.tags[first].startswith("V"):  # the list may still be one of its complements
        own = [t for t in range(token, but) if heads[t] == first and relations[t] in _COMPLEMENTS]
        first = own[-1] if own else first
    is_near = first == phrase or (heads[first] == phrase and relations[first] in ("dobj", "pobj"))
    if not is_near or relations[but] != "cc" or not seconds or "not" in lemmas[but:]:
        return False
    if any(tree.tags[t][:1] in "VM" or _is_clause(tree, t) for t in (first, seconds[0])):
        return False
    lemmas[but], heads[but], heads[seconds[0]] = CORRECTION, first, first
    _silence(tree, token)
    return True


def _silence(tree: Tree, token: int) -> None:
    tree.lemmas[token], tree.relations[token], tree.tags[token] = ",", "punct", ","


def _read_nor(tree: Tree, token: int) -> None:
    """Without "neither", "nor" is an "or" under a negation, or denies a clause of its own."""
    if tree.relations[token] != "cc" or "neither" in tree.lemmas[:token]:
        return
    if tree.heads[token] > token:  # "Nor do they fly."
        tree.lemmas[token], tree.relations[token] = "not", "neg"
    else:
        tree.lemmas[token] = "but+not" if _is_clause(tree, _phrase_after(tree, token)) else "or"
