"""Users' own files: characters, documents and tables."""
