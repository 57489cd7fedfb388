"""What a column's name suggests. Each role has patterns for the whole name, and the first that fits counts."""

import re
import unicodedata
from functools import lru_cache

_OF_REVIEW = r"((customer|user|guest|product|your|full|raw) )?((reviews?|feedback|comment|attributes) )?"
_GOODS = (
    r"(product|item|hotel|property|app|application|restaurant|airline|listing|game|book|movie|film|course|software|"
    r"place|business|attraction|offering|drug|produkt|produit|producto|prodotto|produto|artikel)"
)
_FIRMS = r"(company|employer|firm|business unit|store|shop|branch|venue|outlet|model|service|vendor|seller|domain)"
_PERSON = r"(author|reviewer|user|customer|consumer|guest|respondent|buyer|member|profile)"
_ASKED = r"(q ?\d+ )?(what|why|how|please|tell|describe|explain|any|anything|is there|do you|share)\b"

_PATTERNS: dict[str, tuple[tuple[float, str], ...]] = {
    "text": (
        (10, r"(customer |user |product )?reviews? (text|body|content|comments?|description|message)( text| label)?"),
        (9, r"((customer|user|guest|product|your|full|written) )?reviews?"),
        (8, rf"{_OF_REVIEW}(text|body|content|verbatim)( (text|label|original|rendered))?"),
        (7, rf"{_OF_REVIEW}(comments?|feedback|message|opinion|testimonial|remarks?|tweet|post|self ?text|snippet)"),
        (7, r"bewertungstext|rezension|kommentar|commentaire|avis|comentario|resena|recensione|texte?o?|testo|inhalt"),
        (5, r".*\b(review|comments?|feedback|verbatim|text|content|body|open ended|reason|advice|opinion)\b.*"),
        (4, rf"{_ASKED}.*|.*\b(why|tell us|own words)\b.*"),
        (3, r"description|notes?|details?|response|answer|experience|bewertung"),
    ),
    "title": (
        (10, r"(customer )?(reviews?|feedback|comment) (title|headline|heading|header|summary|subject)( text)?"),
        (8, rf"{_OF_REVIEW}(title|headline|heading|header|titel|titre|titulo|titolo|uberschrift)( text| label)?"),
        (6, r"summary|subject|.*\b(title|headline) (of|for) (your|the) review"),
    ),
    "pros": (
        (10, rf"{_OF_REVIEW}(pros?|positives?|likes?|liked|advantages?|strengths?|vorteile|the good)( text| review)?"),
        (9, r"(positive|liked) (reviews?|comments?|feedback|points)|review (pos|liked)"),
        (
            7.5,
            r".*\bwhat\b(?!.*\b(not|t|least|dislike)\b).*\b(like|liked|love|loved|enjoy|enjoyed|well)\b(?! to| us).*",
        ),
    ),
    "cons": (
        (10, rf"{_OF_REVIEW}(cons?|negatives?|dislikes?|disliked|disadvantages?|weakness(es)?|nachteile|the bad)"),
        (9, r"(negative|disliked|cons) (reviews?|comments?|feedback|points|text)|review neg"),
        (7.5, r".*\bwhat\b.*\b(disliked?|(not|t) (you )?like|liked? (the )?least)\b.*"),
        (4.5, r".*\b(what|how)\b.*\b(improved?|better)\b.*"),
    ),
    "rating": (
        (10, r"(reviews? )?(overall (star )?(rating|score|stars)|(rating|score)s? overall)( value)?"),
        (9.5, r"(reviews?|reviewer|customer|user|your|guest) (star )?(rating|score|stars?)( value| rating)?"),
        (9, r"(attributes |im |numeric )?(star ?)?(rating|stars?|overall)( (value|label|stars|rating|score))?"),
        (
            9,
            r"(number|no|num) (of )?stars|stars? count|bewertung|sterne|etoiles|calificacion|puntuacion|estrellas",
        ),
        (
            8,
            r"(star )?(rating|score|stars)( out of)?( \d+( to)?)*|valoracion|valutazione|voto|nota|beoordeling|sterren",
        ),
        (7, r".*\boverall\b.*|csat( score| rating)?|nps( score)?|(customer )?satisfaction( score| rating| level)?"),
        (6, r"(product|hotel|app|service|experience) (rating|score|stars)|grade|rate|bubbles?|.*\bhow satisfied\b.*"),
        (
            5,
            r".*\b(rate (y?our|the|this|us|it)|you rate|how (many stars|likely|was|happy)|scale of)\b.*",
        ),
        (4, r".*\b(ratings?|satisf\w+|nps|net promoter|csat)\b.*"),
        (2, r"note|label|voted up|verdict|.*\b(score|stars)\b.*"),
    ),
    "product": (
        (10, rf"(reviewed )?{_GOODS}( info| details)? ?(name|title|display name)|name of (the )?{_GOODS}"),
        (9, rf"(reviewed )?{_GOODS}( reviewed| purchased)?"),
        (7, rf"({_FIRMS}|location) (display )?(name|title)|.*\b{_GOODS} (name|title)"),
        (6, rf"{_FIRMS}|.*\b(which|what|select|choose)( \w+){{0,3}} ({_GOODS}|{_FIRMS}|location)s?\b.*"),
        (5, r"(product )?(handle|slug)"),
        (3, r"(brand|manufacturer|make|marke|marque|marca)( name)?"),
    ),
    "product_id": (
        (10, rf"(reviewed )?{_GOODS} ?(id|external id|code|number|no|sku|asin|key)|asin|package name"),
        (8, r"sku|parent asin|bundle id|clothing id|gtin|ean|upc|isbn|(product )?handle|comment post id"),
        (6, r"(location|company|employer|store|business unit) (id|code)"),
    ),
    "date": (
        (1, r"response (date|time)"),  # the merchant's, if the file has any other date
        (10, r"(reviews?|feedback) (submit |submission |creation |created |published |post )?(date|time).*"),
        (10, r"date (of review|reviewed)|(reviewed|review created)( (at|on|date))?|unix review time"),
        (9, r"(date|datum|fecha|data|timestamp|date ?time|at|time|day|when)( utc| gmt)?"),
        (8, r".*\b(created?|creation|submit(ted)?|submission|publish(ed)?|posted|recorded|written)\b.*"),
        (4, r".*\b(updated?|modified|edited|stay(ed)?|visit(ed)?|experience|travel|flown|purchased?|order)\b.*"),
        (6, r".*(date|time|timestamp|datum|fecha|epoch|month)\b.*"),
    ),
    "author": (
        (10, rf"(reviews? )?{_PERSON} ?(id|name|nickname|display name|user ?name|name label)"),
        (
            9,
            rf"(reviews? |comment )?{_PERSON}|(nick|display |screen )name|(reviewed|posted|written) by|autor|auteur",
        ),
        (6, rf"(what (s|is) )?(your )?(full )?name|({_PERSON} )?e ?mail( address)?"),
    ),
    "id": (
        (10, r"(reviews?|response|feedback|comment|submission|recommendation|ugc) ?(id|uuid|number|no|key)|id review"),
        (7, r"id|uuid|guid|respondent id|id label|token"),
    ),
    "status": (
        (9, r"(reviews? )?(moderation|moderated|approval|publish(ed|ing)?|publication)( (status|state|result))?"),
        (8, r"(reviews? )?(status|state)|curated|response type"),
        (7, r"(is |comment |review |marked as )?(spam|hidden|deleted|removed|rejected|published|approved|visible)"),
    ),
}
_REPLY = (
    r"repl(y|ies|ied)|antwort|reponse|respuesta|(owner|merchant|developer|dev|management|manager|seller|vendor|client|"
    r"business|company|hotel|host|store|admin|agent|official|public|private|brand)( s)? (response|answer|comments?)|"
    r"response (from|by|of)|responded|moderator|internal"
)
_NOT_WORDS = rf"{_REPLY}|url|link|ids?|count|language|html|address|bio|translated|{_GOODS} (description|details)"
_NEVER = {
    "text": _NOT_WORDS,
    "title": _NOT_WORDS,
    "pros": _REPLY,
    "cons": _REPLY,
    "rating": r"average|avg|mean|aggregate|total|(?<!stars )(?<!star )count|number of (rat|rev)\w+|helpful\w*|votes?|"
    r"sentiment|predicted|expected|known|all reviews|range|max|min|best|worst|class|id|date|why|reason|hotel stars?",
    "product": r"url|link|image|description|category|type|price|rating|(reviewer|author|user)",
    "date": rf"{_REPLY}|birth|joined|since|registered|export(ed)?|scraped?|crawled|added|release|all reviews",
    "author": _REPLY,
}
_UNINFORMATIVE = re.compile(r"(column|col|field|unnamed|var|v|q|question|qid)? ?\d*( \d+)?|[a-z]")


@lru_cache(4096)
def plain_name(name: str) -> str:
    """
    >>> plain_name("reviewerID"), plain_name(" Review_Text (English)")
    ('reviewer id', 'review text english')
    """
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})", " ", name[:300])
    letters = "".join(c for c in unicodedata.normalize("NFKD", spaced) if not unicodedata.combining(c))
    return " ".join(re.findall(r"[^\W_]+", letters.casefold()))


@lru_cache(2**16)
def name_score(name: str, role: str) -> float:
    """From 0 to 10, or -1 where the name rules the role out."""
    whole = plain_name(name)
    is_question = len(whole.split()) > 5 or name.endswith("?")
    if role in _NEVER and not is_question and re.search(rf"\b({_NEVER[role]})\b", whole):
        return -1
    # Without a remark in brackets, such as a unit; and without the path to a nested field.
    forms = {plain_name(re.sub(r"\(.*?\)", "", name)): 0.98, _respaced(whole): 0.98, whole: 1.0}
    if role != "id" and re.fullmatch(r"(node|data|fields|attributes|reviews?|answers?|comments)([./].+)+", name):
        forms[plain_name(re.split("[./]", name, maxsplit=1)[1])] = 0.95
    return max(
        weight * next((score for score, pattern in _PATTERNS[role] if re.fullmatch(pattern, form)), 0)
        for form, weight in forms.items()
    )


def _respaced(plain: str) -> str:
    """Part the words of a name such as REVIEWTEXT, which has lost its capitals."""
    words = "reviewer|review|product|text|title|rating|date|time|name|score|overall|status|created|author|body|content"
    return " ".join(re.sub(f"({words})", r" \1 ", plain).split())


def is_uninformative(name: str) -> bool:
    return bool(_UNINFORMATIVE.fullmatch(plain_name(name)))


def is_role_name(name: str) -> bool:
    return len(name) < 200 and any(name_score(name, role) >= 6 for role in _PATTERNS)
