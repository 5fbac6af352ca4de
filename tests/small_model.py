"""The real, small model that the tests use. `make test` runs this file to download it."""

NAME = "sentence-transformers/all-MiniLM-L6-v2"

if __name__ == "__main__":
    from teaparty_site.recall.meaning.model import load_model

    load_model(NAME)
