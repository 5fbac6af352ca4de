"""Agent Lanes: standing duties, in the files that StarWork keeps."""
