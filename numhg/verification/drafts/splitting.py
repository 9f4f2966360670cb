from calc.document import read_document


def sentence_spans_of(draft):
    d = read_document(draft, title=None)
    for s, e in d.sentences:
        t = d.text[s:e]
        if t.strip():
            yield d.source.span(e - len(t.lstrip()), s + len(t.rstrip()))[1:]
