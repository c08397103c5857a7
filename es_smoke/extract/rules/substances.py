"""What is smoked, and which habit the words around it describe."""

from es_smoke.extract.grammar import NOTHING, Rule

ALSO_TOBACCO = "[MANNER IN]* [JOIN WITH]+ [MANNER count A]* [PRODUCT rate]"

RULES = [
    Rule(NOTHING, "DRUG", "Smokes cannabis and tobacco", left="VERB", right=ALSO_TOBACCO),
    Rule(
        "DRUG",
        "[VERB SMOKER] [HIS WORD A OF count MANNER FEW WEIGHT rate]{0,3} DRUG+ CIGARETTE?",
        "Smokes two joints",
        right="(?!COLON)",
    ),
    Rule("DRUG", "DRUG [SMOKER SMOKING SMOKE CIGARETTE] (?!COLON)", "Daily cannabis smoker"),
    Rule(
        "DRUG",
        "DRUG USE? COLON ([FIELD HABIT] COLON+)? [^BREAK SEMICOLON PRODUCT COLON]* [VERB NICOTINE] [^BREAK SEMICOLON PRODUCT COLON]*",
        "THC: smokes 1 g a day",
        left="START",
        right="END",
    ),
    Rule(
        "DRUG",
        "DRUG ([USE COLON OPEN WHO HE DASH IS WITH MANNER]* [SMOKES SMOKING] | [^TOPIC BREAK AND BUT NEGATION]* SMOKED)",
        "Heroin, smoked off foil",
        right="(?![MANNER COLON A count FOR]* [PRODUCT AMOUNT span])",
    ),
    Rule("SMOKELESS", "[SMOKES SMOKING SMOKED] [A]? SMOKELESS", "Smokes e-cigarettes"),
    Rule(
        "SMOKELESS",
        "SMOKELESS [^TOPIC JOIN CLAUSE_END NEGATION]{0,6} [NICOTINE TOBACCO] (?!COLON)",
        "Chews betel with tobacco",
    ),
    Rule("SMOKELESS", "SMOKELESS [^TOPIC]* NICOTINE", "Vapes daily, 5% nicotine"),
    Rule(
        "SMOKELESS",
        "[NICOTINE TOBACCO] [USE DEPENDENCE]* [SEPARATOR OPEN IN WITH WORD A FROM RISK_FACTOR]* SMOKELESS",
        "Tobacco: chews",
        left="(?<![NEGATION])",
    ),
    Rule("SMOKELESS", "NICOTINE DEPENDENCE COMMA SMOKELESS", "Nicotine dependence, chewing tobacco"),
    Rule(
        "QUIT",
        "SWITCHED",
        "Switched from cigarettes to vaping",
        right="[FROM HIS]* MENTION+ [TO FOR WITH] A? SMOKELESS",
    ),
    Rule(NOTHING, "[TO FOR WITH] A? SMOKELESS", "Switched from cigarettes to vaping", left="QUIT [FROM HIS]* MENTION+"),
    Rule("QUIT", "SWITCHED TO A? SMOKELESS", "Smoked 1 ppd, switched to vaping in 2019", left="TOPIC [^SWITCHED]*"),
    # A habit listed with smoking shares its tense and its negation, so it can go.
    Rule(
        "TOBACCO",
        "OTHER_HABIT SLASH PRODUCT (SLASH OTHER_HABIT)? COLON [^SLASH]+ SLASH",
        "EtOH/tob/drugs: none / former / none",
        left="(?<!SLASH)",
        right="[REPLY rate]",
    ),
    Rule(
        NOTHING,
        "([AND OR SLASH] [HABIT DRUG]+ [USE DEPENDENCE]?)+",
        "Used to smoke and drink",
        left="[SMOKE SMOKING SMOKED PRODUCT SMOKER] USE?",
        right="(?![count MANNER span])",
    ),
    Rule(
        "QUIT",
        "QUIT OTHER_HABIT [^TOPIC CLAUSE_END]* AND",
        "Quit drinking in May, and smoking in 1990",
        right="[SMOKING PRODUCT] IN? WHEN",
    ),
    # One name for each way of saying it.
    Rule("SMOKER", "PRODUCT+ [SMOKER USER] | SMOKING [USER PATIENT]", "Tobacco user"),
    Rule("SMOKING", "PRODUCT+ SMOKING PRODUCT* USE? | SMOKING (OF? PRODUCT)* USE?", "Cigarette smoking habit"),
    Rule("SMOKES", "(SMOKES | USES) A? PRODUCT+", "Uses tobacco"),
    Rule("SMOKED", "(SMOKED | USED) A? PRODUCT+", "Used tobacco"),
    Rule("SMOKE", "SMOKE A? PRODUCT+", "Does smoke cigarettes"),
    Rule("TOBACCO", "USE OF? PRODUCT+ | PRODUCT+ USE", "Use of tobacco"),
    Rule(NOTHING, "OPEN PRODUCT+ CLOSE", "Quit tobacco (cigarettes) in 1990", left="MENTION"),
    Rule(
        "SMOKES",
        "BUT NOT [PRODUCT SMOKING]",
        "Gave up alcohol but not cigarettes",
        left="[QUIT STOP] [OTHER_HABIT WORD]+ COMMA?",
    ),
    Rule("OTHER", "NO_LONGER [USES]? OTHER_HABIT", "No longer drinks, still smokes", right="(?![AND OR] VERB)"),
    Rule(
        "OTHER",
        "ENDING [USE HIS]* OTHER_HABIT [^TOPIC CLAUSE_END JOIN]*",
        "Quit drinking in 1990, smokes daily",
        right="(?![AND OR SLASH] [SMOKING PRODUCT]) (END | [CLAUSE_END JOIN])",
    ),
    Rule(
        "OTHER",
        "[FORMER NOW STILL USED_TO] [IS A MANNER]* OTHER_HABIT USER?",
        "Former drinker, smoker",
        right="(?![JOIN OTHER_HABIT]* [SMOKING PRODUCT])",
    ),
    Rule(
        "OTHER",
        "OTHER_HABIT (SEPARATOR [NEGATION] | [^TOPIC NEGATION EXCEPT RELATIVE])*",
        "Smoker, drinks beer, quit last year",
        right="END | [CLAUSE_END JOIN]",
    ),
    Rule("OTHER", "OTHER_HABIT", "Denies alcohol tobacco"),
]
