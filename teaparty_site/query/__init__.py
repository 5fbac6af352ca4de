"""One evaluator over a view. Bases and Dataview are two grammars for it."""
