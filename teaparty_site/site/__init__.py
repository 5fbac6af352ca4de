"""From a view to the files of its site. Only this package knows of MkDocs and Material."""
