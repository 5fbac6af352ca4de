"""`teaparty protocol`: inventory, migrate, sync and audit."""

from __future__ import annotations

from collections import Counter

import click

from teaparty_site.cli.options import acting_as, print_json, say, seat_options


@click.group()
def protocol() -> None:
    """Move a provider's set-up into the protocol, and keep adapters in step."""


@protocol.command()
@click.option(
    "--write", is_flag=True, help="Also save it, as provider-neutral-protocol-inventory.md."
)
@seat_options
def inventory(write: bool, workspace: str | None, seat: str | None, as_json: bool) -> None:
    """Classify each Claude Code and Codex file, and say what becomes of it."""
    from teaparty_site.protocols.adapters.inventory import inventory, write_inventory

    actor = acting_as(workspace, seat)
    items = inventory(actor)
    written = write_inventory(actor, items) if write else None
    if as_json:
        print_json({"files": [item._asdict() for item in items], "written": written})
        return
    for item in items:
        fate = f" -> {item.target}" if item.target else f"  ({item.reason})"
        say(f"{item.action:<10}{item.kind:<18}{item.path}{fate}")
    if not items:
        say("No provider's files found. `teaparty protocol sync` generates them.")
    if written:
        say(f"Wrote {written}.")


@protocol.command()
@click.option("--yes", is_flag=True, help="Make the changes. Without it, only show them.")
@seat_options
def migrate(yes: bool, workspace: str | None, seat: str | None, as_json: bool) -> None:
    """Put CLAUDE.md's sections, rules, skills, roles and memory in place. Nothing is lost."""
    from teaparty_site.protocols.adapters.migrate import migrate, migrate_entries

    actor = acting_as(workspace, seat)
    sections = migrate_entries(actor, write=yes)
    copies = migrate(actor, write=yes)
    if as_json:
        print_json(
            {
                "dry_run": not yes,
                "files": [copy._asdict() for copy in copies],
                "sections": [section._asdict() for section in sections],
            }
        )
    else:
        for section in sections:
            fate = {
                "move": f"{'moved' if yes else 'would move'} to {section.target}",
                "adapter": "stays, since it is about one provider",
            }.get(section.action, f"not placed: {section.problem}")
            say(f"{section.path}:{section.line}: {section.heading or 'opening text'}: {fate}")
        if any(section.action == "unplaced" for section in sections):
            say("  help: what was not placed is still in its file; move it by hand if it is shared")
        for copy in copies:
            if copy.problem:
                say(f"{copy.path}: not copied: {copy.problem}\n  help: {copy.help}")
            elif copy.action != "done":
                over = ", in place of the starter's text" * (copy.action == "replace")
                say(f"{'copied' if yes else 'would copy'} {copy.path} -> {copy.target}{over}")
        actions = {copy.action for copy in copies} | {section.action for section in sections}
        if not actions & {"copy", "replace", "move"}:
            say("Nothing to copy.")
        else:
            say("Next: `teaparty protocol sync`." if yes else "A dry run: add --yes to copy.")
    failed = any(section.action == "failed" for section in sections)
    _exit(yes and (failed or any(copy.problem for copy in copies)))


@protocol.command()
@click.option("--dry-run", is_flag=True, help="Show what would change, and write nothing.")
@click.option("--force", is_flag=True, help="Replace generated text that was edited by hand.")
@click.option(
    "--allow-write/--read-only",
    default=None,
    help="Whether the MCP server may write. Default: as it is registered, and at first read-only.",
)
@seat_options
def sync(
    dry_run: bool,
    force: bool,
    allow_write: bool | None,
    workspace: str | None,
    seat: str | None,
    as_json: bool,
) -> None:
    """Generate each provider's entry file, rules, skills, agents, hooks and MCP entry."""
    from teaparty_site.protocols.adapters.sync import sync

    changes = sync(
        acting_as(workspace, seat), dry_run=dry_run, force=force, allow_write=allow_write
    )
    if as_json:
        print_json({"dry_run": dry_run, "files": [change._asdict() for change in changes]})
    else:
        for change in changes:
            if change.problem:
                say(f"{change.path}:{change.line}: kept: {change.problem}\n  help: {change.help}")
            elif change.action != "unchanged":
                say(f"{change.action:<8}{change.path}")
        counts = Counter(change.action for change in changes)
        summary = ", ".join(f"{action}: {count}" for action, count in sorted(counts.items()))
        say(summary + (" (a dry run: nothing was written)" if dry_run else ""))
    _exit(any(change.problem for change in changes))


@protocol.command()
@seat_options
def audit(workspace: str | None, seat: str | None, as_json: bool) -> None:
    """Report drift, rules that one provider sees, stale maps and more; exit 1 if any."""
    from teaparty_site.protocols.adapters.audit import audit

    findings = audit(acting_as(workspace, seat))
    if as_json:
        print_json({"ok": not findings, "findings": [finding._asdict() for finding in findings]})
    else:
        for finding in findings:
            say(f"{finding.path}:{finding.line}: error[{finding.code}]: {finding.problem}")
            say(f"  help: {finding.help}")
        say(f"{len(findings)} to mend." if findings else "Everything is in step.")
    _exit(bool(findings))


def _exit(failed: bool) -> None:
    if failed:
        raise click.exceptions.Exit(1)
