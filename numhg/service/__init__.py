"""The jobs over HTTP, and the editor's page. A route parses, calls the library and answers."""
