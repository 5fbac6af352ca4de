"""`teaparty serve`: each seat's site on a port of its own, rendered as it is asked for."""
