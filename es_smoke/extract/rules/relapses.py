"""Starting again, and the relapses that never happened or are over."""

from es_smoke.extract.grammar import NOTHING, Rule

HAS_NOT = "NEGATION [AUXILIARY A INTEND TO]*"

RULES = [
    # No relapse. "Never picked up a cigarette" is left for denials.py.
    Rule(
        "Has not gone back to smoking",
        match=f"(?!NEVER RELAPSE MENTION (?!AGAIN)) {HAS_NOT} (RELAPSE TO? MENTION | MENTION AGAIN)",
        becomes="quit",
    ),
    Rule("Relapsed, and quit smoking again in May", left="QUIT MENTION?", match="AGAIN", becomes=NOTHING),
    Rule("Ex-smoker, no relapse", match=f"{HAS_NOT} [RELAPSE AGAIN]", becomes=NOTHING),
    # A relapse that quitting has followed
    Rule(
        "Resumed smoking in 2001 and quit in 2004",
        match="RELAPSE",
        right="[^RELAPSE]* QUIT [^RELAPSE]* END",
        becomes=NOTHING,
    ),
    # A relapse that stands
    Rule(
        "Quit smoking but restarted",
        left="(?<!NEVER) (?=RELAPSE [A COMMA]? TOPIC) | [ENDING FORMER former TOPIC] [^RELAPSE ANYONE RISK]*",
        match="RELAPSE",
        not_before="[HEAVY A HIS]* [WORD habit]",
        becomes="relapsed",
    ),
    Rule(
        "Smoking again",
        match="[SMOKES SMOKING] AMOUNT? AGAIN | STARTED [MENTION TO]* AGAIN",
        becomes="relapsed",
    ),
]
