"""Seeded Lua modules, their disguises, and their exact likeness."""

import random
import re

_STATEMENTS = (
    "local {a} = {b}({c}, {n})",
    "if {a} > {n} then {b} = {c}.{f} end",
    "for _, {a} in ipairs({b}) do {c}[{a}] = {n} end",
    "while {a} ~= {b} do {c} = {c} + {n} end",
    "{a}.{f} = {b}:{g}({c}) or {n}",
    "{a} = {b} .. '{f} {g}' .. {c}",
    "table.insert({a}, {{ {f} = {b}, {g} = {n} }})",
    "{a}[#{a} + {n}] = not {b} and {c} % 7",
)


def _word(chance):
    return "".join(chance.choices("bcdfghjklmnpqrstvwxz", k=6))


def statements(seed, count=30):
    chance = random.Random(seed)
    names = [f"my_{_word(chance)}" for _ in range(12)]

    def statement():
        a, b, c = chance.sample(names, 3)
        fields = {"f": _word(chance), "g": _word(chance), "n": chance.randrange(999)}
        return chance.choice(_STATEMENTS).format(a=a, b=b, c=c, **fields)

    return [statement() for _ in range(count)]


def module(seed, count=30, edits=0, edit_seed=0):
    """One statement a line; `edits` lines in a row are replaced with new ones."""
    lines = statements(seed, count)
    start = random.Random(edit_seed).randrange(count - edits + 1)
    lines[start : start + edits] = statements(f"{seed} {edit_seed}", edits)
    return "\n".join(lines) + "\n"


def renamed(text):
    return re.sub(r"my_(\w+)", lambda name: f"our{name[1][::-1].title()}", text)


def reformatted(text):
    return text.replace("\n", " -- a remark\n\n\t").replace(" then ", "\nthen\n").replace("'", '"')


def translated(text):
    return re.sub(r"'(\w+) (\w+)'", r"'слово \2 и \1'", text)


def runs(text):
    """The runs of five tokens and the strings of a module above, worked out without ilk."""
    tokens = re.findall(r"\w+|[^\s,]", re.sub(r"'[^']*'", "'", text))
    found = {tuple(tokens[max(end - 5, 0) : end]) for end in range(1, len(tokens) + 1)}
    return found | set(re.findall(r"'[^']*'", text))


def jaccard(ours, theirs):
    return len(ours & theirs) / len(ours | theirs)


def lua_records(texts):
    return [{"id": id, "text": text, "language": "lua"} for id, text in texts.items()]
