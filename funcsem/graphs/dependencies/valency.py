"""What English verbs, adjectives and nouns take as arguments, where a parse does not say."""

from funcsem.graphs.dependencies.lexicon import words

# Their subject is only the subject of their complement.
RAISING = words("seem appear tend begin start continue keep happen cease stop fail likely unlikely")
QUASI_MODALS = {"have": "have", "need": "need", "go": "going+to", "use": "used+to"}
SUBJECT_CONTROL = words("promise")
# Their object is their own argument, as well as the subject of the infinitive after it.
OBJECT_CONTROL = words(
    """ask tell persuade force order encourage urge teach invite convince advise help enable
    require lead inspire oblige compel remind warn instruct"""
)
# Their object is only the subject of their complement.
RAISING_TO_OBJECT = words(
    "make allow let cause want expect intend believe think say know assume suppose find"
)
# The infinitive after these has no known subject: "ink is used to write".
PURPOSIVE = words("use")
# Of their two objects the second is ARG2, as with "give".
NAMING = words("call name consider term dub nickname rename declare elect")
DATIVE = words("give hand send show offer sell lend teach tell pay award grant")
# Verbs with the preposition whose object is their ARG2.
PREPOSITIONAL = frozenset(
    (verb, preposition)
    for preposition, verbs in {
        "about": "talk think worry care complain",
        "as": "serve act function pose",
        "at": "look aim stare glance",
        "between": "distinguish",
        "for": "look search wait ask allow account qualify care hope call stand",
        "from": "differ originate arise date suffer benefit stem",
        "in": "result believe participate engage specialize culminate",
        "of": "consist think speak approve dream",
        "on": "depend rely focus concentrate agree insist work feed prey",
        "to": "refer belong correspond adhere respond conform listen contribute apply react",
        "upon": "depend rely",
        "with": "deal agree interact comply cope coincide communicate interfere",
    }.items()
    for verb in verbs.split()
)
# Nouns whose infinitive or that-clause is their content.
CONTENT_NOUNS = words(
    """ability way attempt effort need right reason tendency obligation failure power capacity
    opportunity chance freedom desire decision plan permission offer"""
)
