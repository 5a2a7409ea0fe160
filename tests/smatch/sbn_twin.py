"""The SBN reader in plain Python."""

import re
from collections import Counter

CONNECTORS = """ALTERNATION ATTRIBUTION COMMENTARY CONDITION CONJUNCTION CONSEQUENCE CONTINUATION
CONTRAST ELABORATION EXPLANATION NECESSITY NEGATION POSSIBILITY PRECONDITION RESULT SOURCE"""
OPERATORS = """ANA APX BOT EPR EQU ESU LEQ LES MOR NEQ STI STO SXN SXP SXY SY1 SY2 SZN SZP TAB TCT
TIN TOP TPR TSU"""
ROLES = """Affectee Affector Agent Asset Attribute Bearer Beneficiary Cause Causer ClockTime
Co-Agent Co-Patient Co-Theme Colour Consumer Content Context Creator DayOfMonth DayOfWeek Decade
Degree Destination Duration Equal Experiencer Extent FeatureOf Finish Frequency Goal Instance
Instrument Location MadeOf Manner Material Measure MonthOfYear Name Of Operand Order Owner Part
Participant Path Patient Pivot Player Precondition Product Proposition Quantity QuantityOf Recipient
Result Role Source Start Stimulus Sub Theme Time Title Topic Unit User Value YearOfCentury"""
INVERTED = "AttributeOf ColourOf ContentOf InstanceOf PartOf SubOf"
SYNSET = re.compile(r"(.+)(\.[nvarx]\.[0-9]+)")
INDEX = re.compile(r"[-+<>][0-9]+")


class IllFormedError(Exception):
    pass


def clauses(text):
    found = [[]]
    for token in text.split():
        if SYNSET.match(token) or token in CONNECTORS.split():
            found.append([])
        found[-1].append(token)
    return found


def offset(index):
    return int(index[1:]) * (-1 if index[0] in "-<" else 1)


def unquoted(text):
    return text[1:-1] if len(text) > 1 and text[0] == text[-1] == "'" else text


def label(text):
    return text.replace('"', "").lower().rstrip("_")


def parse(text):
    """Each node's concept, its edges as {target: role}, and its constants as (role, value)."""
    concepts, edges, constants = {"b0": "box"}, {"b0": {}}, {}
    box, synset = 0, -1
    for clause in clauses(text):
        while clause:
            token = clause.pop(0)
            if found := SYNSET.match(token):
                synset += 1
                concepts[f"s{synset}"], edges[f"s{synset}"] = unquoted(found[1]) + found[2], {}
                edges[f"b{box}"][f"s{synset}"] = "member"
                continue
            if token not in f"{CONNECTORS} {OPERATORS} {ROLES} {INVERTED}".split() or not clause:
                raise IllFormedError
            argument = clause.pop(0)
            if token in CONNECTORS.split():
                if INDEX.fullmatch(argument):
                    box += 1
                    concepts[f"b{box}"] = "box"
                    edges.setdefault(f"b{box}", {})
                    if offset(argument):
                        parent = f"b{max(0, box + offset(argument))}"
                        edges.setdefault(parent, {})[f"b{box}"] = token
            elif synset < 0:
                raise IllFormedError
            elif not INDEX.fullmatch(argument):
                while argument[0] == '"' != argument[-1]:
                    if not clause:
                        raise IllFormedError
                    argument += " " + clause.pop(0)
                constants.setdefault(f"s{synset}", []).append((token, unquoted(argument)))
            elif argument[0] in "+-":
                edges[f"s{synset}"][f"s{synset + offset(argument)}"] = token
            elif token in OPERATORS.split():
                raise IllFormedError
            else:
                edges[f"s{synset}"][f"b{box + offset(argument)}"] = token
    named = {node for source, targets in edges.items() for node in (source, *targets)}
    if not text.split() or named - set(concepts):
        raise IllFormedError
    return concepts, edges, constants


def has_cycle(edges):
    left = dict(edges)
    while leaves := [node for node, targets in left.items() if not set(targets) & set(left)]:
        left = {node: targets for node, targets in left.items() if node not in leaves}
    return bool(left)


def triples(text, convention="standard", is_gold=False):
    """In the form of `twin.triples`."""
    concepts, edges, constants = parse(text)
    if not is_gold and has_cycle(edges):
        raise IllFormedError
    entered = {target for targets in edges.values() for target in targets}
    depths = {}

    def visit(node, depth):
        if node not in depths:
            depths[node] = depth
            for target in edges[node]:
                visit(target, depth + 1)

    visit(next((x for x in concepts if x[0] == "b" and x not in entered), "b0"), 1)
    found = Counter()
    for node, depth in depths.items():
        is_marked = convention == "pmb-5" and (edges[node] or node in constants)
        found[("instance", label(concepts[node]) + f"@{depth}" * bool(is_marked)), (node,)] += 1
        for target, role in edges[node].items():
            if role in INVERTED.split():
                found[("relation", label(role[:-2])), (target, node)] += 1
            else:
                found[("relation", label(role)), (node, target)] += 1
        for role, value in constants.get(node, ()):
            if role != "TOP" and role not in INVERTED.split():
                found[("attribute", label(role), False, label(value)), (node,)] += 1
    return found
