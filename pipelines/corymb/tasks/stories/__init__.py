"""News stories, on plain state. Whoever stores the articles keeps each one's story beside it.

articles    documents -> what grouping needs of each
window      the live articles, weighted as the stream now stands
contenders  the stories and loose articles that some news could touch, and the evidence on them
odds        evidence -> the odds of one story
grouping    new articles -> everybody's story
identity    which of those stories keep an id
heat        a story's articles -> the figures that rank it
reprints    which articles are one text
cards       a story's articles -> its label, headline and sources
"""
