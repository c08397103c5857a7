"""The focused method's rules, in the order that they apply. They describe the text, and never pick a label."""

from es_smoke.extract.grammar import Grammar
from es_smoke.extract.rules import advice, forms, negation, people, quantities, quitting, senses, substances, tense

GRAMMAR = Grammar(
    rule
    for stage in (senses, quantities, substances, forms, people, advice, quitting, negation, tense)
    for rule in stage.RULES
)
