"""What a user might change in a template, found without knowing the template."""

from regbayes_xl.studies import evaluate
from regbayes_xl.studies.frame.inputs import Number


def edits(template):
    """By name, another valid value for the side and for each number that the example uses."""
    example, found = evaluate(template, {}, []), {}
    for name, value in example.given.used.items():
        kind = template.inputs[name].kind
        if name == "side":
            found[name] = "two" if value != "two" else "greater"
        elif isinstance(kind, Number) and value:
            nudged = (
                float(round(value * 0.97))
                if kind.whole
                else value * (0.97 if value > kind.low else 1.03)
            )
            found |= {name: nudged} if nudged != value else {}
    return found


def own_data(template):
    """The example's inputs and table, as a user would give them."""
    inputs = {n: v for n, v in template.example.inputs.items() if not isinstance(v, tuple)}
    used = evaluate(template, {}, []).given.used
    return {name: value for name, value in inputs.items() if name in used}, template.example_grid
