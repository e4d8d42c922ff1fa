"""Words that pages on any subject use. They still count, but for less."""

from functools import cache

from corymb.arrays import Ints
from corymb.text.corpus import Corpus
from corymb.text.lexicon import Lexicon
from corymb.text.tokens import term_keys

_VAGUE = {
    "en": """
        home page homepage official site website web welcome free online information info find
        search click view read new latest best top get news photos pictures video reviews com www
        include offers provides features list links related see one two first like make use known
        called available great world time year day today wikipedia encyclopedia jump navigation
        refer january february march april june july august september october november december
        jan feb mar apr jun jul aug sep oct nov dec said says inc ltd contact sign ago
        monday tuesday wednesday thursday friday saturday sunday reuters afp
    """,
    "de": """
        seite startseite offizielle webseite willkommen kostenlos online informationen bietet sagte
        jahr neue
    """,
    "es": "página inicio oficial sitio web bienvenido gratis información ofrece noticias",
    "fr": "page accueil officiel site web bienvenue gratuit ligne informations propose actualités",
    "it": "pagina home ufficiale sito web benvenuti gratis online informazioni offre notizie",
    "nl": "pagina home officiële site website welkom gratis online informatie biedt nieuws",
    "pt": "página início oficial site web grátis online informações oferece notícias",
    "ru": "страница главная официальный сайт бесплатно онлайн информация новости",
    "tr": "sayfa anasayfa resmi site sitesi web ücretsiz online bilgi bilgiler yer alıyor sunuyor",
}


def vague_columns(corpus: Corpus) -> Ints:
    return corpus.columns_with(_keys(corpus.language))


@cache
def _keys(language: str) -> Ints:
    return term_keys([_VAGUE.get(language, "")], Lexicon(language))
