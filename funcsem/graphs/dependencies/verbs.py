"""A verb and its arguments, with the same roles whether it is active or passive."""

from itertools import pairwise

from funcsem.graphs.dependencies import clauses, lexicon, modifiers, nominals
from funcsem.graphs.dependencies.builder import Builder
from funcsem.graphs.graph import FUTURE, NO_NODE, PAST, PRESENT

SUBJECTS = frozenset(("nsubj", "nsubjpass", "csubj", "csubjpass", "expl"))
_TENSES = {"VBZ": PRESENT, "VBP": PRESENT, "VBD": PAST, "MD": PRESENT}
_SLOTS = {
    "dobj": "object",
    "attr": "object",
    "dative": "recipient",
    "agent": "agent",
    "acomp": "predicate",
    "oprd": "predicate",
    "xcomp": "clause",
    "ccomp": "clause",
    "prt": "particle",
    "expl": "expletive",
}
_ADJUNCTS = frozenset(("prep", "advmod", "npadvmod", *_SLOTS))


class Frame:
    """The dependents of one verb, sorted by what they do."""

    __slots__ = (
        "adjuncts",
        "b",
        "features",
        "is_bare",
        "operators",
        "passive",
        "slots",
        "subject",
        "subordinates",
        "token",
    )

    def __init__(self, b: Builder, token: int, subject: int, mood: int) -> None:
        self.b, self.token = b, token
        self.operators: list[int] = []  # negations, modals and scopal adverbs, outermost first
        self.subordinates: list[int] = []
        self.adjuncts: list[int] = []
        self.slots: dict[str, int] = {}
        relations, lemmas, tags = b.relations, b.lemmas, b.tags
        tense = _TENSES.get(tags[token], 0)
        own_subject = auxiliary = 0
        passive = False
        for child in b.children[token]:
            relation, lemma = relations[child], lemmas[child]
            if relation in _ADJUNCTS and lemma not in _OPERATORS:
                slot = _SLOTS.get(relation)
                if relation == "ccomp" and child < token and self._is_run_on(child):
                    self.subordinates.append(child)
                elif slot and slot not in self.slots:
                    self.slots[slot] = child
                else:
                    self.adjuncts.append(child)
            elif relation in SUBJECTS:
                own_subject = child
            elif relation == "aux" or relation == "auxpass":
                passive = passive or relation == "auxpass"
                if lemma in lexicon.FUTURE_AUXILIARIES:
                    tense = FUTURE
                elif not auxiliary:
                    tense = _TENSES.get(tags[child], 0)
                if lemma in lexicon.MODALS:
                    self.operators.append(child)
                auxiliary = child
            elif lemma in _OPERATORS:
                self._add_operator(child)
            elif relation == "advcl" or relation == "parataxis":
                self.subordinates.append(child)
        self.is_bare = not own_subject and not auxiliary
        self.passive = passive or (
            tags[token] == "VBN" and not auxiliary and (not own_subject or "agent" in self.slots)
        )
        self.features = tense | mood
        self.subject = nominals.nominal(b, own_subject) if own_subject else subject

    def _is_run_on(self, child: int) -> bool:
        """spaCy makes the first half of "A; B" a complement of the second."""
        return self.b.lemmas[self.token] == "be" or ";" in self.b.forms[child : self.token]

    def _add_operator(self, token: int) -> None:
        lemmas, operators = self.b.lemmas, self.operators
        raised = (
            lemmas[token] in lexicon.NEGATIONS
            and operators
            and lexicon.MODALS.get(lemmas[operators[-1]]) in lexicon.MODALS_UNDER_NEGATION
        )
        if lemmas[token + 1 : token + 2] not in (["only"], ["just"]):
            operators.insert(-1 if raised else len(operators), token)

    def follow(self, first: "Frame") -> None:
        """Take the tense and voice of the verb whose auxiliaries this one shares."""
        self.features = first.features
        if self.b.tags[first.token] == "VBN":
            self.passive = first.passive and self.b.tags[self.token] != "VB"
        elif "object" in self.slots:
            self.passive = False

    def build(self) -> int:
        b, token = self.b, self.token
        if b.lemmas[token] == "be":
            node = self._copula()
        elif b.tags[token].startswith(("J", "R", "IN")) and "object" not in self.slots:
            node = modifiers.quality(b, token, self.features)
            b.link(node, self.subject, "ARG1", "NEQ")
        else:
            node = self._verb()
        b.events[token] = node
        for child in self.adjuncts:
            self._attach(child, node)
        return node

    def _attach(self, token: int, node: int) -> None:
        b = self.b
        relation = b.relations[token]
        if relation == "prep" or relation == "agent":
            modifiers.prepositions(b, token, node, "EQ")
        elif b.tags[token] == "WRB":
            if b.antecedent != NO_NODE:
                b.relate(token, "loc_nonsp", node, b.antecedent)
                b.antecedent = NO_NODE
        elif relation == "advmod" or relation == "acomp":
            modifiers.attribute(b, token, node)
        elif relation == "xcomp" or relation == "ccomp":
            self.subordinates.append(token)
        elif relation != "prt":
            b.relate(token, "loc_nonsp", node, nominals.nominal(b, token))

    def _copula(self) -> int:
        b, token, slots, subject = self.b, self.token, self.slots, self.subject
        complement = slots.get("object") or slots.get("predicate")
        if "expletive" in slots:
            node = b.node(token, "be", "v", "there", "e", self.features)
            b.link(node, nominals.nominal(b, complement) if complement else subject, "ARG1", "NEQ")
            return node
        if not complement:
            complement = next((c for c in self.adjuncts if c > token and b.tags[c] == "IN"), 0)
            if complement:
                self.adjuncts.remove(complement)
        if not complement:
            node = b.node(token, "be", "v", "nv" if "clause" in slots else "id", "e", self.features)
            b.link(node, subject, "ARG1", "NEQ")
            if "clause" in slots:
                b.link(node, clauses.clause(b, slots["clause"]), "ARG2", "H")
            return node
        if b.relations[complement] in ("attr", "dobj") or b.tags[complement].startswith("N"):
            node = b.node(token, "be", "v", "id", "e", self.features)
            b.link(node, subject, "ARG1", "NEQ")
            b.link(node, nominals.nominal(b, complement), "ARG2", "NEQ")
        elif "clause" in slots and b.nodes and b.lemmas[b.child(token, "nsubj")] == "it":
            node = self._predicates(complement, NO_NODE, self.features)
            b.link(node, clauses.clause(b, slots["clause"]), "ARG1", "H")
            return node
        else:
            node = self._predicates(complement, subject, self.features)
        if "clause" in slots:
            self.subordinates.append(slots["clause"])
        return node

    def _predicates(self, token: int, subject: int, features: int = 0) -> int:
        b = self.b
        members = b.members(token)
        nodes = [clauses.predicate(b, member, subject, "NEQ", features) for member in members]
        return b.conjoin(token, members, nodes)

    def _verb(self) -> int:
        b, token, slots = self.b, self.token, self.slots
        lemma = b.lemmas[token]
        sense = b.lemmas[slots["particle"]] if "particle" in slots else ""
        complement = slots.get("clause")
        if complement and "object" not in slots and b.relations[complement] == "xcomp":
            is_modal = lemma in lexicon.QUASI_MODALS and b.lemmas[token + 1 : token + 2] == ["to"]
            if is_modal:
                lemma, sense = lexicon.QUASI_MODALS[lemma], "qmodal"
            if is_modal or lemma in lexicon.RAISING_VERBS:
                node = b.node(token, lemma, "v", sense, "e", self.features)
                b.link(node, clauses.clause(b, complement, self.subject), "ARG1", "H")
                return node
        if lemma in lexicon.NAMING_VERBS and (name := self._take_object_of("as")):
            sense, slots["predicate"] = "as", name
        node = b.node(token, lemma, "v", sense, "e", self.features)
        actor, theme, third = self._participants()
        if b.antecedent != NO_NODE and theme == NO_NODE and not complement and self._has_gap():
            theme, b.antecedent = b.antecedent, NO_NODE
        b.link(node, actor, "ARG1", "NEQ")
        b.link(node, theme, "ARG2", "NEQ")
        b.link(node, third, "ARG3", "NEQ")
        role = "ARG2" if theme == NO_NODE else "ARG3" if third == NO_NODE else "ARG4"
        controller = actor if theme == NO_NODE or lemma in lexicon.SUBJECT_CONTROL_VERBS else theme
        if predicate := slots.get("predicate"):
            if b.tags[predicate].startswith(("J", "R", "VBN")):
                b.link(node, self._predicates(predicate, controller), role, "H")
            else:
                b.link(node, nominals.nominal(b, predicate), role, "NEQ")
            if complement:
                self.subordinates.append(complement)
        elif complement:
            b.link(node, clauses.clause(b, complement, controller), role, "H")
        return node

    def _participants(self) -> tuple[int, int, int]:
        """The nodes of ARG1, ARG2 and ARG3."""
        b, slots = self.b, self.slots
        direct, recipient = slots.get("object"), slots.get("recipient")
        if recipient and b.tags[recipient] in ("IN", "TO"):
            recipient = b.child(recipient, "pobj")
        theme = nominals.nominal(b, direct) if direct else NO_NODE
        third = nominals.nominal(b, recipient) if recipient else NO_NODE
        if not self.passive:
            if "agent" in slots:
                self.adjuncts.append(slots["agent"])
            return self.subject, theme, third
        agent = b.child(slots["agent"], "pobj") if "agent" in slots else 0
        actor = nominals.nominal(b, agent) if agent else NO_NODE
        if direct:  # "Kim was given a book"
            return actor, theme, self.subject
        return actor, self.subject, third

    def _take_object_of(self, preposition: str) -> int:
        b = self.b
        for child in self.adjuncts:
            if b.lemmas[child] == preposition and (complement := b.child(child, "pobj")):
                self.adjuncts.remove(child)
                return complement
        return 0

    def _has_gap(self) -> bool:
        """Whether the object is what a relative clause leaves out: "the dog Kim chased"."""
        b = self.b
        return not any(
            child < self.token or (b.tags[child] == "IN" and not b.children[child])
            for child in self.adjuncts
            if b.tags[child] != "RB"
        )


_OPERATORS = lexicon.NEGATIONS | lexicon.SCOPAL_ADVERBS


def share_object(b: Builder, frames: list[Frame]) -> None:
    """In "catch and eat fish" the object, and in "made and sold by Kim" the agent, is of both."""
    for later, earlier in pairwise(reversed(frames)):
        between = b.tags[earlier.token + 1 : later.token]
        if all(tag in ("CC", ",", "RB") for tag in between):
            for slot in ("object", "agent"):
                if slot in later.slots:
                    earlier.slots.setdefault(slot, later.slots[slot])
