"""The local web page on which people browse, query and review a KB."""
