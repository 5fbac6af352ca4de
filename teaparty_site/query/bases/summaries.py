"""The built-in summaries, written as the formulas that a base could define itself."""

_NUMBERS = 'values.flat().filter(value.isType("number"))'
_DATES = 'values.flat().filter(value.isType("date"))'

BUILT_IN = {
    "Average": "values.mean()",
    "Min": f"{_NUMBERS}.min()",
    "Max": f"{_NUMBERS}.max()",
    "Sum": "values.sum()",
    "Range": (
        f"if({_DATES}, duration({_DATES}.max() - {_DATES}.min()),"
        f" {_NUMBERS}.max() - {_NUMBERS}.min())"
    ),
    "Median": "values.median()",
    "Stddev": "values.stddev()",
    "Earliest": f"{_DATES}.min()",
    "Latest": f"{_DATES}.max()",
    "Checked": 'values.filter(value.isType("boolean") && value).length',
    "Unchecked": 'values.filter(value.isType("boolean") && !value).length',
    "Empty": "values.filter(value.isEmpty()).length",
    "Filled": "values.filter(!value.isEmpty()).length",
    "Unique": "values.filter(!value.isEmpty()).unique().length",
}
