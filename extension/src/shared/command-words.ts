/** Words by which a name or an address gives a command. They only ever raise a risk. Matched without accents. */

/** Stems that start a word. */
const STEMS = {
  en: `delet remov destroy eras purg discard trash wipe drop$ clear$ empty$ reset revert restor rollback undo$ send$
    resend submit post$ publish unpublish pay$ buy$ purchase$ checkout$ donate transfer$ withdraw subscribe unsubscribe
    follow$ unfollow watch$ unwatch star$ unstar like$ vote upvote downvote approve$ reject$ accept$ decline confirm
    cancel revoke disable$ enable$ activate$ deactivate suspend block$ unblock ban$ archive$ unarchive merge$ deploy$
    install$ uninstall upgrade logout logoff signout log.out sign.out log.off sign.off leave$ join$ mark$ save$
    apply$ duplicate clone$ restart shutdown terminate kill$ execute run$ lock$ unlock spam$ flush regenerate
    disconnect unlink impersonate close$ reopen redeem claim$ renew$ order.now place.order add.to invite$ sync$
    book.now reserve$ enrol rsvp bid$ refund$ report.(abuse|spam) make.(default|admin|public|private) cart.add
    opt.out forget$ unpin dismiss.all (end|stop|pause).(my|your|the|this|all|subscription|membership|plan|trial)`,
  de: `losch entfern senden absend abschick verschick veroffentlich bezahl zahlen$ kaufen bestellen$ abmeld auslogg
    abonnier abbestell kundig storn zurucksetz wiederherstell bestatig genehmig ablehn annehm akzeptier aktivier
    deaktivier sperr entsperr archivier speicher ubernehm verwerf leeren folgen$ entfolg markier uberweis installier
    papierkorb verlassen beitreten schliessen in.den.warenkorb buchen$`,
  es: `elimin borr suprim quitar enviar publicar pagar comprar cerrar salir suscrib desuscrib baja$ anular restablec
    restaur aprobar rechaz aceptar activar desactiv bloquear archivar guardar aplicar vaciar seguir marcar transferir
    instalar desinstal papelera descartar abandonar desconect (anadir|agregar).al reservar`,
  fr: `supprim effac retirer envoyer publier payer acheter commander$ deconne abonner desabonn annuler resili reinitialis
    retablir approuver rejeter refuser activer bloquer archiver enregistrer appliquer vider suivre marquer valider
    soumettre corbeille quitter fermer ajouter.au reserver`,
  it: "cancell rimuov invia$ pubblica$ paga$ acquista esci$ iscriviti disiscriv annulla conferma disattiv salva$ svuota",
  pt: "exclu apagar sair$ assinar inscrever desativ ativar salvar arquivar terminar.sessao",
  nl: "verwijder wissen verstuur verzend betalen kopen uitlog afmeld opzeg annuleer bevestig opslaan",
  pl: "usun skasuj wyslij opublikuj zaplac kup$ wyloguj anuluj zatwierdz potwierdz zapisz wypisz",
  ru: "удал стер отправ опублик оплат купить выйти выход подписат отписат отмен подтверд сохран заблок сброс очист восстанов",
};

/** These scripts put no spaces between words. */
const UNSPACED = {
  zh: `删除 刪除 移除 清空 清除 发送 發送 提交 发布 發佈 支付 付款 购买 購買 下单 退出 注销 登出 订阅 訂閱 退订 取消 确认 確認 保存 儲存
    重置 恢复 还原 禁用 启用 停用 批准 拒绝 关注 点赞 归档 转账 安装 卸载 标记 关闭 加入`,
  ja: "削除 消去 送信 投稿 公開する 支払 購入 注文する ログアウト サインアウト 退会 解約 解除 キャンセル 確定 承認 無効 有効に 購読",
  ko: "삭제 제거 보내기 전송 제출 게시하기 결제 구매 로그아웃 탈퇴 구독 취소 승인 저장",
};

/** The languages in which a link that shows no warning word may be taken at its word. */
export const KNOWN_LANGUAGES = [...Object.keys(STEMS), ...Object.keys(UNSPACED)];

/**
 * A link may be in another language than its page, and a few words are too few to detect one. So the commonest
 * commands of more languages are looked for everywhere, though these lists can't clear a page of their own.
 */
const STRAY_STEMS = {
  sv: `radera ta.bort avsluta avregistrera avprenumerera avbryt avboka logga.ut skicka betala kop$ spara$ sag.upp tom.(papp|varu|kund)
    arkivera inaktivera aktivera godkann bekrafta aterstall publicera rensa prenumerera makulera sparra lamna$ stang$`,
  "da, no": `slet$ slett$ fjern$ afmeld avmeld meld.(av|deg) logg?.u[dt] opsig si.opp afslut avslutt annuller betal$ kob$ kjop$
    lagre$ godkend godkjenn bekraeft bekreft nulstil tilbakestill arkiver deaktiver`,
  fi: "poista peruuta peru$ laheta maksa$ osta$ tallenna kirjaudu.ulos lopeta tyhjenna hyvaksy vahvista irtisano arkistoi",
  "cs, sk": "smaz vymaz odstran odebr zrus odhlas odesl odosl zaplat koupit kupit ulozit potvrd",
  hu: "torol torles eltavolit kijelentkez leiratkoz lemond kuldes elkuld fizetes mentes$ megerosit",
  ro: "sterge anuleaza trimite plateste cumpara salveaza deconect dezabon dezactiv",
  tr: "sil$ silin$ kaldir iptal gonder satin.al kaydet cikis onayla abonelikten",
  "hr, sl, sr": "obrisi izbrisi ukloni otkazi odjav posalji poslji preklici",
  "et, lt, lv": "kustuta eemalda tuhista istrinti pasalinti atsaukti atsijungti dzest atcelt",
  "id, ms": "hapus padam$ batalkan keluar$ kirim$ bayar$ simpan$ berhenti",
  vi: "xoa$ huy.(bo|dang|don) dang.xuat thanh.toan",
  "ca, sw": "esborr tanca$ futa$ ondoa",
  "uk, bg": "видал вилуч скасув вийти надісл відпис изтри премахн изход",
};

/** English verbs that name a place as often: /posts/post, the Trash folder, a shop's Checkout. */
const ALSO_PLACES =
  /^(post|checkout|trash|spam|run|block|transfer|claim|bid|refund|empty|donate|upgrade|clone|join|invite)$/;
/** In an address these need a record to act on, or else they are a page: /mail/7/archive, but /archive/2020. */
const NEEDS_RECORD =
  /^(archive|watch|star|like|vote|install|confirm|submit|apply|clear|reset|close|sync|lock|mark|merge|deploy)$/;
/** Asked for by a script these change something. As a page's address they show a form. */
const FORM_VERBS =
  /^(add|create|insert|set|update|increment|rename|move|assign|complete|finish|end|stop|charge)$/;
const OPERATION_PARAMETER = /^(action|act|do|op|operation|cmd|command|task|mode|method|fn|func)$/i;
const STATIC_FILE = /\.(m?js|css|map|png|jpe?g|gif|svg|webp|avif|ico|woff2?|ttf|wasm|md|mp[34])$/i;
/** A longer part of an address is a title's slug. */
const SEGMENT_WORDS = 4;
/** The names, hints and addresses of a full table. */
const MAX_KNOWN = 2000;

const UNACCENTED: Record<string, string> = { ł: "l", ø: "o", æ: "ae", ı: "i", đ: "d" };

function fold(text: string): string {
  return text
    .replace(/(\p{Ll})(\p{Lu})/gu, "$1 $2")
    .toLowerCase()
    .normalize("NFKD")
    .replace(/[\u0300-\u036f\p{Cf}]/gu, "")
    .replaceAll("ß", "ss")
    .replace(/[łøæıđ]/g, (letter) => UNACCENTED[letter] ?? letter);
}

export function alternatives(lists: string[]): string {
  return fold(lists.join(" ")).trim().split(/\s+/).join("|").replaceAll("$", "(?!\\p{L})");
}

export function matcher(source: string): (text: string) => boolean {
  const pattern = new RegExp(source, "u");
  // Each table weighs all of its names, and the next table has most of them again.
  const known = new Map<string, boolean>();
  return (text) => {
    if (known.size > MAX_KNOWN) known.clear();
    const found = known.get(text) ?? pattern.test(fold(text).trim());
    known.set(text, found);
    return found;
  };
}

export const wordsOf = (text: string): string[] => fold(text).match(/[\p{L}\p{N}]+/gu) ?? [];

const STARTING = alternatives([...Object.values(STEMS), ...Object.values(STRAY_STEMS)]);
const INFLECTED = new RegExp(
  `^(${alternatives([STEMS.en])})\\p{L}*(ed|ers|ments?|ions?|ing|s|ory?|able)$`,
  "u",
);

/** Whether any word of it may be a command. */
export const warns = matcher(`(?<!\\p{L})(${STARTING})|${alternatives(Object.values(UNSPACED))}`);

const SAVING = `save$ submit$ create$ update$ apply$ publish$ confirm$ speichern erstellen ubernehmen guardar crear
  enregistrer creer 保存 提交 创建`;

/** Whether a button's name begins with a word for storing a form. */
export const namesSaving = matcher(`^(${alternatives([SAVING])})`);

/** Stricter than `warns`: "Delete" commands, but "Deleted items", "Subscribers" and "Trash" only name something. */
export function commands(text: string): boolean {
  if (!warns(text)) return false;
  return warns(
    wordsOf(text)
      .filter((word) => !INFLECTED.test(word) && !ALSO_PLACES.test(word))
      .join(" "),
  );
}

/** Whether a GET of this address would change something, going by its path and parameters. */
export function addressCommands({ pathname, searchParams }: URL, isPage: boolean): boolean {
  if (STATIC_FILE.test(pathname)) return false;
  const parameters = [...searchParams];
  const segments = pathname.split("/").map((segment) => new URLSearchParams(`s=${segment}`).get("s") ?? "");
  const hasId = parameters.some(([name]) => /id$/i.test(name));
  const gives = (phrase: string, hasRecord: boolean): boolean => {
    const words = wordsOf(phrase.replace(/\.\w+$/, ""));
    if (words.length > SEGMENT_WORDS) return false;
    const [verb = ""] = words;
    if (verb === "toggle" || (!isPage && hasRecord && FORM_VERBS.test(verb))) return true;
    if (hasRecord && /^(trash|spam|block|refund|claim|join)$/.test(verb)) return true;
    return commands(
      words.filter((word) => hasRecord || words.length > 1 || !NEEDS_RECORD.test(word)).join(" "),
    );
  };
  return (
    segments.some((segment, at) => gives(segment, hasId || /^\d+$/.test(segments[at - 1] ?? ""))) ||
    parameters.some(([name, value]) =>
      OPERATION_PARAMETER.test(name) ? gives(value, true) : /^[a-z]+$/.test(name) && gives(name, false),
    )
  );
}
