"""Who a sentence with several people in it is about."""

from es_smoke.extract.grammar import NOTHING, Rule

RELATIVES = "[HIS A count WORD FEW]{0,3} RELATIVE+ (JOIN+ [HIS A count]* RELATIVE+)*"

RULES = [
    # Somebody whom the lexicon lacks, or who is named after the smoking
    Rule(
        "Her lawyer, an ex-smoker, came too",
        left="START | BREAK",
        match="HIS WORD",
        right="SMOKES | [COMMA IS] A [FORMER MANNER NOW NON]* SMOKER",
        becomes="OTHER_PERSON",
    ),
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
        match="COMMA [A WORD]* RELATIVE COMMA",
        becomes=NOTHING,
    ),
    Rule("Like her aunt, a smoker", left="START", match="SUCH_AS HIS? RELATIVE COMMA?", becomes=NOTHING),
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
    Rule(
        "Smoking - spouse: yes",
        match="MENTION [DASH OPEN WITH IN] HIS? RELATIVE [^PAUSE]* COLON [^CLAUSE_END]*",
        becomes="other_person",
    ),
    Rule("From a family of smokers, and smokes too", match="RELATIVE OF MANNER? SMOKERS", becomes="other_person"),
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
