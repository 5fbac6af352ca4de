"""Read a settings file strictly, gathering every problem before refusing it."""

from collections.abc import Collection

from teaparty_site.base.data import Entry, Table, as_flag, as_list, as_text
from teaparty_site.base.errors import UsageError
from teaparty_site.base.findings import quoted
from teaparty_site.base.names import suggest, word
from teaparty_site.base.yaml import YamlError, read_yaml


class SettingsReader:
    def __init__(self, file: str) -> None:
        self._file = file
        self._problems: set[tuple[int, str, str]] = set()

    def report(self, line: int, problem: str, remedy: str) -> None:
        self._problems.add((line, problem, remedy))

    def raise_problems(self) -> None:
        if self._problems:
            raise UsageError(
                "\n".join(
                    f"{self._file}:{line}: {problem}\n  help: {remedy}"
                    for line, problem, remedy in sorted(self._problems)
                )
            )

    def document(self, text: str, known: Collection[str]) -> Table:
        try:
            return self.table(Entry("", read_yaml(text), 1, self._file), known)
        except YamlError as error:
            remedy = "check the indentation and colons; quote a value that starts with `*`"
            self.report(error.line, f"this is no valid YAML: {error.problem}", remedy)
            self.raise_problems()
            raise

    def table(self, entry: Entry | None, known: Collection[str] | None) -> Table:
        """The entry's table, keeping only `known` keys (any key, if None), each given once."""
        table = Table()
        if entry is None or entry.value is None:
            return table
        if not isinstance(entry.value, Table):
            remedy = "write `key: value` with a plain colon and a space"
            remedy += f"; the keys are {', '.join(known)}" if known else ""
            self.report(entry.line, f"{quoted(entry.typed_key)} must hold keys and values", remedy)
            return table
        seen = set()
        for inner in entry.value:
            spellings = inner.key, inner.key.replace("-", "_"), inner.key.replace("_", "-")
            key = next((s for s in spellings if known is None or s in known), None)
            if key is None:
                problem = f"no key here is called {quoted(inner.typed_key)}"
                self.report(inner.line, problem, suggest(inner.key, known or ()))
            elif key in seen:
                self.report(inner.line, f"{quoted(key)} is given twice", "merge the two")
            else:
                seen.add(key)
                table.entries.append(inner._replace(key=key))
        return table

    def text(self, entry: Entry | None) -> str:
        if entry and not isinstance(entry.value, str):
            self.report(entry.line, f"`{entry.key}` must be text", "put it in quotes")
        return as_text(entry.value) if entry else ""

    def texts(self, entry: Entry | None, split: bool = True) -> list[str]:
        if entry is None or entry.value is None:
            return []
        if isinstance(entry.value, str):
            return as_list(entry.value) if split else [entry.value.strip()]
        if isinstance(entry.value, Table) or not all(isinstance(v, str) for v in entry.value):
            self.report(entry.line, f"`{entry.key}` must be a list of text", 'write `["a", "b"]`')
            return []
        return as_list(entry.value)

    def flag(self, entry: Entry | None) -> bool:
        if entry and as_flag(entry.value) is None:
            self.report(entry.line, f"`{entry.key}` is neither true nor false", "write one of them")
        return bool(entry and as_flag(entry.value))

    def choice(self, entry: Entry | None, choices: Collection[str]) -> str:
        chosen = word(as_text(entry.value)) if entry else ""
        if entry and chosen not in choices:
            problem = f"`{entry.key}` cannot be {quoted(chosen)}"
            self.report(entry.line, problem, suggest(chosen, choices))
        return chosen
