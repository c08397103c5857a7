"""Stopping: done, wished for or undone, and when."""

from es_smoke.extract.grammar import NOTHING, Rule

NEAR = "[^CLAUSE_END COMMA]"
BETWEEN = "[YEAR DAY LESS_THAN MENTION heading HIS AUXILIARY SUBJECT IN SEPARATOR OPEN FROM OF USE COMMA AND OTHER MANNER WORD A SINCE LAST AMOUNT]"
ELSE_STOPPED = "[HIS A]? WORD"

RULES = [
    Rule("WORD", "RELATIVE AUXILIARY* [QUIT STOP] [^CLAUSE_END COMMA SUBJECT]*", "He smokes and his wife quit in 1990"),
    Rule(
        "WORD",
        f"[QUIT STOP QUITTING CUT_DOWN RELAPSE] {ELSE_STOPPED}",
        "Smoker, quit his job",
        left="(?<![MENTION])",
        right="(?![WORD AND OF]? [MENTION rate])",
    ),
    Rule(
        "WORD", "WORD [WAS IS BEEN HAS]+ [QUIT RELAPSE CUT_DOWN]", "Smoker, aspirin was stopped", right="(?![MENTION])"
    ),
    Rule(
        "WORD",
        "[QUIT RELAPSE]",
        "Non-smoker whose chest pain stopped",
        left="WORD WORD",
        right="(?![IN SINCE]? [TOPIC WHEN span])",
    ),
    Rule("WORD", "RELAPSE", "Smoker with films going back to 2010", right="date"),
    # Undone
    Rule("WORD", "AID [AUXILIARY]* [QUIT STOP] | [ENDING] OF? AID", "Varenicline was stopped"),
    Rule(
        "quit",
        "(?!NEVER RELAPSE MENTION (?!AGAIN))NEGATION [AUXILIARY A INTEND TO]* (RELAPSE TO? MENTION | MENTION AGAIN)",
        "Has not gone back to smoking",
    ),
    Rule(NOTHING, "AGAIN", "Relapsed, and quit smoking again in May", left="QUIT MENTION?"),
    Rule(NOTHING, "NEGATION [AUXILIARY A INTEND TO]* [RELAPSE AGAIN]", "Quit smoking and has not relapsed"),
    Rule(NOTHING, "RELAPSE", "After two relapses he quit smoking", right="[^RELAPSE]* QUIT [^RELAPSE]* END"),
    Rule(
        "relapsed",
        "RELAPSE",
        "Quit smoking but restarted",
        right="(?![HEAVY A HIS]* [WORD OTHER])",
        left="(?<!NEVER)(?=RELAPSE A? TOPIC) | [ENDING FORMER former TOPIC] [^RELAPSE ANYONE RISK]*",
    ),
    Rule("relapsed", "STARTED MENTION AGAIN", "Has taken up cigarettes again"),
    Rule("relapsed", "[SMOKES SMOKING] [AMOUNT]? AGAIN | STARTED [SMOKING TO SMOKE]* AGAIN", "Smoking again"),
    # Wished for, advised or failed
    Rule(
        "QUIT",
        "MANAGED [MENTION]? [STOP QUIT QUITTING CESSATION]",
        "Was able to stop smoking",
        left="(?<![NOT NEVER])(?<![NOT NEVER] BEEN)",
    ),
    Rule(
        "quit",
        "[HAS AFTER SINCE BEFORE] [QUITTING CESSATION] | [AFTER SINCE] MENTION CESSATION",
        "Smoked 10 years before quitting",
        left="(?<![INTEND])",
    ),
    Rule(
        "QUIT",
        "[QUITTING CESSATION]",
        "Smoking cessation in 2005",
        left="START [^INTEND]*",
        right="[MENTION IN COLON WORD OF AUXILIARY]{0,6} [ago date]",
    ),
    Rule(
        "QUIT",
        "QUITTING",
        "Smoked heavily, quitting at 40",
        left="[SMOKED FORMER HISTORY pack_years] [^INTEND]* [COMMA SAYS]",
    ),
    Rule("QUIT", "QUIT_DATE", "Quit date: 2010", left="START [^INTEND AID]*", right="(?![IS]? INTEND | FOR)"),
    Rule("QUIT", "NOT QUIT", "Did not quit smoking until 1990", right="MENTION? UNTIL"),
    Rule("now", "[NOT NEVER] QUIT", "Has never stopped smoking", left="(?<![SMOKE])", right="SMOKING (?!UNTIL) | END"),
    Rule(
        "yet_to_quit",
        f"[NOT NEVER] [INTEND MANAGED BEEN HAS TO]* [QUIT STOP]",
        "Has not been able to quit smoking",
        left="(?<![SMOKE])",
    ),
    Rule("yet_to_quit", "QUIT", "Has neither dieted nor quit smoking", left="NOT [^CLAUSE_END COMMA TOPIC]* OR"),
    Rule(
        "yet_to_quit",
        f"INTEND [SUBJECT HIM YOU HIS TO IS]* QUIT | TO QUIT | QUIT [MENTION]* [^CLAUSE_END]{{0,3}} UNSUCCESSFUL",
        "Wants to quit smoking",
        right="(?![MENTION IN]* [ago date] (?![^BREAK]* UNSUCCESSFUL))",
        left="(?<![USED_TO])",
    ),
    Rule("yet_to_quit", "INTEND TO QUIT [MENTION IN]* [ago date]", "Tried to quit smoking in 2010"),
    Rule(
        "yet_to_quit",
        f"INTEND [^BREAK SUBJECT TOPIC QUIT]* QUIT",
        "Recommended: lose weight, quit smoking",
        right="MENTION (?![IN]? WHEN)",
    ),
    Rule(
        "yet_to_quit",
        f"INTEND [^CLAUSE_END COMMA STILL]{{0,4}} [SMOKE_FREE ABSTINENT]",
        "Hopes to be smoke-free",
        left="START [^QUIT FORMER]*",
    ),
    Rule("yet_to_quit", "[STOP QUITTING CESSATION QUIT_DATE]", "Smoking cessation discussed"),
    Rule("cutting_down", "CUT_DOWN", "Cutting down on cigarettes", right="[IN HIS TO FROM OF A count FEW PACK]* TOPIC"),
    Rule("cutting_down", "CUT_DOWN", "Smoked more, has cut down", left="TOPIC [^CUT_DOWN]*", right="(?![WORD])"),
    # Done
    Rule(
        "quit", "LAST [MENTION] | LAST [USE USED] | SINCE [YOU SUBJECT HIS]+ LAST? SMOKED", "Last cigarette was in May"
    ),
    Rule(
        "quit",
        "NO_LONGER [A IS USES]* MENTION | NOT A? MENTION ANYMORE | NO_LONGER (?=DOES | END | [CLAUSE_END COMMA CLOSE] | FOR? span | SINCE)",
        "No longer smokes",
    ),
    Rule("quit", "ABSTINENT [FROM OF]? MENTION | SMOKE_FREE", "Off cigarettes", right="(?![^BREAK]* NEVER SMOKED)"),
    Rule(
        "quit",
        "ABSTINENT",
        "Tobacco dependence in remission",
        left="TOPIC ([^ABSTINENT SEMICOLON]{0,7} | [^ABSTINENT]* [BUT BREAK] [SUBJECT AUXILIARY STILL NOW]*)",
        right="(?![WORD HIS] | FROM [WORD OTHER] | OTHER)",
    ),
    Rule(
        "quit",
        "[NOT NO NON WITHOUT DENIES] [AUXILIARY A USED]* [MENTION] | denied",
        "Has not smoked since 1990",
        right="SINCE (?!HE IS) | [FOR IN]? span (?![HISTORY OF])",
    ),
    Rule(
        "quit",
        "[WITHOUT NOT] A? MENTION",
        "Two years without smoking",
        left="span OF? | DAY count | (?=WITHOUT A? MENTION [^BREAK]* relapsed)",
    ),
    Rule(
        "quit",
        "[NONE NOT NEVER] [AUXILIARY SMOKED USED]* (WORD BUT)? (?=SINCE | [FOR IN] span) | NO (?=SINCE | FOR span) | NONE (NOW | (?=FOR))",
        "Smoked in college, none since",
        left="[TOPIC heading] [^NEGATION OTHER]*",
    ),
    Rule(
        "quit",
        "UNTIL",
        "Smoked until 1995",
        left="[TOPIC heading] [^CLAUSE_END SUBJECT NEGATION WHO yet_to_quit]{0,7} (?<!AND) | START (?=UNTIL WHEN COMMA? SUBJECT [^CLAUSE_END]* TOPIC)",
        right="(?![NOW])",
    ),
    Rule("quit", "QUIT", "Quit smoking"),
    Rule(
        "SMOKED",
        "SMOKES",
        "Smokes 1 ppd, quit last year",
        left="(?<![NOW STILL])",
        right="[^CLAUSE_END NOW STILL]* BUT? [SUBJECT HAS]* quit (?![OTHER MENTION])",
    ),
    Rule(
        NOTHING,
        "NOW",
        "Listed as a current smoker. He quit in 1990",
        right="MANNER? SMOKER [^quit NOW]* [BREAK BUT] [^quit FIELD]* (SUBJECT HAS? | COLON) quit",
    ),
    # When
    Rule(
        "quit_time",
        "[YEAR MONTH] quit MENTION? [SEPARATOR BREAK]+ count | YEAR SINCE quit SEPARATOR+ count",
        "Years since quitting: 4",
    ),
    Rule("quit_time", "RECENT", "Recently quit smoking", right="quit | FORMER SMOKER"),
    Rule(
        "quit_time",
        "span",
        "Two years smoke-free",
        left="(?<![FOR VERB rate])",
        right="[AUXILIARY WORD SINCE AFTER HIS SUBJECT YOU]{0,4} quit (?![^BREAK]* [ago date])(?<!QUIT)",
    ),
    Rule(
        "quit_time",
        "[ago date RECENT]",
        "Quit smoking 5 years ago",
        left=f"quit ({BETWEEN} | AFTER [SMOKING FOR]* span | BUT | FIELD | BREAK | STARTED | AFTER){{0,8}}",
    ),
    Rule(
        "quit_time",
        "span",
        "Off cigarettes for 3 weeks",
        left="quit [MENTION FROM FOR IN SEPARATOR OPEN COMMA NOW SINCE SEMICOLON AUXILIARY]*",
        right="(?![HISTORY OF])",
    ),
    Rule(
        "quit_time",
        "[ago RECENT span]",
        "Ex-smoker of 20 years",
        left="FORMER MANNER? [MENTION FOR] ([OF FOR SINCE IN OPEN DASH]* | OPEN WORD)",
        right="(?![^BREAK]* [quit quit_time AMOUNT] | HISTORY)",
    ),
    Rule(
        "quit_time",
        "date",
        "Ex-smoker since 2010",
        left="FORMER MANNER? SMOKER [SINCE IN OPEN]+",
        right="(?![DASH TO])",
    ),
    Rule(
        "quit_time",
        "ago",
        "Ditched cigarettes 8 years ago",
        left="START [^quit STARTED relapsed yet_to_quit cutting_down NOW STILL]* WORD HIS? [SMOKING PRODUCT]",
    ),
    Rule(
        "quit_time",
        "ago",
        "Had a stroke 9 years ago and quit smoking that day",
        left="START [^quit STARTED quit_time]*",
        right="COMMA? AND SUBJECT? HAS? quit (?![^BREAK]* quit_time)",
    ),
    Rule(
        "quit_time",
        "[ago RECENT]",
        "Three weeks ago he smoked his last cigarette",
        left="START [^quit]*",
        right="[COMMA BUT SUBJECT HAD SMOKED HIS WAS]* quit (?![^BREAK]* [quit_time])",
    ),
    Rule(
        "quit_time",
        "ago",
        "Smoked 20 years ago",
        left="START [^STARTED quit]* (SMOKED | WAS A MANNER? SMOKER | USED_TO SMOKE) [MANNER AMOUNT FOR span COMMA]*",
        right="(?![^BREAK]* quit)",
    ),
    Rule(
        "period",
        "date [TO UNTIL DASH AND] date",
        "Smoked from 1970 to 1990",
        left="[SMOKED FORMER AMOUNT] [^BREAK COLON]* COLON? | FROM | SMOKER SEPARATOR? | heading COLON",
    ),
    Rule(
        "duration",
        "span",
        "Smoked 1 ppd for 20 years",
        left="([rate VERB SMOKER TOBACCO] ([HISTORY MANNER FORMER MENTION CLOSE COMMA OPEN SEPARATOR BREAK USE OF AND SEMICOLON FIELD NOW] | OF WORD)* | rate [^quit quit_time]* ([HAS HAD DOES] [BUT WORD BEEN]{0,2} | A USE OF)) [FOR SINCE AFTER]? A?",
        right="(?!OF WORD | HISTORY OF [^MENTION rate])",
    ),
    Rule("duration", "span", "A 20-year history of smoking", right="HISTORY? [OF IN]? [MENTION rate]"),
    Rule(
        "duration",
        "span",
        "For 30 years he has smoked 1 ppd",
        left="START FOR",
        right="[COMMA SUBJECT AUXILIARY]* VERB",
    ),
    Rule(
        "duration",
        "span",
        "Quit smoking in 1990 after 20 years",
        left="[quit quit_time] [MENTION rate AND COMMA]* AFTER",
    ),
]
