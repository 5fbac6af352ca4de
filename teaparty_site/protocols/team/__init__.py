"""The project team protocol: a `team/` folder, its steps and its messages."""
