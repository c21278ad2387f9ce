/** What the controls of a pager are called. Each pattern must match a whole name, folded. */

export type Way = "next" | "previous" | "first" | "last" | "more";

const PAGE = "(go to |zur |ir a la |aller a la )?(the )?(page |pagina |seite )?";
const LISTED =
  "( (page|seite|pagina|strona|sida|страница|results?|posts?|entries|items|messages|rows|\\d+))*";
const named = (words: string, unspaced: string): RegExp =>
  new RegExp(`^(${PAGE}(${words})${LISTED}|${unspaced})$`);

const NAMES: [Way, RegExp][] = [
  [
    "next",
    named(
      "next|older|weiter|nachste|vor|altere|siguientes?|suivante?s?|successiv[ao]|avanti|proxim[ao]|seguinte|volgende|nastepna|nasta|далее|вперед|следующая",
      "下一?页|下一?頁|次へ|次(のページ)?|다음( 페이지)?",
    ),
  ],
  [
    "previous",
    named(
      "prev|previous|newer|zuruck|vorherige|neuere|anterior|precedente?s?|indietro|vorige|poprzednia|foregaende|назад|предыдущая",
      "上一?页|上一?頁|前へ|前(のページ)?|이전( 페이지)?",
    ),
  ],
  ["first", named("first|erste|primer[ao]|premiere?|prima|primeira|eerste|первая", "第一页|最初")],
  ["last", named("last|letzte|ultim[ao]|derniere?|laatste|последняя", "最后一页|末页|尾页|最後")],
  [
    "more",
    new RegExp(
      `^(${[
        "(load|show|see|view|fetch) (\\d+ )?(more|older|earlier|next)\\b.{0,24}",
        "(load|show|see|view) (\\d+ )?previous (messages|comments|replies)",
        "more( (results|items|posts|rows))?",
        "(\\d+ )?(mehr|weitere|altere)\\b.{0,24}(laden|anzeigen|zeigen)",
        "(cargar|mostrar|ver|carregar|carica|mostra) (\\d+ )?(mas|mais|altr[io])\\b.{0,24}",
        "(charger|afficher|voir) (\\d+ de )?(plus|davantage|la suite)\\b.{0,24}",
        "meer (laden|tonen)|(показать|загрузить) еще.{0,12}|(加载|显示|查看)更多.{0,6}|もっと見る|더 ?보기",
      ].join("|")})$`,
    ),
  ],
];

/** A double arrow is the last or first page only where a single one stands beside it. */
const SIGNS: [Way, RegExp][] = [
  ["last", /^(»|>>|››|>\||›\||⏭|⇥)$|\b(last|end)\b|\b(double|angles|chevrons)\b.*\bright\b|\bright double\b/],
  ["first", /^(«|<<|‹‹|\|<|\|‹|⏮|⇤)$|\bfirst\b|\b(double|angles|chevrons)\b.*\bleft\b|\bleft double\b/],
  ["next", /^[›>→▶►▸❯⟩〉➔➡⟶]$|\b(next|right|forward)\b/],
  ["previous", /^[‹<←◀◄◂❮⟨〈⬅⟵]$|\b(prev|previous|left|before|back)\b/],
];

const NUMBER = new RegExp(`^${PAGE}(?:第 ?)?(\\d{1,6})( ?页)?(,? \\(?current( page)?\\)?)?$`);

const fold = (text: string): string =>
  text
    .toLowerCase()
    .normalize("NFD")
    .replace(/[\u0300-\u036f]/g, "")
    .normalize("NFC")
    .replace(/^[^\p{L}\p{N}]+|[^\p{L}\p{N})]+$/gu, "");

export function wayNamed(name: string): Way | null {
  const folded = name.length < 60 ? fold(name) : "";
  return NAMES.find(([, pattern]) => pattern.test(folded))?.[0] ?? null;
}

/** By a glyph, or by the words of an icon or a class. */
export function waySigned(sign: string): Way | null {
  const bare = sign.replaceAll("\ufe0f", "").trim();
  return SIGNS.find(([, pattern]) => pattern.test(bare))?.[0] ?? null;
}

/** The page that a control or an option names, or 0. */
export const pageNamed = (name: string): number =>
  name.length < 30 ? Number(NUMBER.exec(fold(name))?.[4] ?? 0) : 0;

export const speaksOfPages = (text: string): boolean =>
  /\b(pages?|seiten?|paginas?|pagin\w+|pager|paging)\b|[页頁]|ページ|страниц/.test(fold(text));

export const speaksOfEarlier = (name: string): boolean =>
  /\b(older|earlier|previous|altere|anteriores|anciens)\b/.test(fold(name));
