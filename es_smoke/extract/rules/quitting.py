"""The ways of saying that the smoking has stopped."""

from es_smoke.extract.grammar import NOTHING, Rule

RULES = [
    # The last one
    Rule("Last cigarette was in May", match="LAST [MENTION USE USED]", becomes="quit"),
    Rule("A decade since he smoked", match="SINCE [YOU SUBJECT HIS]+ LAST? SMOKED", becomes="quit"),
    # No longer
    Rule("No longer smokes", match="NO_LONGER [A IS USES]* MENTION", becomes="quit"),
    Rule("Not a smoker anymore", match="NOT A? MENTION ANYMORE", becomes="quit"),
    Rule(
        "Smoked, but no longer",
        match="NO_LONGER",
        right="END | [DOES PAUSE CLOSE SINCE] | FOR? span",
        becomes="quit",
    ),
    # Abstinence
    Rule(
        "Off cigarettes",
        match="(?<!IN) ABSTINENT [FROM OF]? MENTION | ABSTINENT FROM MENTION | SMOKE_FREE",
        not_before="[^BREAK]* NEVER SMOKED",
        becomes="quit",
    ),
    Rule(
        "Tobacco dependence in remission",
        left="TOPIC ([^ABSTINENT SEMICOLON]{0,7} | [^ABSTINENT]* [BUT BREAK] [SUBJECT AUXILIARY STILL NOW]*)",
        not_after="[WORD habit] IN",
        match="ABSTINENT",
        not_before="(?<!IN ANY) [WORD HIS habit] | FROM [WORD habit]",
        becomes="quit",
    ),
    # A denial that is limited to a time implies smoking before it.
    Rule(
        "Has not smoked since 1990",
        match="[NOT NO NON WITHOUT DENIES] [AUXILIARY A USED]* MENTION | denied",
        right="SINCE (?!HE IS) | [FOR IN]? span (?![HISTORY OF])",
        becomes="quit",
    ),
    Rule(
        "Two years without smoking",
        left="span OF? | DAY count | (?=WITHOUT A? MENTION [^BREAK]* relapsed)",
        match="[WITHOUT NOT] A? MENTION",
        becomes="quit",
    ),
    Rule(
        "Smoked in college, none since",
        left="[TOPIC heading] [^NEGATION habit]*",
        match="""[NONE NOT NEVER] [AUXILIARY SMOKED USED]* (WORD BUT)? (?=SINCE | [FOR IN] span)
            | NO (?=SINCE | FOR span) | NONE (NOW | (?=FOR))""",
        becomes="quit",
    ),
    # Until
    Rule(
        "Smoked until 1995",
        left="[TOPIC heading] [^CLAUSE_END SUBJECT NEGATION WHO yet_to_quit]{0,7} (?<!AND)",
        match="UNTIL",
        not_before="NOW",
        becomes="quit",
    ),
    Rule(
        "Until 1995 she smoked",
        left="START",
        match="UNTIL",
        right="WHEN COMMA? SUBJECT [^CLAUSE_END]* TOPIC",
        becomes="quit",
    ),
    # Any "quit" that the earlier stages have left is a fact.
    Rule("Quit smoking", match="QUIT", becomes="quit"),
    # It overrules a present tense that was carried over from an older note.
    Rule(
        "Smokes 1 ppd, quit last year",
        not_after="[NOW STILL]",
        match="SMOKES",
        right="[^CLAUSE_END NOW STILL]* BUT? [SUBJECT HAS]* quit (?![habit MENTION])",
        becomes="SMOKED",
    ),
    Rule(
        "Listed as a current smoker. He quit in 1990",
        match="NOW",
        right="MANNER? SMOKER [^quit NOW]* [BREAK BUT] [^quit FIELD]* (SUBJECT HAS? | COLON) quit",
        becomes=NOTHING,
    ),
]
