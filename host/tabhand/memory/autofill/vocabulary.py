"""The usual names of the things that forms ask of a person. The encoder covers the unusual ones."""

from collections.abc import Iterator
from functools import lru_cache

from tabhand.text.lexicon import FILLERS
from tabhand.text.words import words

# Keyed as in `autocomplete`. `name`, `address`, `house` and `locality` are made from what is saved.
_NAMES = {
    "given-name": "first name|given name|forename|fname|vorname|nombre de pila|prénom|名",
    "family-name": "last name|surname|family name|lname|nachname|familienname|apellido|apellidos"
    "|nom de famille"
    "|姓|姓氏",
    "name": "name|full name|first and last name|vor- und nachname|namen|nombre|nombre completo"
    "|nombre y apellidos|nom|nom complet|nom et prénom|姓名|名字|收货人|收件人|联系人",
    "email": "email|mail|email address|mail address|e-mail-adresse|mailadresse|correo|correo electrónico"
    "|dirección de correo|dirección de correo electrónico|courriel|adresse e-mail|adresse mail"
    "|adresse électronique|邮箱|电子邮箱|电子邮件|邮箱地址|邮件地址|电子邮件地址",
    "tel": "phone|telephone|tel|mobile|cell|cellphone|phone number|telephone number|mobile number|cell number"
    "|mobile phone|contact number|telefon|telefonnummer|handynummer|handy|mobilnummer|rufnummer|teléfono"
    "|móvil|celular"
    "|número de teléfono|portable|numéro de téléphone|numéro de portable|电话|手机|电话号码|手机号|手机号码",
    "organization": "company|company name|organization|organisation|business name|employer|firma|firmenname"
    "|unternehmen|empresa|société|entreprise|公司|公司名称|单位",
    "organization-title": "job title|position|occupation|beruf|cargo|puesto|profession|poste|fonction|职位",
    "address": "address|postal address|full address|adresse|anschrift|lieferadresse|rechnungsadresse"
    "|lieferanschrift|dirección|domicilio|adresse postale|地址|住址",
    "address-line1": "street|street address|street name|address line 1|address 1|line 1|addr 1"
    "|first line of address"
    "|street and number|straße|straße und hausnummer|straße und nr|adresszeile 1|calle|calle y número|rue"
    "|numéro et rue|voie|街道|街道地址|详细地址",
    "address-line2": "address line 2|address 2|line 2|addr 2|street 2|street address 2"
    "|second line of address|apartment|apt"
    "|suite|flat|adresszusatz|adresszeile 2|piso|dirección 2|complément d'adresse|complément|adresse 2"
    "|门牌号",
    "house": "house number|house no|street number|hausnummer|hausnr|nr|número|numéro",
    "postal-code": "postcode|postal code|zip|zip code|plz|postleitzahl|código postal|cp|code postal|邮编"
    "|邮政编码",
    "address-level2": "city|town|suburb|locality|stadt|ort|wohnort|ciudad|localidad|población|municipio|ville"
    "|commune|localité|城市|市",
    "locality": "plz und ort|plz ort|postcode and city|code postal et ville",
    "address-level1": "state|province|region|county|bundesland|kanton|provincia|estado|département|省|省份"
    "|州",
    "country": "country|country/region|country or region|land|país|pays|国家|国家/地区",
    "bday": "birthday|date of birth|birth date|dob|geburtsdatum|geburtstag|fecha de nacimiento"
    "|date de naissance|生日|出生日期",
    "url": "website|homepage|webseite|sitio web|página web|site web|site internet|网站|个人网站",
    "all": "details|info|information|data|particulars|profile details|daten|angaben|datos|información"
    "|informations|infos|coordonnées|信息|资料",
    "contact": "contact details|contact info|contact information|kontaktdaten|datos de contacto|联系方式",
}
NAMES = {kind: names.split("|") for kind, names in _NAMES.items()}
ADDRESS = ("address-line1", "address-line2", "postal-code", "address-level2", "address-level1", "country")

_NEUTRAL = FILLERS | set(
    words(
        "full legal usual saved default normal regular main primary home personal own current contact "
        "mailing "
        "enter optional required etc ihr ihre ihren dein deine übliche üblichen gespeicherte gespeicherten "
        "persönlichen vollständiger vollständigen tu su habitual habituales guardada guardado guardados "
        "personales opcional votre habituel habituelle habituelles enregistrée enregistré personnelles "
        "facultatif input field txt id 常 用 保 存 个 人 家 庭 联 系 您 请 输 入"
    )
)
PURPOSES = {
    "billing": frozenset(
        words("billing invoice bill rechnungsadresse rechnung facturación facturation 账 单")
    ),
    "shipping": frozenset(
        words("shipping delivery ship deliver lieferadresse lieferanschrift envío entrega livraison 收 货")
    ),
}
_BY_SPELLING = {"".join(words(name)): kind for kind, names in NAMES.items() for name in names}
_LONGEST = 8


def _mentions(said: tuple[str, ...]) -> Iterator[tuple[str, int, int]]:
    """From left to right, the longest name at each place."""
    start = 0
    while start < len(said):
        ends = range(min(len(said), start + _LONGEST), start, -1)
        end = next((end for end in ends if "".join(said[start:end]) in _BY_SPELLING), None)
        if end:
            yield _BY_SPELLING["".join(said[start:end])], start, end
        start = end or start + 1


@lru_cache(1024)
def read_label(label: str) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """The kinds that it names, and its other words, which may make it someone or something else's."""
    said = words(label)
    found = list(_mentions(said))
    named = {at for _, start, end in found for at in range(start, end)}
    known = _NEUTRAL.union(*PURPOSES.values())
    spare = tuple(word for at, word in enumerate(said) if at not in named and word not in known)
    return tuple(dict.fromkeys(kind for kind, _, _ in found)), spare


def purpose_of(text: str) -> str:
    found = [purpose for purpose, names in PURPOSES.items() if names & set(words(text))]
    return found[0] if len(found) == 1 else ""
