"""Reading a PDF file as a person sees it."""
