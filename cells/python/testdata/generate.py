"""Seeded expressions for record.py."""

import random


def expressions(seed, count):
    r = random.Random(seed)

    def pick(words):
        return r.choice(words.split())

    def maybe(words):
        return r.choice(["", pick(words)])

    def real():
        return r.choice([repr(round(r.uniform(-1000, 1000), r.randrange(5))), pick("0.0 -0.0 0.5 2.5 1e16 1e-5 123456789.125 1e300 float('inf') float('nan')")])

    def number():
        return "(" + r.choice([real(), str(r.randint(-20, 20)), str(r.randint(-(2**66), 2**66)), pick("0 True 2**63-1 -2**63 2**53+1")]) + ")"

    def exact():
        return f"Decimal('{r.choice([0, 5, 100, r.randint(-99999, 99999)])}E{r.randint(-8, 2)}')"

    def spec(kinds):
        return maybe("< > ^ = *< 0> é^") + maybe("+ -") + r.choice(["", "", "#"]) + maybe("0") + maybe("1 8 13") + r.choice(["", "", ","]) + maybe(".0 .2 .7") + maybe(kinds)

    def bound():
        return maybe("-9 -3 -1 0 1 2 5 9")

    def numbers():
        return ", ".join(str(r.randint(-5, r.choice([20, 300]))) for _ in range(r.randint(1, 12)))

    makers = [
        lambda: f"{number()} {pick('+ - * / // % < == >= & | ^')} {number()}",
        lambda: f"{number()} ** {pick('0 2 3 -1 -2 0.5 1.5')}",
        lambda: f"round({number()}, {pick('None -2 0 1 2')})",
        lambda: f"format({r.choice([number(), number(), repr('né')])}, '{spec('d f e g % x s G b')}')",
        lambda: f"'%{maybe('- + 0 # -0 +0')}{maybe('3 9')}{maybe('.0 .3')}{pick('d f e g s r x')}' % {number()}",
        lambda: f"{r.choice(['(1,2,3,4)', repr('aéc😀ef'), 'range(2,20,3)', '[1,2,3,4,5,6]'])}[{bound()}:{bound()}:{bound()}]",
        lambda: f"{{{numbers()}}} {pick('| & - ^')} set([{numbers()}])",
        lambda: f"{exact()} {pick('+ - * / // % <')} {exact()}, format({exact()}, '{maybe('+ > 0')}{maybe('9')}{maybe(',')}{maybe('.2f f .1%')}'), round({exact()}, 2)",
        lambda: f"math.{pick('exp log log2 log10 sqrt sin cos tan atan')}({round(r.uniform(0, 50), 3)})",
        lambda: f"{pick('sum statistics.mean statistics.stdev statistics.median sorted set')}([{', '.join(repr(round(r.uniform(-9, 99), 2)) for _ in range(7))}])",
    ]
    return [make() for make in makers for _ in range(count)]
