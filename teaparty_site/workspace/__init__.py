"""The only reader of the disk: settings, notes, records and projects."""
