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
    Rule(
        "Non-smoker whose chest pain stopped",
        left="WORD WORD",
        match="[QUIT RELAPSE]",
        not_before="[IN SINCE]? [TOPIC WHEN span]",
        becomes="WORD",
    ),
    Rule("Smoker with films going back to 2010", match="RELAPSE", right="date", becomes="WORD"),
    Rule("Varenicline was stopped", match="AID AUXILIARY* [QUIT STOP] | ENDING OF? AID", becomes="WORD"),
]
