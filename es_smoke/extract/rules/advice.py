"""Text that is meant for anyone, and says nothing of this patient."""

from es_smoke.extract.grammar import Rule

REST = "[^BREAK]*"
NOT_ABOUT_THE_PATIENT = "[^SUBJECT HIS HIM age]*"

RULES = [
    Rule(
        "for_anyone",
        f"{REST} IF [YOU A WORD PATIENT IS] [^COMMA CLAUSE_END]* TOPIC ANY*",
        "If you smoke, stop",
        left="START",
    ),
    Rule("for_anyone", "[^SUBJECT BREAK]* IF [NOW FORMER]? [SMOKER SMOKING] ANY*", "If smoker, offer advice"),
    Rule(
        "for_anyone",
        "[^SUBJECT TOPIC]{0,12} ANYONE [^CLAUSE_END SUBJECT]* TOPIC [^SUBJECT]*",
        "People who smoke heal slowly",
    ),
    Rule("for_anyone", "[^CLAUSE_END SUBJECT]* SMOKERS [^SUBJECT]*", "Smokers heal slowly"),
    Rule(
        "for_anyone",
        f"{NOT_ABOUT_THE_PATIENT} [GENERIC ANYONE] {NOT_ABOUT_THE_PATIENT}",
        "This is a smoke-free campus",
        left="START (?![^GENERIC]* [AMOUNT SMOKES SMOKER RISK_FACTOR])",
        right="END",
    ),
    Rule(
        "for_anyone",
        "[SMOKING TOBACCO] CESSATION GENERIC",
        "She leads smoking cessation classes",
        left="(?<![IN TO INTEND])",
    ),
    Rule(
        "for_anyone",
        "GENERIC [^SUBJECT HIS age]* TOPIC [^SUBJECT]*",
        "She read the criteria: current smoker",
        left="START [^NO DENIES age TOPIC]*",
    ),
    Rule(
        "for_anyone",
        "[^SUBJECT HIS HIM BREAK age NO WITHOUT]* [SMOKING PRODUCT SMOKE AID exposure] [JOIN OTHER WORD CESSATION IN]{0,6} EFFECT ANY*",
        "Smoking increases the risk of stroke",
        left="START",
    ),
    Rule(
        "for_anyone",
        "RISK [^SUBJECT HIS CLAUSE_END ENDING]* [SMOKING PRODUCT] ANY*",
        "Nonunion is more likely with smoking",
        left="START [^TOPIC INTEND]*",
    ),
    Rule(
        "for_anyone",
        "SUCH_AS [^CLAUSE_END SUBJECT]* [SMOKING PRODUCT SMOKER] [^CLAUSE_END]*",
        "Irritants such as tobacco",
        left="START ([^BREAK]* COLON)? [^SUBJECT HIS age NEGATION SOCIAL_HISTORY]* (?![^BREAK]* [DENIES SUBJECT])",
        right="(?<![NO NONE DENIES]) (END | CLAUSE_END)",
    ),
    Rule(
        "for_anyone",
        "[SMOKING PRODUCT] [JOIN WORD OTHER DEPENDENCE]* IS [A WORD]* RISK_FACTOR FOR ANY*",
        "Smoking is another risk factor for stroke",
        left="START [^SUBJECT HIS age]*",
    ),
    Rule(
        "STOP",
        "AVOID FROM?",
        "I asked her to refrain from smoking",
        left="[SUBJECT HIM HIS] [^CLAUSE_END]* INTEND [HIS HIM PATIENT]? TO",
    ),
    Rule(
        "for_anyone",
        "AVOID [^CLAUSE_END]* TOPIC [^CLAUSE_END]*",
        "Do not smoke before the test",
        left="(?<![HE YOU WHO WORD])",
    ),
    Rule(
        "for_anyone",
        "NO [^CLAUSE_END SUBJECT]* SMOKING [^CLAUSE_END COMMA]{0,4} [AFTER BEFORE UNTIL] ANY*",
        "No smoking before the scan",
    ),
    Rule(
        "for_anyone",
        "NO [^CLAUSE_END SUBJECT]* [SMOKING PRODUCT] [JOIN WORD OTHER]* (FOR (count HOUR | ago) | [FOR IN] count WORD BEFORE) [^rate]*",
        "No smoking for 72 hours",
        right="END",
    ),
    Rule(
        "for_anyone",
        "NO [SMOKING PRODUCT] FOR span",
        "No driving for 2 days, no smoking for 2 weeks",
        left="NO WORD+ FOR [span count] [^BREAK]*",
    ),
    Rule(
        "for_anyone",
        "[^SUBJECT YOU]* TOPIC [^SUBJECT BREAK]* QUESTION_MARK [^REPLY QUESTION_MARK]* YOU [^QUESTION_MARK]*",
        "Want to quit smoking? We can help you",
        right="END",
        left="START",
    ),
    Rule("NOT", "AVOID", "I do not smoke", right="[MENTION NOW]"),
]
