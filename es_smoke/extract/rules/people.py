"""Whose smoking it is."""

from es_smoke.extract.grammar import NOTHING, Rule

SMOKING = "TOPIC heading never denied now former not_now has_smoked"
RELATIVES = "[HIS A count WORD FEW]{0,3} RELATIVE+ (JOIN+ [HIS A count]* RELATIVE+)*"

RULES = [
    Rule(
        "exposure",
        "[NEGATION] [^CLAUSE_END COMMA TOPIC]{0,3} PASSIVE [MENTION OR SLASH]* EXPOSURE?",
        "No passive smoke exposure",
    ),
    Rule(
        NOTHING,
        "FROM [HIS]? RELATIVE",
        "Gets cigarettes from friends, and smokes daily",
        left="(?<![EXPOSURE SMOKE])(?<!A)",
        right="[AND COMMA COLON]",
    ),
    Rule(
        "exposure",
        "PASSIVE [HIS RELATIVE WORD TO OF IN other_sense]* [MENTION denied never heading]+ EXPOSURE?",
        "Second-hand smoke",
    ),
    Rule(
        "exposure",
        "PASSIVE? EXPOSURE [^CLAUSE_END COMMA COLON AMOUNT AND OR]{0,6} [SMOKE SMOKERS PRODUCT SMOKING]+",
        "Exposed to tobacco smoke",
        left="(?<![MENTION])",
    ),
    Rule(
        "exposure",
        "[SMOKE SMOKING PRODUCT]+ EXPOSURE | PRODUCT SMOKE",
        "Smoke exposure",
        left="(?<![AMOUNT ADMITS])(?<!AMOUNT OF)",
    ),
    Rule("exposure", "PASSIVE EXPOSURE", "Passive exposure: never"),
    Rule("exposure", "exposure SEPARATOR [REPLY]", "Passive exposure: never", right="(?![MENTION])"),
    Rule(
        "exposure",
        "NOBODY [^CLAUSE_END]* VERB | SMOKE_FREE HOME | HOME IS? SMOKE_FREE | NO SMOKERS",
        "Nobody smokes at home",
    ),
    Rule(
        "exposure",
        "[SMOKER SMOKERS] IN HIS? HOME (SEPARATOR REPLY)? | HOME [SMOKER SMOKERS SMOKING] (SEPARATOR REPLY)?",
        "Smokers in the household",
    ),
    Rule(
        "OTHER_PERSON",
        "HIS WORD",
        "Her lawyer, an ex-smoker, came too",
        left="START | BREAK",
        right="SMOKES | (COMMA | IS) A [FORMER MANNER NOW NON]* SMOKER",
    ),
    Rule(
        "other_person",
        "(NON | FORMER)? DASH? [SMOKER SMOKING] RELATIVE",
        "Lives with a non-smoking partner",
        left="[A HIS count]",
    ),
    Rule(
        "SMOKES",
        "[RELATIVE ANYONE] [^CLAUSE_END]* [SMOKE SMOKES] COMMA? (WORD | BUT? DOES) PATIENT",
        "Everyone at home smokes, including the patient",
        right="END | BREAK",
    ),
    Rule(NOTHING, "COMMA [A WORD]* RELATIVE COMMA", "The patient, a young mother, smokes", left="PATIENT"),
    Rule(NOTHING, "SUCH_AS HIS? RELATIVE COMMA?", "Like her aunt, she is a smoker", left="START"),
    Rule(
        "OTHER_PERSON",
        "MAN",
        "Her father has COPD, and he smokes",
        left="(START | BREAK | COLON) HER_KINSMAN [^WOMAN PATIENT SAYS]*?",
    ),
    Rule(
        "OTHER_PERSON",
        "WOMAN",
        "His wife is well but she smokes",
        left="(START | BREAK | COLON) HIS_KINSWOMAN [^MAN PATIENT SAYS]*?",
    ),
    Rule("other_person", "WITH [A count MANNER]+ [SMOKER SMOKERS] | [WITH] SMOKERS", "Lives with a smoker"),
    Rule(
        "other_person",
        "MENTION [DASH OPEN WITH IN] HIS? RELATIVE [^CLAUSE_END COMMA]* COLON [^CLAUSE_END]*",
        "Smoking - spouse: yes",
    ),
    Rule("other_person", "RELATIVE OF [MANNER]? SMOKERS", "Comes from a family of smokers"),
    Rule(
        "PATIENT",
        f"SUBJECT [AND OR] {RELATIVES} | {RELATIVES} AND SUBJECT | [WORD] {RELATIVES} COMMA SUBJECT",
        "He and his wife both smoke",
        right="(?![AUXILIARY]* WHO)",
    ),
    Rule("SMOKER", "SMOKERS", "He and his wife are smokers", left="PATIENT [IS WAS] [FORMER MANNER NOW NON PRODUCT]*"),
    Rule(
        "PATIENT",
        "HIS? RELATIVE",
        "Her daughter says her mother smokes",
        left="(RELATIVE | HISTORY) [COMMA WHO AND WORD]{0,4} SAYS",
    ),
    Rule(
        NOTHING,
        "RELATIVE",
        "His wife says he smokes",
        right="[AUXILIARY WORD AND]* [SAYS DENIES] [^CLAUSE_END]* (SUBJECT | HIS [SMOKING PRODUCT]) | DENIES [^CLAUSE_END]* FOR [HIS HIM]",
    ),
    Rule(
        NOTHING,
        "COMMA? WHO [^CLAUSE_END COMMA TOPIC]*",
        "Quit smoking after his son, who quit in 2001, fell ill",
        left="RELATIVE",
        right="[COMMA CLAUSE_END] | END",
    ),
    Rule(
        "other_person",
        f"RELATIVE (COMMA? WHO | COMMA A | OPEN) [^CLAUSE_END SUBJECT CLOSE SAYS]* [{SMOKING}] [^CLAUSE_END SUBJECT CLOSE COMMA]*",
        "Lives with her son, who smokes",
    ),
    Rule(
        "other_person",
        "RELATIVE [^CLAUSE_END SUBJECT]+ WHO [^CLAUSE_END SUBJECT]* TOPIC",
        "Two aunts with cancer, both of whom smoked",
    ),
    Rule(
        "other_person",
        "RELATIVE (WITH WORD+)? [COMMA DASH] HE [^CLAUSE_END]* TOPIC [^CLAUSE_END]*",
        "Worried about her husband, he will not stop smoking",
        left="START [^PATIENT HE WITH PER]*",
    ),
    Rule(
        "other_person",
        "RELATIVE [^SUBJECT BREAK SAYS]* [COMMA SEMICOLON] HE WAS A MANNER? SMOKER",
        "Brother had cancer; he was a smoker",
        left="START HIS?",
    ),
    Rule("LIVES", "LIVES [^CLAUSE_END TOPIC denied never WHO]* RELATIVE", "Lives c husband, non-smoker", right="JOIN"),
    Rule(NOTHING, "RELATIVE OF count", "Mother of two, smokes daily"),
    Rule(
        NOTHING,
        f"[WITH PER HAS OF FOR count] {RELATIVES}",
        "Has two sons and smokes daily",
        right="(?![SMOKE STOP TO])",
    ),
    Rule(
        "WORD",
        "RELATIVE",
        "No parental fracture, no smoking",
        left="[NO DENIES] [^CLAUSE_END RELATIVE]{0,2}",
        right="[^CLAUSE_END MENTION COMMA]* COMMA",
    ),
    Rule(
        NOTHING, "RELATIVE [^CLAUSE_END TOPIC]* [INTEND WORD] HIS (?=TO)", "Her partner wants her to give up cigarettes"
    ),
    Rule(
        "other_person",
        f"RELATIVE [^CLAUSE_END SUBJECT HIM SOCIAL_HISTORY]* [{SMOKING}] [^CLAUSE_END SUBJECT SOCIAL_HISTORY]*",
        "Father died at 60, heavy smoker",
    ),
    Rule(
        "other_person",
        f"FAMILY_HISTORY ([OF YES FOR RISK_FACTOR IS]+ (WORD+ OR)? MANNER?) [{SMOKING}]",
        "Family history of smoking",
    ),
    Rule(
        "other_person",
        f"FAMILY_HISTORY COLON [^PATIENT SOCIAL_HISTORY]* [{SMOKING}] [^PATIENT SOCIAL_HISTORY]*",
        "Family history: COPD, heavy smoker",
        left="START",
    ),
    Rule(
        "other_person",
        "other_person [^SUBJECT TOPIC]+",
        "Father smoked; quit in 1990",
        left=f"START [^{SMOKING}]*",
        right="END",
    ),
    # The patient, set against somebody else, need not repeat the verb.
    Rule(
        "denied",
        "SUBJECT [AUXILIARY]* [NOT NEVER] [AUXILIARY STARTED USED]? | SUBJECT HAS [NEVER NOT] INTEND",
        "Her husband smokes, but she does not",
        left="[other_person exposure] [^SUBJECT TOPIC]*",
        right="USE? (END | [CLAUSE_END COMMA AND])",
    ),
    Rule(
        "SMOKED",
        "SUBJECT",
        "Her husband smokes. She gave it up",
        left="other_person [CLAUSE_END COMMA]*",
        right="AUXILIARY? [QUIT NO_LONGER] (?![WORD MENTION])",
    ),
    Rule(
        "SMOKES",
        "DOES SUBJECT | SUBJECT DOES",
        "Her husband smokes and so does she",
        left="other_person [CLAUSE_END COMMA]*",
        right="END | BREAK",
    ),
]
