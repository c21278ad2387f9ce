"""What a site's own words say of a change. Words alone never outweigh what a page loaded afresh holds."""

import re
from urllib.parse import urlsplit

from tabhand.agent import handover
from tabhand.protocol.table import Element, Page
from tabhand.text.words import fold


class Cue:
    """Stems that start a word, in the five languages of goals. Chinese has no word starts."""

    def __init__(self, stems: str, chinese: str) -> None:
        self._pattern = re.compile(rf"\b(?:{'|'.join(stems.split())})|{'|'.join(chinese.split())}")

    def __call__(self, text: str) -> bool:
        return self._pattern.search(fold(text)) is not None


succeeds = Cue(
    r"""success thanks?\b (saved|updated|created|added|deleted|removed|sent|submitted|received)\b
    (archived|changed)\b (published|posted|recorded|registered|booked|placed|moved|marked)\b
    (applied|stored|confirmed|logged|done)\b
    erfolgreich danke vielen.dank gespeichert aktualisiert erstellt angelegt hinzugefugt geloscht gesendet
    exito correctamente gracias guardad actualizad cread anadid eliminad enviad
    succes merci enregistre[es]*\b mise?.a.jour ajoute[es]*\b supprime[es]*\b envoye[es]*\b""",
    "成功 已保存 已更新 已创建 已添加 已删除 已发送 谢谢 感谢",
)
fails = Cue(
    r"""errors?\b fail invalid cannot \w+n.t\b not\b unable already taken\b required must\b denied forbidden
    too\b wrong incorrect refused rejected sorry try.again expired exceed unavailable
    please.(enter|correct|fix)
    fehler ungultig nicht\b bereits schon\b muss erforderlich fehlgeschlagen
    no.(se|es|puede)\b ya.(existe|esta) debe obligatori invalid erreur impossible deja\b pas\b doit echec""",
    "失败 错误 无效 不能 无法 已存在 必须 已被",
)
removes = Cue(
    r"delet remov trash eras destroy discard losch entfern elimin borra quita supprim retir effac",
    "删除 移除 🗑",
)
keeps = Cue(
    r"""save update rename apply.changes change\b speicher aktualisier ubernehm guarda actualiza
    enregistr mettre""",
    "保存 更新",
)
sends = Cue(
    r"""send submit create add\b post\b publish confirm comment reply register senden absend erstell hinzufug
    enviar crear anadir envoyer creer ajouter valider""",
    "提交 发送 创建 添加 确定",
)
is_new = Cue(
    r"new\b add\b create compose neu\w?\b hinzufug nuev[oa] anadir crear nouve ajouter creer", "新 添加 创建"
)
explains_edit = Cue(
    r"""(edit|change|revision|version|commit|log).(summary|note|comment|message|reason|description)
    (reason|summary).(for|of).\w*.?(edit|change) zusammenfassung anderungs(grund|kommentar)
    resumen.de resume.de""",
    "编辑摘要 修改说明",
)
takes_back = Cue(r"undo\b restore\b ruckgangig deshacer annuler.l", "撤销")
goes_on = Cue(r"next continue proceed review preview weiter siguiente continuar suivant", "下一步 继续 预览")
signs_in = Cue(
    r"(log|sign).?[io]n\b single.sign sso\b saml oauth authenticat authori[sz]e\b anmeld einlogg"
    r" iniciar.sesion inicia.sesion connexion se.connecter",
    "登录 登入",
)
signs_out = Cue(r"(log|sign).?(out|off)\b abmeld auslogg cerrar.sesion deconne", "退出 注销 登出")
login_ended = Cue(
    r"""unauthenticated not.(authenticated|logged|signed) (session|login|token).{0,12}(expired|timed)
    (login|authentication).required (log|sign).?in.again sitzung.{0,12}abgelaufen sesion.{0,12}(expir|caduc)
    session.{0,8}expire""",
    "未登录 登录已过期 重新登录",
)
loses_work = Cue(
    r"""unsaved not.(been.)?saved discard leave\b be.lost lose\b ungespeichert nicht.gespeichert verwerfen
    sin.guardar descartar non.enregistre quitter""",
    "未保存 离开",
)
_DISMISSES = re.compile(
    r"((dialog|modal) )?(close|dismiss|no,? thank|not now|maybe later|later$|skip|got it"
    r"|schliess|nein,? dank|spater|cerrar|no,? gracias|ahora no|fermer|non,? merci|plus tard"
    r"|关闭|稍后|[x×✕✖]$)"
)
_SAVING = re.compile(
    r"\W*(auto.?)?(saving|syncing|speicher(n|t)(?=\.\.\.)|wird gespeichert|guardando"
    r"|enregistrement(?=\.\.\.| en cours)"
    r"|正在保存|保存中)( (changes|draft|en cours))?\W*"
)
# A sign-in page has a few links and no list. An article about signing in has more.
_FEW_CONTROLS = 25


def dismisses(element: Element) -> bool:
    return any(_DISMISSES.match(fold(text)) for text in (element.name, element.hint))


def is_saving(line: str) -> bool:
    return len(line) < 40 and _SAVING.fullmatch(fold(line)) is not None


def saving_signs(page: Page) -> set[str]:
    """Lines such as "Saving…"."""
    lines = (*page.text.splitlines(), *(n.text for n in page.notices), *(e.name for e in page.elements))
    return set(filter(is_saving, lines))


def is_sign_in_address(url: str) -> bool:
    address = urlsplit(url)
    path = re.sub(r"[/_.-]", " ", f"{address.path} {address.fragment.partition('?')[0]}")
    host = (address.hostname or "").split(".")[0]
    is_session = re.search(r"\b(auth|sessions? new|idp|cas)\s*$|^ (auth|idp)\b", path) is not None
    return (signs_in(path) and not signs_out(path)) or is_session or host in ("login", "sso", "auth", "idp")


def asks_for_password(page: Page) -> bool:
    """It has a sign-in form, if only in its margin."""
    forms = {e.form for e in page.elements if e.secret and e.state == "ready"}
    return any(
        e.form in forms and not e.href and signs_in(e.name) and e.role == "button" for e in page.elements
    )


def offers_sign_in(page: Page) -> bool:
    """As a site does to a visitor whom it doesn't know."""
    short = (e for e in page.elements if e.row is None and e.role in ("link", "button") and len(e.name) < 20)
    is_known = any(signs_out(e.name) for e in page.elements)
    return asks_for_password(page) or (not is_known and any(signs_in(e.name) for e in short))


def is_sign_in(page: Page) -> bool:
    """The page is there to sign in, with a password or through a provider."""
    is_titled = signs_in(" ".join([page.title, *page.headings[:2]]))
    is_addressed = is_sign_in_address(page.url)
    if any(e.secret and e.state == "ready" for e in page.elements):
        is_bare = handover.for_login(page) is not None and len(page.elements) <= _FEW_CONTROLS
        return is_addressed or ((is_titled or is_bare) and asks_for_password(page))
    offers = any(signs_in(e.name) or goes_on(e.name) for e in page.elements)
    return len(page.elements) <= _FEW_CONTROLS and is_titled + is_addressed + offers >= 2
