"""The words of the simulated notes."""

# Each kind of statement has (prose wordings, form wordings).
WORDINGS = {
    "never": (
        ["Never smoker.", "Has never smoked.", "Lifelong nonsmoker.", "No history of tobacco use."],
        ["Smoking status: Never", "Tobacco use: Never smoker"],
    ),
    "denies": (["Denies tobacco.", "Does not smoke.", "Nonsmoker."], ["Tobacco use: No", "Smoker: denies"]),
    "current": (
        ["Current smoker.", "Still smoking, not ready to quit.", "Continues to smoke cigarettes.", "+tobacco."],
        ["Smoking status: Every Day", "Tobacco use: Current every day smoker"],
    ),
    "former": (
        ["Former smoker.", "Ex-smoker.", "Used to smoke cigarettes.", "No longer smokes."],
        ["Smoking status: Former", "Tobacco use: Former smoker"],
    ),
    "rate": (["Smokes {}.", "Currently about {}.", "Reports smoking {}."], ["Packs/day: {}"]),
    "old rate": (["Smoked {}.", "Was smoking about {} before quitting.", "Previously {}."], ["Packs/day: {}"]),
    "years": (["Total of {} years of smoking.", "{}-year smoking history.", "Cigarettes x {} yrs."], ["Years: {}"]),
    "rate and years": (
        ["{} x {} years.", "Averaged {} for {} years.", "Hx of {} for about {} yrs."],
        ["Packs/day: {}\nYears: {}", "Average packs/day: {}   Years smoked: {}"],
    ),
    "start age": (["Started smoking at age {}.", "First took up cigarettes at {}."], ["Age started: {}"]),
    "pack-years": (
        ["{} pack-years.", "Smoking history of {} pack years.", "Tobacco hx: {} pk-yrs.", "{} PY total."],
        ["Pack years: {}", "Total pack-years: {}"],
    ),
    "quit date": (["Quit {}.", "Last cigarette was on {}."], ["Quit date: {}"]),
    "quit year": (["Quit in {}.", "Stopped smoking in {}.", "Smoke-free since {}."], ["Year quit: {}"]),
    "quit ago": (["Quit {} ago.", "Gave up cigarettes {} ago.", "Has not smoked for {}."], ["Quit: {} ago"]),
    "relapse": (["Had quit, but started again in {}.", "Relapsed in {}."], ["Comment: restarted smoking in {}"]),
}
PACKS = ["{:g} ppd", "{:g} PPD", "{:g} pack/day"]
CIGARETTES = ["{} cigarettes a day", "{} cigs/day"]
RATE_WORDS = {10: ["half a pack a day", "1/2 ppd"], 20: ["a pack a day"], 40: ["two packs daily"]}
OVER, UNDER = [">{}", "over {}", "{}+", "more than {}"], ["<{}", "less than {}"]
HEADINGS = ["Social history: ", "SH: ", "SOCIAL HISTORY\n", "Habits: "]
SOCIAL = ["Alcohol: none.", "Drinks 2 beers a week.", "Lives alone.", "Married for 20 years.", "No drug use."]
VISITS = [
    ("follow-up of hypertension. Home readings near 135/85.", "Continue lisinopril 20 mg. Return in 6 months."),
    ("knee pain for 3 weeks, worse on stairs.", "Likely osteoarthritis. Ice pack twice a day, physical therapy."),
    ("cough for 10 days. No fever or hemoptysis.", "Acute bronchitis. Fluids and rest; call if worse."),
    ("an annual exam. Feels well. Colonoscopy 5 years ago.", "Lipids and A1c today. Vaccines reviewed."),
    ("diabetes, diagnosed 12 years ago. Stopped glipizide last month.", "Increase metformin. Foot exam normal."),
    ("evaluation before hernia repair. Climbs two flights easily.", "Low cardiac risk; may proceed."),
]
RELATIVES = [
    "Family history: father smoked 2 ppd for 40 years, died of lung cancer.",
    "Spouse smokes outdoors.",
    "FH: mother with COPD, former smoker, quit in 1995.",
    "Brother has a 50 pack-year history and CAD.",
]
GENERIC = [
    "No smoking for 24 hours before any procedure.",
    "If you smoke, ask us for help with quitting.",
    "This is a no smoking campus.",
    "Stay active, limit salt, and avoid tobacco.",
]
