# The policy and the settings of this workspace. This file is never published.
name: $name
language: en

# Each seat gets its own site. Only the owner reads what no rule covers.
owner: $owner
seats:
$seats

# Who reads each folder. A note's own header comes first: identity.md is private by its header.
folders:
$folders

# Closed whatever else is said, as in {path: "**/health/**", seats: [family]}.
deny: []

# Files that are not read at all, as gitignore patterns.
exclude: []

# Put the guide to the protocol in every site, the public one too.
protocol_pages: true
