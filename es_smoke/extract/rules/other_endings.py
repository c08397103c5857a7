"""Things other than the patient's smoking that stop, lessen or start again."""

from es_smoke.extract.grammar import Rule

RULES = [
    Rule(
        "He smokes and his wife quit in 1990",
        match="RELATIVE AUXILIARY* [QUIT STOP] [^PAUSE SUBJECT]*",
        becomes="WORD",
    ),
    Rule(
        "Smoker, quit his job",
        not_after="MENTION",
        match="[QUIT STOP QUITTING CUT_DOWN RELAPSE] [HIS A]? WORD",
        not_before="[WORD AND OF]? [MENTION rate]",
        becomes="WORD",
    ),
    Rule(
        "Smoker, aspirin was stopped",
        match="WORD [WAS IS BEEN HAS]+ [QUIT RELAPSE CUT_DOWN]",
        not_before="MENTION",
        becomes="WORD",
    ),
    Rule("Varenicline was stopped", match="AID AUXILIARY* [QUIT STOP] | ENDING OF? AID", becomes="aid"),
]
