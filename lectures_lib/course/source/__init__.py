"""A book's sources, read into one model from which each edition is made.

`contents` reads the settings and the list of pages, `blocks` parses a page, `bibliography` reads
the cited works, and `model` puts them together and numbers them as the site does.
"""
