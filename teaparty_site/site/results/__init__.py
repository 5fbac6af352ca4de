"""The results of queries as plain HTML. `web/src/results/` adds tabs, sorting and pages."""
