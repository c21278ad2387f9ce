"""The closed classes of words that make a goal a question, in five languages and a little Japanese.

They are written as `fold` leaves text: lower case, without accents. What is asked about is the encoder's.
"""

import re

from tabhand.text.lexicon import FILLERS


def compiled(source: str) -> re.Pattern[str]:
    """White space at the start of a line is layout; elsewhere it is meant."""
    return re.compile(re.sub(r"\n\s*", "", source))


_AUX = r"(?:is|are|was|were|do|does|did|has|have|had|will|would|can|should|must|am)"
_TELL = (
    r"tell me|let me know|i(?:'d| would)? (?:want|need|like) to know|do you know|any idea"
    r"|(?:find|work|figure) out|(?:check|see)(?= (?:if|whether|wh\w+|how)\b)"
    r"|sag mir|nenne? mir|dime|dis.moi|dites.moi|告诉我|请问"
)
REQUESTS = compiled(
    r"\b(?:can|could|would|will) (?:you|u)\b|\b(?:kannst du(?: mir)?|puedes|peux.tu)\b|你?(?:可以"
    r"|能不能|能)帮我"
)
POLITE = compiled(
    rf"""^(?:(?:hey|hi|ok|okay|so|and|um|please|pls|plz|just|quick(?:ly| question| q)?|bitte|por favor|stp|svp
    )\b[ ,:!]*|{REQUESTS.pattern}|请(?!问)|帮我|[¿¡ ])+"""
)
# The second group is as often a command: "read the first email", "give me access".
TELLING = compiled(
    rf"^(?:({_TELL}|quote|highlight)|(give me|read(?: me)?(?: out)?|remind me|donne.moi))(?![a-z])[ ,:]*"
)
ASKS = compiled(
    rf"""^(?:(?:at|in|on|to|by|from|for|under|until|till|since|of|with) )?
    (?:what(?:'?s|'?re)?|whts|wat|which|who(?:'?s|m|se)?|(?:when|where|why)(?:'?s| {_AUX})|how(?:'?s)?)\b
    |^(?:is|are|was|were|does|did|has)(?:n'?t)? |^(?:do|am|have) (?:i|we|they)\b|^do you (?!mind)
    |^(?:do|have|will) (?:i|we|they|it|my|the)\b.*\?$|^will (?:i|it)\b
    |^(?:(?:an|in|auf|bis|von|mit|um|ab|seit) )?(?:was|wie ?viele?|wann|wer|wem|wen|wo|wohin|woher|woraus
    |welche[mnrs]?|warum|wie(?! besprochen| immer| gesagt))\b|^(?:ist|sind|gibt es|habe? ich)\s
    |^(?:(?:a|en|de|por|hasta|con) )?(?:que(?! (?:el|la|los|las|mi|se|sea|no)\b)|cual(?:es)?|cuant[oa]s?
    |cuando|quien(?:es)?|donde)\b
    |^(?:(?:a|en|de|dans|jusqu'a) )?(?:quel(?:le)?s?|combien|quand|qui|pourquoi|ou (?=est|sont|se|sera))\b
    |^(?:c'est (?:quoi|combien|quand|qui)|qu'est.ce|est.ce qu|y a.t.il)
    |多少|(?:有|是|第)几|几[点号]|什么(?!都)|[谁哪]|多[久长大重]|是否|[吗呢]\??$
    |[は\u304b\u3099](?:何|誰)|いつ|いくら|と\u3099こ"""
)
HOW_TO = compiled(
    r"""^(?:how (?:do|can|would|should) (?:i|we|you|one)|how to|is there a way to|wie (?:kann|\w+e) ich
    |como (?:puedo|\w+o)|comment (?:\w+[ei]r|faire|puis.je))\b|怎[么样]|如何"""
)
SEEKS = compiled(
    r"""^(?:find|look up|lookup|show me|get me|where(?:'?s| is| are)|finde|zeig mir|wo ist|busca|donde esta
    |trouve|ou est)\b|^(?:查看?|找)一?下?"""
)

# What kind of value the question word calls for. The first that fits counts.
WANTS = {
    "duration": compiled(
        r"\bhow (?:long|soon)\b|\bwie lange\b|\bcuanto (?:tiempo|tarda|dura)\b"
        r"|\bcombien de temps\b|多久|多长时间"
    ),
    "number": compiled(
        r"""\bhow many\b|\bwie ?vielen?\b|\bcuant[oa]s\b|\bcombien (?:y a.t.il )?d[e']
        |有?(?:多少|几)[个张条件位项笔人名次封本天]|有多少(?!钱)(?=[^\W\d])"""
    ),
    "amount": compiled(r"\bhow much\b|\bwie ?viel\b|\bwie teuer\b|\bcuant[oa]\b|\bcombien\b|多少钱|いくら"),
    "date": compiled(
        rf"""\bwhen(?:'?s)?\b|\b(?:what|which) (?:time|day|date)(?= {_AUX}\b|$)|\bwann\b|\bcuando\b
        |\bque (?:hora|dia)\b|\bquand\b|\bquelle heure\b|什么时候|几[点号月]|哪一?天|いつ"""
    ),
    "person": compiled(r"^(?:\w+ )?(?:who(?:'?s|m|se)?|we[rmn]|quien(?:es)?|qui)\b|[谁誰]"),
    "place": compiled(r"^(?:\w+ )?(?:where(?:'?s)?|wo|wohin|donde)\b|^ou\b|哪[里儿]|と\u3099こ"),
    "whether": compiled(
        r"""^(?:is|are|was(?= (?:it|the|my|this|there)\b)|were|do|does|did|has|have|am|will|can|may
        |could|if|whether|ist|sind|gibt es|habe? ich|kann|puedo|puis.je|est.ce qu\w*
        |y a.t.il)(?:n'?t)?\b|是否|吗"""
    ),
}
WHICH = compiled(
    r"^(?:which|who|whose|welche[mnrs]?|wer|cual(?:es)?|quien(?:es)?|quel(?:le)?s? (?!est|sont)"
    r"|qui)\b|哪[个些一位]|谁"
)

_LEAD = r"(?:^|(?<=\bthe )|(?<=\btotal )|(?<=\bdie )|(?<=\bel )|(?<=\ble ))"
TALLIES = {
    "average": compiled(
        r"\b(?:on )?(?:average|avg|mean(?= \w))\b|\b(?:im )?durchschnitt(?:liche?[nrs]?|s)?"
        r"|\b(?:promedio|(?<=la )media|(?<=\w )medi[oa]$|(?<=\w )medi[oa](?=\?)|moyenn?e?)\b|平均值?"
    ),
    "median": compiled(r"\bmedian[ae]?\b|中位数"),
    "count": compiled(
        rf"""{WANTS["number"].pattern}|{_LEAD}(?:(?:total )?(?:number|no\.|#|count) of|anzahl|numero de
        |nombre de)(?!\w)|^(?:count(?: up)?(?! me\b)|zahle?|cuenta|compte)\b(?= )|^(?:数一?[下数]
        |统计)"""
    ),
    "sum": compiled(
        r"""\b(?:sum(?: up)?|add (?:up|together)|(?<=\w )(?:added|adds?) up(?: to)?|tot up|tally
        |(?:in )?total(?: up)?|altogether|all together|combined|summe|summiere|addiere|insgesamt
        |zusammen|gesamt(?:summe)?|suma|sumar|suman|somme|additionne|au total)\b|^add(?= .* (?:up
        |together)$)|总和|合计|总共|一共|总[额计]?|加起来|求和"""
    ),
}
PER = compiled(
    r"\b(?:(?:(?:grouped|broken down|split) )?by|per|(?:for|in|of|from|at|does|did) (?:each|every)"
    r"|each|pro|je|nach|por|par)\b|[按每各]"
)
DISTINCT = compiled(
    r"\b(?:different|distinct|unique|verschiedene|distint[oa]s|diferentes|differente?s)\b|不同的?"
)
ORDINAL = compiled(
    r"""\b(?:(?:second|next).(?:to.)?last|first|second|third|fourth|fifth|sixth|seventh|eighth|ninth
    |tenth|last|top|bottom|\d+(?:st|nd|rd|th)|(?:erste|zweite|dritte|letzte)[nrs]?|primer[oa]?
    |segund[oa]|tercer[oa]?|ultim[oa]|premiere?|deuxieme|troisieme|derniere?)\b
    |第[一二三四五六七八九十\d]+[个行条]?|最后一?[个行条]?"""
)

IDLE = FILLERS | frozenset(
    """what whats whts wat which who whos whom whose when whens where wheres why how hows much many was
    were been being am do does did has have had will would can could may should must shall there
    here they them he she him re ve ll m get got gets say says said tell show shows shown showing
    listed displayed given written currently now right exactly again actually any some if whether
    so far yet already still know kind sort supposed going page site beside next u ur thanks thx
    bout tho out up was wie viel viele wann wer wem wen wo wohin woher woraus welche welcher
    welches welchen welchem warum ist sind wird werden wurde hat habe hab haben ich wir es gibt
    lautet hoch einer meiner meines dieser diese dieses hier noch an auf bis um ab aus am vom zu
    mir man kann muss que cual cuales cuanto cuanta cuantos cuantas cuando quien quienes donde es
    son esta estan este estos estas hay tiene tienen tengo se lo su sus tu fue puedo aqui quel
    quelle quels quelles combien quand qui ou quoi pourquoi est sont c ce cet cette ces qu il elle
    ils je j ai ont se sera etait son sa ses puis ici""".split()  # noqa: SIM905
)
IDLE_CJK = compiled(
    r"""请问|告诉我|是多少钱?|多少[钱个张条件位项笔人名次封本]?|什么时候|什么|几[个张条件位点号月项笔]
    |哪一?[个些里儿天位]?|多久|是否|我们?|这[个些里]?|那[个些]?|一下|可以|现在|目前
    |(?<![所没])有(?!效)|[是的了吗呢谁誰何啊在]|[\u3040-\u309f]+"""
)
