"""`init --site-only`: a `site.yml` for a vault, from the settings of the site that it leaves."""
