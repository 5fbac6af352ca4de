"""Each provider's own files: migrated to the neutral protocol, and generated from it."""

from teaparty_site.registry import Command, Protocol, deferred

PROTOCOL = Protocol(
    name="adapters",
    commands={
        "protocol": Command(
            f"{__name__}.commands", "Migrate a provider's set-up, and keep its adapter in step."
        )
    },
    made_copy=deferred(__name__, "copies.is_generated"),
    project_list_panel=deferred(__name__, "panels.waiting_folders"),
    project_panel=deferred(__name__, "panels.migration_status"),
    guide_chapters={8: "migration"},
    set_up_project=deferred(__name__, "sync.set_up_project"),
    instructs_agents=deferred(__name__, "providers.is_providers_file"),
    hook_files=deferred(__name__, "providers.settings_files"),
)
