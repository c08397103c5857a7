"""When the smoking happens, and how firmly the text says that it does."""

from es_smoke.extract.grammar import Rule

BEFORE_NOUN = "[DEPENDENCE IN A MANNER AMOUNT JOIN OTHER OF AUXILIARY HISTORY duration PRODUCT DASH]"

RULES = [
    Rule(
        "former",
        "[NOW MANNER]* SMOKER",
        "Current smoker 1970 - 1999",
        left="(?<![FORMER])",
        right="[SEPARATOR OPEN FROM]* period",
    ),
    Rule("has_smoked", "(NOW [OR AND SLASH] FORMER | FORMER [OR AND SLASH] NOW) MENTION", "Current or former smoker"),
    Rule("former", "USED_TO [IS A MANNER OTHER AND ADMITS USE HAS]* [MENTION AMOUNT]", "Used to smoke"),
    Rule("history", "FORMER HISTORY", "Past history of gout, asthma and smoking", right="[^CLAUSE_END]{3,} MENTION"),
    Rule("former", "FORMER", "Ex-smoker", right=f"({BEFORE_NOUN} | SUBJECT | WORD (?=SMOKER)){{0,6}} [MENTION AMOUNT]"),
    Rule(
        "former",
        "[FORMER USED_TO]",
        "Smoked in the past",
        left="[MENTION AMOUNT heading] [ME MANNER HISTORY DEPENDENCE SEPARATOR BREAK OPEN COMMA IN YES FOR duration IS]*",
        right="(?![WORD HISTORY SOCIAL_HISTORY OTHER TO])",
    ),
    Rule(
        "former",
        "LONG_AGO",
        "Smoked in college",
        left="(SMOKED | DID SMOKE | [WAS HAD] BEEN? A MANNER? SMOKER) [^BREAK SINCE STARTED FROM]{0,5} FROM?",
    ),
    Rule(
        "former",
        "FROM | COLON | IN",
        "Smoked from 1970 to 1990",
        left="[SMOKED heading WAS] [COLON AMOUNT MANNER FOR duration COMMA]*",
        right="period",
    ),
    Rule(
        "now",
        "[NOW STILL]",
        "Currently smokes",
        right="(?!count COMMA) [A MANNER TO AUXILIARY SUBJECT IN JOIN OTHER DEPENDENCE OF HISTORY ADMITS WITH count cutting_down]{0,5} [MENTION rate] (?![AMOUNT MANNER]* quit quit_time)",
    ),
    Rule(
        "now",
        "[NOW STILL] [DOES USER]?",
        "Tobacco use, ongoing",
        left="(?<!former) [MENTION AMOUNT heading] [DEPENDENCE SEPARATOR BREAK OPEN COMMA FOR duration AND WHO SUBJECT date IS]*",
        right="END | [CLAUSE_END JOIN CLOSE OPEN SEPARATOR TOPIC SINCE date MANNER FOR LESS_THAN cutting_down] | IN AMOUNT",
    ),
    Rule(
        "now",
        "MANNER",
        "Smoking status: every day",
        left="heading [SEPARATOR BREAK]*",
        right="(?![^BREAK SEMICOLON]* [quit FORMER])",
    ),
    Rule(
        "smokes", "SMOKES | DOES [now MANNER]* (SMOKE | TOBACCO) | [YOU HE PATIENT] [MANNER now]* SMOKE", "Does smoke"
    ),
    Rule("smokes", "[IS BEEN WAS] [now MANNER]* SMOKING | [SMOKED] (?=[AMOUNT MANNER]* SINCE)", "Has been smoking"),
    Rule("smokes", "SMOKING", "Smoking 10 a day since May", right="rate SINCE"),
    Rule(
        "smokes", "HAS SMOKED", "Has smoked for 30 years", right="(?!ANY* quit) ([AMOUNT MANNER]* FOR? duration | rate)"
    ),
    Rule("has_smoked", "EVER [SMOKER SMOKED]", "Ever smoker", left="(?<!A)"),
    Rule("smoked_for", "SMOKED | DID SMOKE", "Smoked for 20 years", right="[^BREAK]* (span | duration | FOR)"),
    Rule(
        "smokes",
        "STARTED [SMOKING TO SMOKE]+",
        "Recently started smoking",
        left="RECENT | (?=[STARTED SMOKING TO SMOKE]+ RECENT)",
    ),
    Rule("has_smoked", "[HAS HAD] [MANNER]? SMOKED | DID SMOKE | STARTED (SMOKING | TO SMOKE)", "Has smoked"),
    Rule("smoked", "SMOKED", "She smoked 10 a day"),
    Rule(
        "history",
        "HISTORY",
        "History of smoking",
        right="[^CLAUSE_END SUBJECT COLON IS WAS WHO]* [SMOKING PRODUCT rate] (?!DEPENDENCE)| [OF MANNER OTHER JOIN]* MENTION",
    ),
    Rule("heading", "MENTION HISTORY", "Tobacco history", left="START", right="END"),
    Rule("history", "HISTORY", "Long smoking history", left="[MENTION rate] (DEPENDENCE | FOR duration)?"),
    Rule("smoker", "SMOKER", "Smoker"),
    Rule("dependence", "PRODUCT [JOIN OTHER]* DEPENDENCE | DEPENDENCE [TO IN OF] PRODUCT", "Tobacco use disorder"),
    Rule("aid", "AID", "Nicotine patch"),
    Rule("cigars", "CIGAR", "Enjoys a cigar, but no cigarettes", left="(?<![WORD FOR FIELD COLON])"),
    Rule("admits", "[SMOKING PRODUCT]", "Admits to cigarettes at night", left="ADMITS [TO A FEW count MANNER USE]*"),
    Rule(
        "uses",
        "[SMOKING PRODUCT]",
        "Social history is positive for tobacco",
        left="[ADMITS INTEND SAYS YES HAS RISK_FACTOR SOCIAL_HISTORY] [^CLAUSE_END]* | [PLUS HIS MANNER count FEW] [^CLAUSE_END]{0,2}",
    ),
    Rule("uses", "SMOKING", "Smoking in bed", left="START | [COMMA BREAK]", right="IN | [count MANNER]"),
    Rule("uses", "PRODUCT", "A pack of cigarettes lasts him a week", left="[PACK WEIGHT cutting_down] [OF IN YOU]*"),
    Rule("aid", "NICOTINE count", "Nicotine 14 mg"),
    Rule(
        "uses",
        "(?<!FIRE) TO SMOKE | FOR A [CIGARETTE SMOKE] | MENTION ([PLUS MANNER] | [WAS IS] [SAYS YES])",
        "Went outside to smoke",
    ),
    Rule(
        "listed",
        "[SMOKING PRODUCT]",
        "2. Tobacco use.",
        left="(START | COLON | START [^SUBJECT]{0,5} [COMMA SEMICOLON AND OPEN]) [count CLOSE DASH BREAK]*",
        right="END | [BREAK COMMA SEMICOLON AND CLOSE OPEN FOR]",
    ),
    Rule(
        "uses",
        "[SMOKING PRODUCT]",
        "A 60-year-old man with gout, smoking and obesity",
        left="[age PATIENT] [^CLAUSE_END]* WITH [^CLAUSE_END]* | [age PATIENT] (COMMA WORD*)* COMMA",
    ),
    Rule(
        "uses",
        "[SMOKING PRODUCT] | [A AND] SMOKE",
        "Her cough came on with smoking last winter",
        left="[SUBJECT HIS age] [^BREAK NEGATION]*",
        right="(?![^BREAK]* [NEGATION EFFECT] (END | [COMMA BREAK]))",
    ),
    Rule("mentioned", "MENTION", "We talked over smoking and diet"),
]
