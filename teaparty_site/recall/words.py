"""What the stemmer does not know of a query's words: which say little, and which are one word."""

from teaparty_site.recall.tokens import query_tokens

# Words of asking are rare in notes, and so is any word of grammar in a few short notes.
# "May", "will", "can" and "us" are left out: they are also a month, a name, a thing and a country.
FUNCTION_WORDS = frozenset(
    query_tokens(
        "what which who whom whose when where why how do does did done"
        " i me my we our you your he him his she her hers it its they them their s"
        " a an the this that these those some any am is are was were be been has have had"
        " would could should might and or but if as than of to in on at by for from with about into"
        " 什么 为什么 怎么 怎样 如何 为何 多少 哪里 哪个 哪些 是否 谁 是什么 我的 我们 关于"
    )
)

# A question asks "did we buy" where the note says "bought". Forms that are mostly another word
# ("bit", "ground", "rose", "wound") are left out.
_IRREGULAR = """
    arise arose arisen, beat beaten, become became, begin began begun, bend bent, bite bitten,
    bleed bled, blow blew blown, break broke broken, breed bred, bring brought, build built,
    burn burnt, buy bought, catch caught, choose chose chosen, come came, deal dealt, dig dug,
    draw drew drawn, dream dreamt, drink drank drunk, drive drove driven, eat ate eaten,
    fall fell fallen, feed fed, feel felt, fight fought, find found, flee fled, fly flew flown,
    forbid forbade forbidden, forget forgot forgotten, forgive forgave forgiven,
    freeze froze frozen, get got gotten, give gave given, go goes went gone, grow grew grown,
    hang hung, hear heard, hide hid hidden, hold held, keep kept, know knew known, lay laid,
    lead led, learn learnt, leave left, lend lent, lose lost, make made, mean meant, meet met,
    overcome overcame, pay paid, rebuild rebuilt, rewrite rewrote rewritten, ride rode ridden,
    ring rang rung, rise risen, run ran, say said, see saw seen, seek sought, sell sold, send sent,
    shake shook shaken, shoot shot, show shown, shrink shrank shrunk, sing sang sung,
    sink sank sunk, sit sat, sleep slept, speak spoke spoken, spend spent, spin spun, stand stood,
    steal stole stolen, stick stuck, strike struck, swear swore sworn, sweep swept, swim swam swum,
    take took taken, teach taught, tear tore torn, tell told, think thought, throw threw thrown,
    undergo underwent undergone, understand understood, wake woke woken, wear wore worn, win won,
    withdraw withdrew withdrawn, write wrote written,
    child children, foot feet, half halves, knife knives, man men, mouse mice,
    shelf shelves, tooth teeth, wife wives, woman women
"""
_FORMS = {term: forms for forms in map(query_tokens, _IRREGULAR.split(",")) for term in forms}


def other_forms(term: str) -> list[str]:
    """The terms of the same English word that stem differently: "buy" gives "bought"."""
    return [form for form in _FORMS.get(term, ()) if form != term]
