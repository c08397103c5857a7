"""Who a sentence with several people in it is about."""

from es_smoke.extract.grammar import NOTHING, Rule

RELATIVES = "[HIS A count WORD FEW]{0,3} RELATIVE+ (JOIN+ [HIS A count]* RELATIVE+)*"

RULES = [
    # Somebody who is named after the smoking
    Rule(
        "Lives with a non-smoking partner",
        left="[A HIS count]",
        match="[NON FORMER]? DASH? [SMOKER SMOKING] RELATIVE",
        becomes="other_person",
    ),
    # The patient, beside other people
    Rule(
        "Everyone at home smokes, including the patient",
        match="[RELATIVE ANYONE] [^CLAUSE_END]* [SMOKE SMOKES] COMMA? (WORD | BUT? DOES) PATIENT",
        right="END | BREAK",
        becomes="SMOKES",
    ),
    Rule(
        "The patient, a young mother, smokes",
        left="PATIENT",
        match="COMMA ([A WORD]* RELATIVE | WHO RELATIVE [^COMMA TOPIC]*) COMMA",
        becomes=NOTHING,
    ),
    Rule("Mother of two who smokes daily", match="RELATIVE OF count", becomes="PATIENT"),
    Rule(
        "Gout (father), smoker",
        not_after="MENTION",
        match="OPEN [^CLOSE TOPIC]* RELATIVE [^CLOSE TOPIC]* CLOSE",
        becomes=NOTHING,
    ),
    # A second verb has the subject of the first.
    Rule(
        "She runs the family shop and has never smoked",
        left="(START | PAUSE) (SUBJECT [^CLAUSE_END SAYS RELATIVE]* | [HAS HAD IS] [^CLAUSE_END SAYS RELATIVE]*)",
        match="RELATIVE | FAMILY_HISTORY",
        right="[^TOPIC WHO CLAUSE_END OPEN COLON RELATIVE]* AND [AUXILIARY DENIES NEVER SMOKES SMOKED QUIT USED_TO]",
        becomes="WORD",
    ),
    # A pronoun that cannot be the patient
    Rule(
        "Her father has COPD, and he smokes",
        left="(START | [BREAK COLON]) HER_KINSMAN [^WOMAN PATIENT SAYS]*?",
        match="MAN",
        becomes="OTHER_PERSON",
    ),
    Rule(
        "His wife is well but she smokes",
        left="(START | [BREAK COLON]) HIS_KINSWOMAN [^MAN PATIENT SAYS]*?",
        match="WOMAN",
        becomes="OTHER_PERSON",
    ),
    # Smokers around the patient
    Rule("Lives with a smoker", match="WITH ([A count MANNER]+ [SMOKER SMOKERS] | SMOKERS)", becomes="other_person"),
    # What the patient does with a relative, the patient does.
    Rule(
        "He and his wife both smoke",
        match=f"SUBJECT [AND OR] {RELATIVES} | {RELATIVES} AND SUBJECT | WORD {RELATIVES} COMMA SUBJECT",
        not_before="AUXILIARY* WHO",
        becomes="PATIENT",
    ),
    Rule(
        "She and her twin were heavy smokers",
        left="PATIENT [IS WAS] [FORMER MANNER NOW NON PRODUCT]*",
        match="SMOKERS",
        becomes="SMOKER",
    ),
    # A relative who gives the history
    Rule(
        "Her daughter says her mother smokes",
        left="[RELATIVE HISTORY] [COMMA WHO AND WORD]{0,4} SAYS",
        match="HIS? RELATIVE",
        becomes="PATIENT",
    ),
    Rule(
        "His wife reports his smoking is heavy",
        match="RELATIVE",
        right="""[AUXILIARY WORD AND]* [SAYS DENIES] [^CLAUSE_END]* (SUBJECT | HIS [SMOKING PRODUCT])
            | DENIES [^CLAUSE_END]* FOR [HIS HIM]""",
        becomes=NOTHING,
    ),
]
