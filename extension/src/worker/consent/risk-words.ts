/** Words that mark a control as harmless. Most count only where they are its whole name. */

import { alternatives, matcher } from "../../shared/command-words";

export { KNOWN_LANGUAGES, warns } from "../../shared/command-words";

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

/** A command speaks to its reader or for them, as a title seldom does. */
const READER =
  "click$ tap$ here$ this$ these$ my$ me$ i$ you$ your$ now$ hier$ mein dies aqui$ mi$ ici$ mon$ har$";

const COMMITMENTS = `subscri membership plan$ trial order$ booking reservation appointment contract renewal billing payment
  abo$ abonn mitglied bestellung buchung suscrip pedido reserva commande 订阅 订单 会员`;

const OPENING = `edit$ view$ show$ open$ rename$ configure$ manage$ settings$ preferences$ details$ options$ actions$ more$
  bearbeiten umbenennen einstellungen editar renombrar ajustes modifier renommer parametres 编辑 重命名 设置`;

const BEGINNING = "new$ add$ create$ neue?[rs]?$ nuev[oa]$ nouve 新建";

const DISMISSING =
  "close dismiss cancel schliessen abbrechen cerrar cancelar fermer annuler 关闭 取消 閉じる × ✕ x";

export const speaksOfSearch = matcher(`(?<![a-z])(${alternatives([SEARCH])})`);
export const speaksOfCreating = matcher(`(?<![a-z])(${alternatives([CREATING])})`);
export const onlyLooks = matcher(`^(${alternatives([LOOKING, SEARCH])})[\\s.…]*$`);
export const opensSomething = matcher(`^(${alternatives([OPENING])})`);
export const beginsRecord = matcher(`^[+＋ ]*(${alternatives([BEGINNING])})`);
export const onlyDismisses = matcher(`^(${alternatives([DISMISSING])})$`);
export const addressesReader = matcher(`(?<![a-z])(${alternatives([READER])})`);
export const speaksOfCommitment = matcher(`(?<![a-z])(${alternatives([COMMITMENTS])})`);
export const agrees = matcher(`^(${alternatives([AGREEING])})`);
export const turnsPages = matcher(`^[<‹«← ]*(${alternatives([PAGING])})|^(\\d+|[<>‹›«»←→]+)$`);
