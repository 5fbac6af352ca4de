"""Each provider's own files: migrated to the neutral protocol, and generated from it."""
