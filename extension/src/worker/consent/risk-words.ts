/**
 * Words for the risk rule. Structure decides first; a warning word can only make a step consequential, and
 * a harmless word counts only where it is the control's whole name. All are matched without accents.
 */

/** Stems that start a word. */
const STEMS = {
  en: `delet remov destroy eras purg discard trash wipe drop$ clear$ empty$ reset revert restor rollback undo$ send$
    resend submit post$ publish unpublish pay$ buy$ purchase$ checkout$ donate transfer$ withdraw subscribe unsubscribe
    follow$ unfollow watch$ unwatch star$ unstar like$ vote upvote downvote approve$ reject$ accept$ decline confirm
    cancel revoke disable$ enable$ activate$ deactivate suspend block$ unblock ban$ archive$ unarchive merge$ deploy$
    install$ uninstall upgrade logout logoff signout log.out sign.out log.off sign.off leave$ join$ mark$ save$
    apply$ duplicate clone$ restart shutdown terminate kill$ execute run$ lock$ unlock spam$ flush regenerate
    disconnect unlink impersonate close$ reopen redeem claim$ renew$ order.now place.order add.to invite$ sync$
    book.now reserve$ enrol rsvp bid$ refund$ report.(abuse|spam) make.(default|admin|public|private) cart.add`,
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

const SEARCH = `search find filter look.?up such filtern busca busqueda filtr recherch chercher cerca ricerca pesquis
  zoek szukaj поиск найти 搜索 搜尋 查找 查询 筛选 検索 검색`;

/** As in "Search or create a label", where Enter may do either. */
const CREATING = "create add$ new$ ask$ erstell hinzufug crear anadir creer ajouter 创建 新建 添加 作成";

const LOOKING = `view show open details? more show.more load.more read.more see.more view.details expand collapse menu
  edit history preview help back previous prev next.page previous.page zoom.in zoom.out
  anzeigen ansehen offnen mehr mehr.anzeigen bearbeiten zuruck hilfe ver mostrar abrir detalles mas editar ayuda
  voir afficher ouvrir modifier retour aide 查看 详情 更多 展开 收起 编辑 菜单 返回 帮助 下一页 上一页 表示 詳細 編集`;

/** How a page's "Are you sure?" is answered, and how a list's chosen action is set off. */
const AGREEING = `yes$ ok$ okay$ confirm proceed continue go$ apply run$ submit execute ja$ bestatig ausfuhren anwenden
  ubernehmen si$ aceptar aplicar ir$ oui$ valider appliquer envoyer 确定 确认 是 执行 应用`;

/** Beside a list these turn its pages. Elsewhere "Next" may well place an order. */
const PAGING = `next older newer prev first page$ go.to.(next|page|first|prev) (load|show|see|view).(\\d+.)?(more|older)
  weiter nachste vorherige erste seite$ mehr weitere siguiente anterior primera (cargar|mostrar|ver).mas suivant precedent
  premiere (charger|afficher|voir).plus [上下]一?页 第 (加载|显示|查看)更多`;

const DISMISSING =
  "close dismiss cancel schliessen abbrechen cerrar cancelar fermer annuler 关闭 取消 閉じる × ✕ x";

function fold(text: string): string {
  return text
    .replace(/(\p{Ll})(\p{Lu})/gu, "$1 $2")
    .toLowerCase()
    .normalize("NFKD")
    .replace(/[\u0300-\u036f\p{Cf}]/gu, "")
    .replaceAll("ß", "ss")
    .replaceAll("ł", "l");
}

function alternatives(lists: string[]): string {
  return fold(lists.join(" ")).trim().split(/\s+/).join("|").replaceAll("$", "(?!\\p{L})");
}

function matcher(source: string): (text: string) => boolean {
  const pattern = new RegExp(source, "u");
  return (text) => pattern.test(fold(text).trim());
}

export const warns = matcher(
  `(?<!\\p{L})(${alternatives(Object.values(STEMS))})|${alternatives(Object.values(UNSPACED))}`,
);
export const speaksOfSearch = matcher(`(?<![a-z])(${alternatives([SEARCH])})`);
export const speaksOfCreating = matcher(`(?<![a-z])(${alternatives([CREATING])})`);
export const onlyLooks = matcher(`^(${alternatives([LOOKING, SEARCH])})[\\s.…]*$`);
export const onlyDismisses = matcher(`^(${alternatives([DISMISSING])})$`);
export const agrees = matcher(`^(${alternatives([AGREEING])})`);
export const turnsPages = matcher(`^[<‹«← ]*(${alternatives([PAGING])})|^(\\d+|[<>‹›«»←→]+)$`);
