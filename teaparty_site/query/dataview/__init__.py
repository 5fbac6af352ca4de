"""The query language of the Dataview plugin."""
