"""Who may read what, with the reasons; and from that, one `View` for each seat."""
