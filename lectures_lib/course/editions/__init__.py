"""The editions that are made from the book's sources, besides the site."""
